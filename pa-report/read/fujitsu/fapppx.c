/* The CSV of `fapppx -A -tcsv -Hpa`, the profiler of K and FX10: docs/cpus.md. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/model/model.h"
#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/fields.h"
#include "pa-report/read/fujitsu/fapppx_sections.h"
#include "pa-report/read/reader.h"

static const char BANNER[] = "Performance Profiler Version ";
static const char SECTION_TITLE[] = "Performance monitor - ";
static const char HOW_TO_MAKE[] =
    "measure with 'fapp -C -Hpa=N', and give the output of 'fapppx -A -tcsv -Hpa'";

struct fapppx {
    struct run *run;
    struct error *error;
    struct recording *recording; /* NULL until the first banner */
    const char *version;
    bool is_checked; /* the machine is one whose encodings are known */
    struct fapppx_pass pass;
    struct fapppx_entry section; /* its level, process and thread */
    bool in_section;
    size_t halves; /* that the section has begun */
};

/* What follows the banner in this text, or NULL. */
static const char *after_banner(const char *text)
{
    for (const char *at = text; (at = strstr(at, "Fujitsu "));) {
        at += strlen("Fujitsu ");
        at += starts_with(at, "Advanced ") ? strlen("Advanced ") : 0;
        if (starts_with(at, BANNER))
            return at + strlen(BANNER);
    }
    return NULL;
}

static bool recognise(const char *text)
{
    return after_banner(text) || strstr(text, "Performance monitor - Procedures profile");
}

/* "Process 0 - 3  1848 (MHz)" */
static bool read_frequency(struct fapppx *fapppx, const struct csv_record *record)
{
    const char *value = csv_field(record, 1);
    uint64_t numbers[2] = {0};
    for (const char *at = value; (at = strpbrk(at, "0123456789"));) {
        char *end;
        numbers[0] = numbers[1];
        numbers[1] = strtoull(at, &end, 10);
        at = end;
    }
    const uint64_t mhz = numbers[1];
    if (!strcasestr(value, "(MHz)") || !mhz || (fapppx->pass.mhz && fapppx->pass.mhz != mhz))
        return CSV_FAIL(record, fapppx->error,
                        "'%.60s' is not one clock speed in MHz for the whole job; restore the "
                        "original file",
                        value);
    fapppx->pass.mhz = mhz;
    fapppx->pass.has_processes = fapppx->pass.has_processes || numbers[0] > 0;
    recording_add_trait(fapppx->recording, "clock speed",
                        arena_format(&fapppx->run->arena, "%" PRIu64 " MHz", mhz), record->line);
    return true;
}

static bool read_fact(struct fapppx *fapppx, const struct csv_record *record)
{
    const char *value = run_text(fapppx->run, csv_field(record, 1));
    if (same_text_any_case(record->fields[0], "CPU frequency"))
        return read_frequency(fapppx, record);
    if (same_text_any_case(record->fields[0], "Measured time"))
        fapppx->recording->started = value;
    if (same_text_any_case(record->fields[0], "Type of program")) {
        run_info_set(&fapppx->recording->facts, "Program type", "%s", value);
        recording_add_trait(fapppx->recording, "type of program", value, record->line);
        fapppx->pass.has_threads = strcasestr(value, "Thread") != NULL;
    }
    return true;
}

/* The files name no CPU, so the models know theirs by the version and the clock. An encoding
 * means another event on each CPU, so a file is read only if its model has some. */
static bool check_machine(struct fapppx *fapppx, const struct csv_record *record)
{
    struct run *run = fapppx->run;
    fapppx->is_checked = true;
    run->machine = arena_format(&run->arena, "input: fapppx\nversion: %s\nMHz: %" PRIu64 "\n",
                                fapppx->version, fapppx->pass.mhz);
    struct model *model = model_load(model_detect(run->machine), fapppx->error);
    if (!model)
        return false;
    const bool knows_encodings =
        model_find_event(model, fapppx_event_name(&run->arena, 0, 0)) != NO_INDEX;
    if (!knows_encodings)
        csv_record_error(record, fapppx->error,
                         "by its profiler's version and its clock this file is from a %s, whose "
                         "event encodings Cyclebook lacks; put the counts in a plain table, with a "
                         "row for each thread and a column for each event's name, and give "
                         "--model %s (docs/cpus.md says how)",
                         model->title, model->name);
    model_free(model);
    return knows_encodings;
}

