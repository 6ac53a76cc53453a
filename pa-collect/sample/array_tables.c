#include "pa-collect/sample/array_tables.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/counts/counts.h"
#include "core/util/csv_text.h"
#include "core/util/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/sample/sighting_evidence.h"

/* It holds some tens of a thread's samples. */
#define SHARING_WINDOW_NS (30 * MILLISECOND_NS)
static const double SURE_BLAME = 0.9;
enum { FEWEST_PAST_SIGHTINGS = 4, MOST_WINDOW_DOUBLINGS = 6 };

struct sighting_list {
    struct named_sighting *items;
    size_t count;
};

/* Whether the samples at that place come from the instruction, and not by a jump. */
static bool came_straight(struct band_judge *judge, const struct array_sighting *seen)
{
    struct blame blames[MAX_BLAMES];
    const size_t count =
        band_judge_blame(judge, seen->sampled.object, seen->sampled.address, blames);
    double share = 0;
    for (size_t i = 0; i < count; i++)
        if (seen->instruction <= blames[i].address && blames[i].address < seen->sampled.address)
            share += blames[i].share;
    return share >= SURE_BLAME;
}

static int by_region_instruction_and_array(const void *left, const void *right)
{
    const struct named_sighting *a = left, *b = right;
    if (a->region != b->region)
        return COMPARE(a->region, b->region);
    if (a->seen->sampled.object != b->seen->sampled.object)
        return strcmp(code_object_path(a->seen->sampled.object),
                      code_object_path(b->seen->sampled.object));
    if (a->seen->instruction != b->seen->instruction)
        return COMPARE(a->seen->instruction, b->seen->instruction);
    return a->array != b->array ? COMPARE(a->array, b->array) : COMPARE(a->seen, b->seen);
}

static struct sighting_list judge_sightings(const struct recorder *recorder,
                                            struct array_catalogue *catalogue)
{
    const struct array_watch *watch = recorder->arrays;
    struct sighting_list list = {allocate(watch->count, sizeof *list.items), 0};
    for (size_t i = 0; i < watch->count; i++)
        if (!watch->sightings[i].is_past || came_straight(recorder->judge, &watch->sightings[i]))
            list.items[list.count++].seen = &watch->sightings[i];
    qsort(list.items, list.count, sizeof *list.items, by_region_instruction_and_array);
    sightings_name(list.items, list.count, &watch->origins, catalogue);
    sightings_count_lines(list.items, list.count, catalogue);
    sightings_find_sharing(list.items, list.count,
                           SHARING_WINDOW_NS << amount_min(watch->halvings, MOST_WINDOW_DOUBLINGS));
    return list;
}

/* Each sighting once for the whole program, and again for each region that was open. */
static struct sighting_list spread_over_regions(const struct sighting_list *list,
                                                const struct recorder *recorder,
                                                const struct region_totals *regions,
                                                const struct output_row *rows, struct names *names)
{
    struct sighting_list spread = {0};
    for (size_t i = 0; i < list->count; i++) {
        struct named_sighting sighting = list->items[i];
        const uint32_t thread = sighting.seen->thread;
        table_offset context = sighting.seen->context;
        for (uint32_t row = thread; row != NO_INDEX;
             row = region_totals_next(regions, recorder->regions, &context, thread)) {
            sighting.region = names_add(names, rows[row].region ? rows[row].region : WHOLE_PROGRAM);
            *APPEND(spread.items, spread.count) = sighting;
        }
    }
    if (spread.count)
        qsort(spread.items, spread.count, sizeof *spread.items, by_region_instruction_and_array);
    return spread;
}

struct table_writer {
    FILE *file;
    struct names regions;
    struct array_catalogue catalogue;
};

/* A block that is allocated again and again moves, and seems to cover more than it does. */
static uint64_t widest_span(const struct array_catalogue *catalogue, uint32_t number)
{
    enum { PAGE_BYTES = 4096 };
    const struct named_array *array = number == NO_INDEX ? NULL : &catalogue->items[number];
    return array && array->blocks == 1 && array->bytes >= PAGE_BYTES ? array->bytes : UINT64_MAX;
}

static void write_row(struct table_writer *writer, const struct named_sighting *sightings,
                      size_t count, bool takes_only_past)
{
    size_t counts[SHARING_TRUE + 1] = {0}, samples = 0;
    for (size_t i = 0; i < count; i++) {
        samples += sightings[i].seen->is_past || !takes_only_past;
        counts[sightings[i].sharing] += sightings[i].seen->is_past || !takes_only_past;
    }
    if (!samples)
        return;
    FILE *file = writer->file;
    csv_write_text(file, writer->regions.items[sightings->region]);
    fputc(',', file);
    csv_write_text(file, code_object_path(sightings->seen->sampled.object));
    fprintf(file, ",0x%" PRIx64 ",", sightings->seen->instruction);
    if (sightings->array != NO_INDEX)
        fprintf(file, "%" PRIu32, array_catalogue_list(&writer->catalogue, sightings->array));
    fprintf(file, ",%zu,%.3g,%.3g,", samples, (double)counts[SHARING_FALSE] / (double)samples,
            (double)counts[SHARING_TRUE] / (double)samples);
    const uint64_t span = amount_min(sightings_span(sightings, count),
                                     widest_span(&writer->catalogue, sightings->array));
    fprintf(file, span ? "%" PRIu64 "\n" : "\n", span);
}

/* The samples that an instruction held up itself show how its time divides. The others stand in
 * where it has overwritten its address by then. */
static void write_instruction(struct table_writer *writer, const struct named_sighting *sightings,
                              size_t count)
{
    size_t past = 0;
    for (size_t i = 0; i < count; i++)
        past += sightings[i].seen->is_past;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sightings[end].array == sightings[first].array)
            end++;
        write_row(writer, &sightings[first], end - first, past >= FEWEST_PAST_SIGHTINGS);
    }
}

void array_tables_write(const struct recorder *recorder, const struct region_totals *regions,
                        struct pass_output *output)
{
    struct table_writer writer = {.file = pass_output_add_table(output, "accesses")};
    const struct sighting_list judged = judge_sightings(recorder, &writer.catalogue);
    const struct sighting_list list =
        spread_over_regions(&judged, recorder, regions, output->rows, &writer.regions);
    fputs("region,object,address,array,samples,false_sharing,true_sharing,span_bytes\n",
          writer.file);
    for (size_t first = 0, end = 0; first < list.count; first = end) {
        while (end < list.count && list.items[end].region == list.items[first].region &&
               is_same_instruction(list.items[first].seen, list.items[end].seen))
            end++;
        write_instruction(&writer, &list.items[first], end - first);
    }
    array_catalogue_write(&writer.catalogue, pass_output_add_table(output, "arrays"));
    array_catalogue_free(&writer.catalogue);
    names_free(&writer.regions);
    free(judged.items);
    free(list.items);
}
