#include "pa-collect/marks/catalogue.h"

#include <math.h>
#include <stdlib.h>

#include "core/counts/counts.h"
#include "core/util/csv_text.h"
#include "core/util/memory.h"
#include "core/util/order.h"
#include "core/util/text.h"

enum { LONGEST_CHAIN = 4096, MOST_PRINTED = 5 };
/* Eleven days for a thread. A sum of damaged times must still fit 64 bits. */
static const double LONGEST_NS = 1e15;

static int compare_places(const void *left, const void *right)
{
    return COMPARE(((const struct region_place *)left)->offset,
                   ((const struct region_place *)right)->offset);
}

struct offsets {
    table_offset *items;
    size_t count;
};

static void search_chain(struct region_catalogue *catalogue, const struct shared_table *table,
                         uint32_t bucket, struct offsets *nestings)
{
    table_offset offset = table->header->buckets[bucket];
    for (int steps = 0; offset; steps++) {
        const struct table_node *record = shared_table_at(table, offset, sizeof *record);
        const struct table_node node = record ? *record : (struct table_node){0};
        if (!record || steps == LONGEST_CHAIN || table_bucket_of(&node) != bucket) {
            catalogue->damaged_records++;
            return;
        }
        if (node.kind == NODE_REGION)
            APPEND(catalogue->places, catalogue->place_count)->offset = offset;
        if (node.kind == NODE_NESTING)
            *APPEND(nestings->items, nestings->count) = offset;
        offset = node.next;
    }
}

/* The whole program's rows have the name `all`, and a row needs some name. */
static const char *shown_name(const char *name)
{
    if (!name[0])
        return "(no name)";
    return same_text(name, WHOLE_PROGRAM) ? WHOLE_PROGRAM " (region)" : name;
}

static uint32_t list_region(struct region_catalogue *catalogue, const struct shared_table *table,
                            table_offset offset)
{
    char *name = shared_table_text(table, offset, NODE_REGION);
    const struct table_text *record = shared_table_at(table, offset, sizeof *record);
    if (!name) {
        catalogue->damaged_records++;
        return NO_INDEX;
    }
    const uint32_t count = catalogue->names.count;
    const uint32_t number = names_add(&catalogue->names, shown_name(name));
    free(name);
    if (number == count)
        catalogue->regions = make_room(catalogue->regions, count, sizeof *catalogue->regions);
    struct listed_region *region = &catalogue->regions[number];
    const uint64_t position = record->position;
    if (!region->file) {
        region->file = shared_table_text(table, (table_offset)position, NODE_TEXT);
        region->line = region->file ? (uint32_t)(position >> 32) : 0;
    }
    if (!region->complaint)
        region->complaint = shared_table_text(table, record->complaint, NODE_TEXT);
    region->problems |= record->problems;
    region->has_thread_scope |= record->has_thread_scope != 0;
    return number;
}

static void add_nesting(struct region_catalogue *catalogue, const struct shared_table *table,
                        table_offset offset)
{
    const struct table_nesting *record = shared_table_at(table, offset, sizeof *record);
    const struct table_nesting nesting = record ? *record : (struct table_nesting){0};
    const struct table_node *row =
        shared_table_at(table, (table_offset)nesting.node.owner, sizeof *row);
    const uint32_t region = row ? region_catalogue_find(catalogue, row->key) : NO_INDEX;
    const uint32_t parent = region_catalogue_find(catalogue, nesting.node.key);
    if (region != NO_INDEX && (parent != NO_INDEX || !nesting.node.key))
        region_nesting_add(&catalogue->nesting, catalogue->names.items[region],
                           parent == NO_INDEX ? WHOLE_PROGRAM : catalogue->names.items[parent],
                           fmin((double)nesting.elapsed_ns, LONGEST_NS));
}

void region_catalogue_read(struct region_catalogue *catalogue, const struct shared_table *table)
{
    struct offsets nestings = {0};
    for (uint32_t bucket = 0; bucket < TABLE_BUCKETS; bucket++)
        search_chain(catalogue, table, bucket, &nestings);
    if (catalogue->places)
        qsort(catalogue->places, catalogue->place_count, sizeof *catalogue->places, compare_places);
    for (size_t i = 0; i < catalogue->place_count; i++)
        catalogue->places[i].region = list_region(catalogue, table, catalogue->places[i].offset);
    if (nestings.items)
        qsort(nestings.items, nestings.count, sizeof *nestings.items, compare_indices);
    for (size_t i = 0; i < nestings.count; i++)
        add_nesting(catalogue, table, nestings.items[i]);
    free(nestings.items);
}