/* "Performance monitor - Procedures profile - Thread 3". A thread is the last process's. */
static bool read_title(struct fapppx *fapppx, const struct csv_record *record)
{
    static const char *const levels[] = {" - Application", " - Process ", " - Thread "};
    fapppx->halves = 0;
    for (size_t level = 0; level < COUNT_OF(levels); level++) {
        const char *found = strstr(record->fields[0], levels[level]);
        uint64_t number = 0;
        if (!found ||
            (level != FAPPPX_JOB &&
             (!parse_unsigned(found + strlen(levels[level]), &number) || number > INT32_MAX)))
            continue;
        fapppx->in_section = true;
        fapppx->section.level = (enum fapppx_level)level;
        fapppx->section.thread = level == FAPPPX_THREAD ? (uint32_t)number : 0;
        fapppx->section.process =
            level == FAPPPX_THREAD ? fapppx->section.process : (uint32_t)number;
        return true;
    }
    return CSV_FAIL(record, fapppx->error,
                    "this title names no application, process or thread; the file looks cut short "
                    "or edited");
}

/* "Range" and the encodings on four counters. */
static bool read_encodings(struct fapppx *fapppx, const struct csv_record *record)
{
    struct fapppx_pass *pass = &fapppx->pass;
    if (fapppx->halves == 2)
        return CSV_FAIL(record, fapppx->error,
                        "a third heading follows this section's title; restore the original file");
    if (!field_check_noted_count(record, 1 + FAPPPX_HALF, fapppx->error))
        return false;
    for (size_t i = 0; i < FAPPPX_HALF; i++) {
        const size_t slot = fapppx->halves * FAPPPX_HALF + i;
        uint64_t encoding;
        if (field_parse_count(record, record->fields[1 + i], &encoding) != COUNT_OK)
            return CSV_FAIL(record, fapppx->error,
                            "'%.60s' is not an event's encoding, so these are no raw counts; %s",
                            record->fields[1 + i], HOW_TO_MAKE);
        if (slot < pass->slot_count && pass->encodings[slot] != encoding)
            return CSV_FAIL(record, fapppx->error,
                            "this section counts other events than the first; restore the "
                            "original file");
        pass->encodings[slot] = encoding;
        pass->slot_count += slot == pass->slot_count;
    }
    fapppx->halves++;
    return true;
}

/* A region's name and four counts; in the second half, its calls too. */
static bool read_counts(struct fapppx *fapppx, const struct csv_record *record)
{
    const size_t half = fapppx->halves - 1;
    const size_t value_count = FAPPPX_HALF + half;
    if (!field_check_noted_count(record, 1 + value_count, fapppx->error))
        return false;
    struct fapppx_entry *entry =
        fapppx_find_entry(&fapppx->pass, &fapppx->section, record->fields[0], record->line);
    if (entry->has_half[half])
        return CSV_FAIL(record, fapppx->error,
                        "line %zu already gives these counts of region '%.80s'; remove the "
                        "repeated row",
                        entry->line, record->fields[0]);
    entry->has_half[half] = true;
    for (size_t i = 0; i < value_count; i++) {
        const size_t place = half * FAPPPX_HALF + i;
        if (!field_read_count(fapppx->run, record, 1 + i, "Range", &entry->values[place],
                              &entry->counted[place], fapppx->error))
            return false;
    }
    return true;
}

