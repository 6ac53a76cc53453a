#include "pa-collect/exact/executed.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/util/csv_text.h"
#include "pa-collect/os/index_map.h"

/* An object that ran more instructions than this has most of them summed. */
enum { MOST_LISTED_WHOLE = 20000 };
/* The report adds instructions up by aligned units of 2 to the power of these. */
enum { LEAST_UNIT_BITS = 3, MOST_UNIT_BITS = 12 };

/* Where the native samples fell. */
struct sampled {
    struct index_map objects; /* gives the place in `site_counts` */
    size_t *site_counts;
    struct index_map functions;
    struct index_map units; /* of each size */
};

struct row {
    struct code_object *object;
    uint64_t address;
    uint64_t executions;
    struct code_line line;
};

struct rows {
    struct row *items;
    size_t count;
    struct index_map sums;
};

/* The rows have few different texts. */
struct fields {
    struct index_map places; /* by where the text lies */
    struct arena quoted;
};

static const char *field_of(struct fields *fields, const char *text)
{
    if (!text)
        return "";
    const uint32_t place =
        index_map_add(&fields->places, (uintptr_t)text, fields->quoted.block_count);
    if (place == fields->quoted.block_count) {
        char *quoted;
        size_t length;
        FILE *file = must_exist(open_memstream(&quoted, &length));
        csv_write_text(file, text);
        fclose(file);
        arena_adopt(&fields->quoted, must_exist(quoted));
    }
    return fields->quoted.blocks[place];
}

static uint64_t mix(uint64_t key, uint64_t more)
{
    key *= UINT64_C(0x9e3779b97f4a7c15);
    return (key ^ key >> 32) + more;
}

static uint64_t unit_key(const struct code_object *object, uint64_t address, unsigned bits)
{
    return mix(mix((uintptr_t)object, bits), address >> bits);
}

static bool is_listed(const struct counted_site *site)
{
    return !site->is_waiting && site->executions;
}

static struct sampled find_sampled(const struct native_run *native, const struct census *census)
{
    struct sampled sampled = {0};
    for (size_t i = 0; i < native->sample_count; i++) {
        struct code_object *object = native->samples[i].object;
        const uint64_t address = native->samples[i].address;
        index_map_add(&sampled.objects, (uintptr_t)object, sampled.objects.count);
        index_map_add(&sampled.functions, mix((uintptr_t)object, census_stretch(object, address)),
                      0);
        for (unsigned bits = LEAST_UNIT_BITS; bits <= MOST_UNIT_BITS; bits++)
            index_map_add(&sampled.units, unit_key(object, address, bits), 0);
    }
    sampled.site_counts = allocate(sampled.objects.count, sizeof *sampled.site_counts);
    for (size_t i = 0; i < census->site_count; i++) {
        const uint32_t place = index_map_find(&sampled.objects, (uintptr_t)census->sites[i].object);
        if (place != NO_INDEX)
            sampled.site_counts[place] += is_listed(&census->sites[i]);
    }
    return sampled;
}

static void sampled_free(struct sampled *sampled)
{
    index_map_free(&sampled->objects);
    index_map_free(&sampled->functions);
    index_map_free(&sampled->units);
    free(sampled->site_counts);
}

/* Gives the largest unit around the site that has no sample. False if the site needs its own row.
 */
static bool find_quiet_unit(const struct sampled *sampled, const struct counted_site *site,
                            uint64_t *key)
{
    if (index_map_find(&sampled->functions, mix((uintptr_t)site->object, site->stretch)) !=
        NO_INDEX)
        return false;
    for (unsigned bits = MOST_UNIT_BITS; bits >= LEAST_UNIT_BITS; bits--) {
        *key = unit_key(site->object, site->address, bits);
        if (index_map_find(&sampled->units, *key) == NO_INDEX)
            return true;
    }
    return false;
}

/* A sum keeps to one function, one line and one unit, so every hot spot gets the count that it
 * would from single instructions. */
static void add_site(struct rows *rows, const struct sampled *sampled,
                     const struct counted_site *site)
{
    const uint32_t object = index_map_find(&sampled->objects, (uintptr_t)site->object);
    if (object == NO_INDEX || !is_listed(site))
        return;
    struct code_line line = {0};
    code_object_bare_line(site->object, site->address, &line);
    size_t place = rows->count;
    uint64_t unit;
    if (sampled->site_counts[object] > MOST_LISTED_WHOLE && find_quiet_unit(sampled, site, &unit))
        place = index_map_add(&rows->sums,
                              mix(mix(mix(unit, site->stretch), (uintptr_t)line.file), line.line),
                              place);
    if (place == rows->count)
        *APPEND(rows->items, rows->count) = (struct row){site->object, site->address, 0, line};
    rows->items[place].executions += site->executions;
}

static void write_row(FILE *file, struct fields *fields, const struct row *row)
{
    struct code_function function;
    fprintf(file, "%s,0x%" PRIx64 ",%" PRIu64 ",", field_of(fields, code_object_path(row->object)),
            row->address, row->executions);
    if (row->line.file)
        fprintf(file, "%s,%u,", field_of(fields, row->line.file), row->line.line);
    else
        fputs(",,", file);
    if (code_object_function(row->object, row->address, &function))
        fputs(field_of(fields, function.name), file);
    fputc('\n', file);
}

/* The table serves hot spots and loops, so objects without samples are left out. */
void executed_write(const struct census *census, const struct native_run *native,
                    struct pass_output *output)
{
    struct sampled sampled = find_sampled(native, census);
    struct rows rows = {0};
    for (size_t i = 0; i < census->site_count; i++)
        add_site(&rows, &sampled, &census->sites[i]);
    struct fields fields = {0};
    FILE *file = pass_output_add_table(output, "executed");
    fputs("object,address,executions,file,line,function\n", file);
    for (size_t i = 0; i < rows.count; i++)
        write_row(file, &fields, &rows.items[i]);
    index_map_free(&fields.places);
    arena_free(&fields.quoted);
    index_map_free(&rows.sums);
    free(rows.items);
    sampled_free(&sampled);
}
