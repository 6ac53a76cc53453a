/* Reads what band_evidence_write() wrote, any number of times over, and prints a line of CSV with
 * the nanoseconds in each band for each. Arguments such as THIN_SAMPLES=8 change constants, and
 * --constants lists them. */
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-collect/bands/constants.h"
#include "pa-collect/bands/evidence.h"

struct reading {
    struct code_object *object; /* stands for all */
    double constants[RULE_CONSTANT_COUNT];
    struct band_evidence evidence;
    struct snapshot last;
    size_t line;
    char *rest; /* of the line */
};

static _Noreturn void fail(const struct reading *reading, const char *cause)
{
    fprintf(stderr, "replay-bands: line %zu: %s\n", reading->line, cause);
    exit(1);
}

static const char *next_word(struct reading *reading)
{
    const char *word = strsep(&reading->rest, " \n");
    if (!word)
        fail(reading, "it ends too soon");
    return word;
}

static uint64_t next_number(struct reading *reading)
{
    const char *word = next_word(reading);
    char *end;
    const uint64_t number = strtoull(word, &end, 16);
    if (end == word || *end)
        fail(reading, "a hexadecimal number is missing");
    return number;
}

static void read_piece(struct reading *reading, bool is_function)
{
    struct code_piece *piece = APPEND(reading->evidence.pieces, reading->evidence.piece_count);
    piece->is_function = is_function;
    piece->start = next_number(reading);
    for (const char *digits = next_word(reading); digits[0] && digits[1]; digits += 2)
        *APPEND(piece->bytes, piece->size) =
            (uint8_t)strtoul((const char[]){digits[0], digits[1], 0}, NULL, 16);
}

static void read_site(struct reading *reading)
{
    if (!reading->evidence.piece_count)
        fail(reading, "a site comes before its code");
    struct band_site *site =
        sites_add(&reading->evidence.sites, reading->object, next_number(reading));
    site->samples = next_number(reading);
    site->ns = next_number(reading);
    site->is_waiting = next_number(reading);
    site->piece = reading->evidence.piece_count - 1;
}

static void read_executions(struct reading *reading)
{
    struct band_site *site =
        sites_add(&reading->evidence.counted, reading->object, next_number(reading));
    site->executions = next_number(reading);
}

static void read_snapshot(struct reading *reading)
{
    struct snapshot *last = &reading->last;
    last->object = reading->object;
    last->address += next_number(reading);
    last->thread += (uint32_t)next_number(reading);
    last->number += next_number(reading);
    last->period_ns += next_number(reading);
    for (size_t i = 0; i < SAMPLED_REGISTERS; i++)
        last->registers[i] += next_number(reading);
    *APPEND(reading->evidence.snapshots.items, reading->evidence.snapshots.count) = *last;
}

static void read_calibration(struct reading *reading, const char *name)
{
    struct calibration *calibration = &reading->evidence.calibration;
    if (same_text(name, "skid")) {
        calibration->skid_known = true;
        calibration->skid = (uint32_t)next_number(reading);
    } else if (same_text(name, "caches")) {
        for (size_t level = 0; level < LEVEL_MEMORY; level++)
            calibration->cache_bytes[level] = next_number(reading);
    } else {
        const struct recorded_figure *figure = recorded_figures;
        while (figure->name && !same_text(figure->name, name))
            figure++;
        if (!figure->name ||
            !parse_real(next_word(reading), (double *)((char *)calibration + figure->offset)))
            fail(reading, "this is no evidence");
    }
}

static void replay(struct reading *reading)
{
    const struct band_sites *sites = &reading->evidence.sites;
    struct band_judge *judge = band_judge_replay(&reading->evidence, reading->constants);
    double ns[BAND_COUNT] = {0};
    for (size_t i = 0; i < sites->count; i++) {
        struct blame blames[MAX_BLAMES];
        const struct band_site *site = &sites->items[i];
        for (size_t n = band_judge_blame(judge, site->object, site->address, blames); n-- > 0;)
            ns[blames[n].band] += blames[n].share * (double)site->ns;
    }
    for (size_t band = 0; band < BAND_COUNT; band++)
        printf("%.0f%c", ns[band], band + 1 < BAND_COUNT ? ',' : '\n');
    band_judge_free(judge);
    reading->evidence = (struct band_evidence){0};
    reading->last = (struct snapshot){0};
}

static void read_line(struct reading *reading)
{
    const char *kind = next_word(reading);
    if (same_text(kind, "snapshot"))
        read_snapshot(reading);
    else if (same_text(kind, "executions"))
        read_executions(reading);
    else if (same_text(kind, "site"))
        read_site(reading);
    else if (same_text(kind, "function") || same_text(kind, "window"))
        read_piece(reading, same_text(kind, "function"));
    else if (same_text(kind, "end"))
        replay(reading);
    else if (!same_text(kind, "#"))
        read_calibration(reading, kind);
}

static bool set_constant(double *constants, char *setting)
{
    const char *name = strsep(&setting, "=");
    for (size_t i = 0; setting && i < RULE_CONSTANT_COUNT; i++)
        if (same_text(name, rule_constants[i].name))
            return parse_real(setting, &constants[i]);
    return false;
}

int main(int argc, char **argv)
{
    static struct reading reading;
    const bool lists = argc == 2 && same_text(argv[1], "--constants");
    for (size_t i = 0; i < RULE_CONSTANT_COUNT; i++) {
        reading.constants[i] = rule_constants[i].value;
        if (lists)
            printf("%s=%g\n", rule_constants[i].name, rule_constants[i].value);
    }
    if (lists)
        return 0;
    for (int i = 1; i < argc; i++) {
        if (!set_constant(reading.constants, argv[i])) {
            fputs("usage: replay-bands --constants | [CONSTANT=VALUE]... < EVIDENCE\n", stderr);
            return 2;
        }
    }
    for (size_t band = 0; band < BAND_COUNT; band++)
        printf("%s%c", band_names[band], band + 1 < BAND_COUNT ? ',' : '\n');
    struct code_objects *objects = code_objects_new();
    reading.object = code_object_open(objects, CODE_OBJECT_ANONYMOUS);
    AUTO_FREE char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
        reading.line++;
        reading.rest = line;
        read_line(&reading);
    }
    if (reading.evidence.sites.count)
        fail(&reading, "the evidence is cut short");
    code_objects_free(objects);
    return 0;
}
