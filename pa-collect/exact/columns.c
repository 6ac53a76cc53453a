#include "pa-collect/exact/columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "pa-collect/census/quantities.h"
#include "pa-collect/os/amount.h"

/* Windows must have seen the blocks of this share of a region's instructions. */
#define ENOUGH_JUDGED 0.8

/* Some counts are negative, so a sum may wrap around on its way. */
struct sums {
    uint64_t counts[QUANTITY_MISSES];
    double judged; /* instructions whose misses are known */
    double misses[MISS_COUNT];
};

static void add_sums(struct sums *sums, const struct sums *more)
{
    for (size_t i = 0; i < QUANTITY_MISSES; i++)
        sums->counts[i] += more->counts[i];
    sums->judged += more->judged;
    for (size_t i = 0; i < MISS_COUNT; i++)
        sums->misses[i] += more->misses[i];
}

static void add_count(struct sums *sums, struct census *census, const struct miss_rates *rates,
                      const struct execution_count *count)
{
    const struct site_list list = quantities_add(sums->counts, census, count);
    const uint32_t last = list.items[list.count - 1];
    const struct simulated_block *seen = miss_rates_find(rates, count->group, last);
    if (!seen || count->is_of_idle_lanes || census->sites[last].is_waiting)
        return;
    sums->judged += (double)count->times * (double)list.count;
    for (size_t i = 0; i < MISS_COUNT; i++)
        sums->misses[i] += (double)count->times * (double)seen->misses[i] / (double)seen->runs;
}

struct row_sums {
    uint32_t region;
    struct sums inclusive;
    struct sums exclusive;
};

/* The rows so far, in the order of the output's. */
struct row_index {
    const struct exact_rows *rows;
    struct pass_output *output;
    struct index_map places;
    struct row_sums *items;
    size_t count;
};

static uint32_t row_of(struct row_index *index, uint32_t region, uint32_t thread)
{
    static const struct output_thread process = {NO_INDEX, NO_INDEX, NO_INDEX, NULL, ROLE_WORKER};
    const struct exact_rows *rows = index->rows;
    const uint32_t place = index_map_add(
        &index->places, (uint64_t)region << 32 | (rows->threads ? thread : 0), index->count);
    if (place < index->count)
        return place;
    APPEND(index->items, index->count)->region = region;
    pass_output_add_row(index->output, rows->threads ? rows->threads->items[thread] : process);
    if (region != NO_REGION)
        pass_output_name_region(index->output,
                                rows->execution->regions.catalogue.names.items[region], 0);
    return place;
}

static bool is_counted(const struct exact_rows *rows, uint32_t region)
{
    return region == NO_REGION || exact_regions_is_counted(rows->regions, rows->execution, region);
}

static void add_to_rows(struct row_index *index, struct tally_group group, const struct sums *sums)
{
    const struct execution *execution = index->rows->execution;
    const uint32_t thread = index->rows->native_numbers[group.thread];
    const uint32_t whole = row_of(index, NO_REGION, thread);
    uint32_t innermost = whole;
    add_sums(&index->items[whole].inclusive, sums);
    for (table_offset offset;
         (offset = shared_table_next_region(&execution->marks.table, &group.context));) {
        const uint32_t region = region_catalogue_find(&execution->regions.catalogue, offset);
        if (region == NO_INDEX || !is_counted(index->rows, region))
            continue;
        const uint32_t row = row_of(index, region, thread);
        add_sums(&index->items[row].inclusive, sums);
        innermost = innermost == whole ? row : innermost;
    }
    add_sums(&index->items[innermost].exclusive, sums);
}

/* A region that has no counts cannot be taken out of those around it. */
static bool can_be_exclusive(const struct exact_rows *rows)
{
    const uint32_t count = rows->execution->regions.catalogue.names.count;
    for (uint32_t region = 0; region < count; region++)
        if (!is_counted(rows, region))
            return false;
    return count > 0;
}

/* A thread that slept through a region has executed nothing there, which is not "not counted". */
static void add_empty_rows(struct row_index *index)
{
    const struct exact_rows *rows = index->rows;
    const struct region_totals *totals = &rows->execution->regions;
    for (uint32_t i = 0; i < (rows->threads ? rows->threads->count : 1); i++)
        row_of(index, NO_REGION, i);
    for (size_t i = 0; i < totals->count; i++)
        if (is_counted(rows, totals->items[i].region))
            row_of(index, totals->items[i].region,
                   rows->native_numbers[totals->items[i].thread->number]);
}

/* Instructions that no window saw miss as the others of their region do. Windows never warm the
 * last level, and so cannot tell its misses. */
static void write_sums(const struct sums *sums, const struct sums *region, bool is_whole,
                       uint64_t *values)
{
    memcpy(values, sums->counts, sizeof sums->counts);
    const double all = (double)region->counts[QUANTITY_INSTRUCTIONS];
    if (!is_whole && (region->judged <= 0 || region->judged < ENOUGH_JUDGED * all))
        return;
    const double unseen =
        is_whole ? 0
                 : ((double)sums->counts[QUANTITY_INSTRUCTIONS] - sums->judged) / region->judged;
    for (size_t i = 0; i < (is_whole ? MISS_COUNT : MISS_LAST_LEVEL); i++)
        values[QUANTITY_MISSES + i] =
            (uint64_t)llround(fmax(0, sums->misses[i] + unseen * region->misses[i]));
}

static void write_rows(const struct row_index *index, bool has_exclusive)
{
    /* Adding one brings NO_REGION round to the front. */
    struct row_sums *regions =
        allocate(index->rows->execution->regions.catalogue.names.count + 1U, sizeof *regions);
    for (const struct row_sums *row = index->items; row < index->items + index->count; row++) {
        add_sums(&regions[row->region + 1].inclusive, &row->inclusive);
        add_sums(&regions[row->region + 1].exclusive, &row->exclusive);
    }
    const bool is_whole = index->rows->rates->is_whole;
    for (size_t i = 0; i < index->count; i++) {
        const struct row_sums *row = &index->items[i];
        uint64_t *values = index->output->rows[i].values;
        write_sums(&row->inclusive, &regions[row->region + 1].inclusive, is_whole, values);
        if (has_exclusive)
            write_sums(&row->exclusive, &regions[row->region + 1].exclusive, is_whole,
                       values + QUANTITY_COUNT);
    }
    free(regions);
}

void columns_write_counts(struct census *census, const struct exact_rows *rows,
                          struct pass_output *output)
{
    for (size_t i = 0; i < QUANTITY_COUNT; i++)
        pass_output_add_named_column(output, i < QUANTITY_MISSES ? "EXACT_" : "SIM_",
                                     quantity_names[i]);
    const bool has_exclusive = can_be_exclusive(rows);
    if (has_exclusive)
        pass_output_add_exclusive_columns(output);
    const struct execution_tally *tally = census->tally;
    struct sums *groups = allocate(tally->group_count, sizeof *groups);
    for (size_t i = 0; i < tally->count; i++)
        add_count(&groups[tally->items[i].group], census, rows->rates, &tally->items[i]);
    struct row_index index = {.rows = rows, .output = output};
    add_empty_rows(&index);
    for (size_t i = 0; i < tally->group_count; i++)
        add_to_rows(&index, tally->groups[i], &groups[i]);
    write_rows(&index, has_exclusive);
    index_map_free(&index.places);
    free(index.items);
    free(groups);
}