void region_catalogue_free(struct region_catalogue *catalogue)
{
    for (uint32_t i = 0; i < catalogue->names.count; i++) {
        free(catalogue->regions[i].file);
        free(catalogue->regions[i].complaint);
    }
    free(catalogue->regions);
    free(catalogue->places);
    names_free(&catalogue->names);
    region_nesting_free(&catalogue->nesting);
    *catalogue = (struct region_catalogue){0};
}

uint32_t region_catalogue_find(const struct region_catalogue *catalogue, uint64_t offset)
{
    const struct region_place wanted = {.offset = (table_offset)offset};
    const struct region_place *found =
        catalogue->places && offset <= UINT32_MAX
            ? bsearch(&wanted, catalogue->places, catalogue->place_count, sizeof wanted,
                      compare_places)
            : NULL;
    return found ? found->region : NO_INDEX;
}

/* "" if there is none. The caller frees it. */
static char *problem_of(const struct listed_region *region, int fatal_signal)
{
    const struct {
        bool holds;
        const char *text;
    } problems[] = {
        {region->problems & PROBLEM_NO_START, "a stop with no start was ignored"},
        {region->problems & PROBLEM_SECOND_START, "a second start while it was open was ignored"},
        {region->problems & PROBLEM_LONG_NAME, "its name was cut to 1024 bytes"},
        {region->is_left_open && !fatal_signal,
         "it was left open, and counts until its threads ended"},
        {region->is_left_open && fatal_signal,
         "it was open when the program crashed or was killed, and counts until then"},
        {region->is_damaged, "the program overwrote some of its totals, which are left out"},
        {region->complaint != NULL, region->complaint},
    };
    char *all = copy_text("");
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        if (!problems[i].holds)
            continue;
        char *longer = format_text("%s%s%s", all, all[0] ? "; " : "", problems[i].text);
        free(all);
        all = longer;
    }
    return all;
}

void region_catalogue_write(const struct region_catalogue *catalogue, int fatal_signal, FILE *file)
{
    fputs("region,file,line,problem\n", file);
    for (uint32_t i = 0; i < catalogue->names.count; i++) {
        const struct listed_region *region = &catalogue->regions[i];
        char *problem = problem_of(region, fatal_signal);
        csv_write_text(file, catalogue->names.items[i]);
        fputc(',', file);
        csv_write_text(file, region->file ? region->file : "");
        fputc(',', file);
        if (region->line)
            fprintf(file, "%u", region->line);
        fputc(',', file);
        csv_write_text(file, problem);
        fputc('\n', file);
        free(problem);
    }
}

void region_catalogue_write_nesting(const struct region_catalogue *catalogue, FILE *file)
{
    const struct region_nesting *nesting = &catalogue->nesting;
    fputs("region,parent,elapsed_ns\n", file);
    for (uint32_t i = 0; i < nesting->pairs.count; i++) {
        csv_write_text(file, nesting->regions.items[nesting->times[i].region]);
        fputc(',', file);
        csv_write_text(file, nesting->regions.items[nesting->times[i].parent]);
        fprintf(file, ",%.0f\n", nesting->times[i].nanoseconds);
    }
}

void region_catalogue_print_problems(const struct region_catalogue *catalogue, int fatal_signal)
{
    size_t count = 0;
    for (uint32_t i = 0; i < catalogue->names.count; i++) {
        char *problem = problem_of(&catalogue->regions[i], fatal_signal);
        if (problem[0] && count++ < MOST_PRINTED)
            message_print(MESSAGE_PROBLEM, "region '%.80s': %s", catalogue->names.items[i],
                          problem);
        free(problem);
    }
    if (count > MOST_PRINTED)
        message_print(MESSAGE_PROBLEM, "the report lists the problems of %zu more region%s",
                      count - MOST_PRINTED, message_plural(count - MOST_PRINTED));
}