static bool finish_pass(struct fapppx *fapppx, const struct csv_record *last)
{
    if (!fapppx->recording)
        return CSV_FAIL(last, fapppx->error, "the profiler's opening lines are missing; %s",
                        "restore the original file");
    if (!fapppx->is_checked && fapppx->pass.mhz && !check_machine(fapppx, last))
        return false;
    if (!fapppx->pass.entry_count)
        return CSV_FAIL(last, fapppx->error, "the file holds no raw counts, or is cut short; %s",
                        HOW_TO_MAKE);
    if (!fapppx->pass.mhz)
        run_note(fapppx->run, NOTE_WARNING,
                 "%s states no CPU frequency, and times are made from it; give --set clock_mhz=N",
                 last->path);
    return fapppx_record(&fapppx->pass, fapppx->run, fapppx->recording, last, fapppx->error);
}

static void start_pass(struct fapppx *fapppx, const struct csv_record *record, const char *version)
{
    fapppx_pass_free(&fapppx->pass);
    *fapppx = (struct fapppx){.run = fapppx->run,
                              .error = fapppx->error,
                              .recording = run_add_recording(fapppx->run, record->path),
                              .version = run_text(fapppx->run, version)};
    fapppx->recording->line = (uint32_t)record->line;
    recording_add_trait(fapppx->recording, "source", "fapppx", record->line);
    run_info_set(&fapppx->recording->facts, "Collected by", "fapp %s", fapppx->version);
}

static bool read_record(struct fapppx *fapppx, const struct csv_record *record)
{
    const char *first = record->fields[0];
    const bool is_alone = !*csv_field(record, 1) && !*csv_field(record, 2); /* but for a note */
    const char *version = is_alone ? after_banner(first) : NULL;
    if (version) { /* a later one follows in files that were joined with cat */
        if (fapppx->recording && !finish_pass(fapppx, record))
            return false;
        start_pass(fapppx, record, version);
        return true;
    }
    if (!fapppx->recording)
        return true;
    if (is_alone && starts_with(first, SECTION_TITLE))
        return (fapppx->is_checked || check_machine(fapppx, record)) && read_title(fapppx, record);
    if (!fapppx->in_section)
        return read_fact(fapppx, record);
    /* A remark, somebody's total, or a cut row, which the sums show. */
    if (is_alone || (!*csv_field(record, 1) && same_text_any_case(first, "Total")))
        return true;
    if (same_text_any_case(first, "Range"))
        return read_encodings(fapppx, record);
    if (!fapppx->halves)
        return CSV_FAIL(record, fapppx->error,
                        "no 'Range' heading stands above this row, so it has no raw counts; %s",
                        HOW_TO_MAKE);
    return read_counts(fapppx, record);
}

/* The text report puts a colon where the CSV has its delimiter. */
static bool is_text_report(const char *text)
{
    const char *label = strstr(text, "Measured time");
    const char *rest = label ? label + strlen("Measured time") : "";
    return rest[strspn(rest, " \t")] == ':';
}

static bool read_fapppx(const char *path, const char *text, struct run *run, struct error *error)
{
    if (is_text_report(text))
        return FAIL(error,
                    "%s:1: this is the text report of Fujitsu's profiler, which gives rates, and "
                    "Cyclebook makes its values from raw counts; on K or FX10, %s; on an A64FX, "
                    "that of 'fapp -A -Icpupa -tcsv'",
                    path, HOW_TO_MAKE);
    struct fapppx fapppx = {.run = run, .error = error};
    struct csv_reader *reader = csv_reader_open(path, text);
    struct csv_record last = {.path = path, .line = 1};
    struct csv_record record;
    enum csv_step step;
    while ((step = csv_reader_next(reader, &record, error)) == CSV_RECORD &&
           read_record(&fapppx, &record))
        last.line = record.line;
    const bool sound = step == CSV_END && finish_pass(&fapppx, &last);
    csv_reader_close(reader);
    fapppx_pass_free(&fapppx.pass);
    return sound;
}

const struct reader fapppx_reader = {.recognise = recognise, .read = read_fapppx};
