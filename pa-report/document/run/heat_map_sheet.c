/* A metric by rank and thread. A large job's neighbours share a cell, which shows their extreme. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/order.h"
#include "core/util/text.h"
#include "pa-report/analyse/judge/outliers.h"
#include "pa-report/document/run/sheets.h"

enum { MOST_REGIONS = 6, MOST_ROWS = 64, MOST_COLUMNS = 64, MOST_OUTLIERS = 12 };

/* Numbers in order, in bins of equal size. */
struct bins {
    uint32_t *numbers;
    size_t count;
    size_t size;
};

struct mapper {
    const struct composer *composer;
    struct sheet *sheet;
    uint32_t metric;
    struct bins threads;
    bool is_binned;
};

/* Sorts the numbers, and drops copies. */
static void close_bins(struct bins *bins, size_t most)
{
    qsort(bins->numbers, bins->count, sizeof *bins->numbers, compare_indices);
    size_t kept = 1;
    for (size_t i = 1; i < bins->count; i++)
        if (bins->numbers[i] != bins->numbers[kept - 1])
            bins->numbers[kept++] = bins->numbers[i];
    bins->count = kept;
    bins->size = (kept + most - 1) / most;
}

static size_t bin_count(const struct bins *bins)
{
    return (bins->count + bins->size - 1) / bins->size;
}

static size_t bin_of(const struct bins *bins, uint32_t number)
{
    const uint32_t *found =
        bsearch(&number, bins->numbers, bins->count, sizeof number, compare_indices);
    return (size_t)(found - bins->numbers) / bins->size;
}

static const char *bin_name(const struct mapper *mapper, const struct bins *bins, size_t bin)
{
    const size_t end = (bin + 1) * bins->size < bins->count ? (bin + 1) * bins->size : bins->count;
    const uint32_t first = bins->numbers[bin * bins->size];
    const uint32_t last = bins->numbers[end - 1];
    if (first == NO_INDEX)
        return "all";
    return first == last
               ? arena_format(mapper->composer->arena, "%" PRIu32, first)
               : arena_format(mapper->composer->arena, "%" PRIu32 " to %" PRIu32, first, last);
}

/* The first of the template's metrics that threads have. */
static uint32_t choose_metric(const struct composer *composer, const struct sheet_plan *plan)
{
    for (size_t i = 0; i < plan->headline.count; i++) {
        const struct values *values =
            analysis_metric(composer->analysis, plan->headline.metrics[i]);
        for (size_t row = 0; row < composer->joined->whole_row_count; row++)
            if (composer->joined->rows[row].kind == ROW_THREAD && is_present(values->states[row]) &&
                composer->selected[composer->joined->rows[row].process_row] &&
                row_role(composer->joined, row) == ROLE_WORKER)
                return plan->headline.metrics[i];
    }
    return NO_INDEX;
}

bool heat_map_is_wanted(const struct composer *composer, const struct sheet_plan *plan)
{
    return composer->joined->process_count > 1 && choose_metric(composer, plan) != NO_INDEX;
}

static struct cell amount_cell(const struct spread *spread, double number)
{
    return based_cell(number, decimals_for(spread->highest), spread->basis);
}

/* A high outlier holds the job up, so it hides a low one in its cell, and never the reverse. */
static bool is_more_extreme(const struct spread *spread, const struct member *member,
                            const struct cell *cell)
{
    if (cell->kind != CELL_NUMBER)
        return true;
    if (member->side > 0 || (cell->breached && cell->number > spread->median))
        return member->value > cell->number;
    return fabs(member->value - spread->median) > fabs(cell->number - spread->median);
}

struct shading {
    double lowest;
    double highest;
};

/* Outliers have a colour of their own, and would make all the rest look alike. The scale spans at
 * least a fifth of its top, so that an even job does not look wild. */
static struct shading choose_shading(const struct spread *spread)
{
    struct shading shading = {spread->median, spread->median};
    for (size_t i = 0; i < spread->member_count; i++) {
        if (!spread->members[i].side) {
            shading.lowest = fmin(shading.lowest, spread->members[i].value);
            shading.highest = fmax(shading.highest, spread->members[i].value);
        }
    }
    const double spare = fmax(0, shading.highest / 5 - (shading.highest - shading.lowest));
    return (struct shading){shading.lowest - spare / 2, shading.highest + spare / 2};
}

static void add_map(struct mapper *mapper, uint32_t region, const struct spread *spread)
{
    struct table *table = mapper->sheet->grid;
    struct bins ranks = {allocate(spread->member_count, sizeof(uint32_t)), spread->member_count, 0};
    for (size_t i = 0; i < spread->member_count; i++)
        ranks.numbers[i] = spread->members[i].rank;
    close_bins(&ranks, MOST_ROWS);
    mapper->is_binned = mapper->is_binned || ranks.size > 1;
    const size_t first_row = table->row_count;
    for (size_t bin = 0; bin < bin_count(&ranks); bin++) {
        struct cell *cells = table_add_texts(table, WORDS(region_name(mapper->composer, region)));
        const char *name = process_name(mapper->composer->joined, ranks.numbers[bin * ranks.size]);
        cells[1] = text_cell(name && ranks.size == 1 ? name : bin_name(mapper, &ranks, bin));
    }
    const struct shading shading = choose_shading(spread);
    for (size_t i = 0; i < spread->member_count; i++) {
        const struct member *member = &spread->members[i];
        struct cell *cell =
            table_cell(table, first_row + bin_of(&ranks, member->rank),
                       table->key_columns + bin_of(&mapper->threads, member->thread));
        if (!is_more_extreme(spread, member, cell))
            continue;
        *cell = amount_cell(spread, member->value);
        cell->shade = shade_for(fmax(shading.lowest, fmin(member->value, shading.highest)),
                                shading.lowest, shading.highest);
        cell->breached = member->side != 0;
    }
    free(ranks.numbers);
}

static const char *name_outlier(const struct composer *composer, const struct outlier *outlier)
{
    const struct member *first = outlier->first;
    if (outlier->scope == OUTLIER_NODE)
        return arena_format(composer->arena, "node %s, all %zu processes", first->node,
                            outlier->rank_count);
    if (outlier->scope == OUTLIER_THREAD_NUMBER)
        return arena_format(composer->arena, "thread %" PRIu32 " of all %zu processes",
                            first->thread, outlier->rank_count);
    const size_t row = outlier->scope == OUTLIER_RANK
                           ? composer->joined->rows[first->row].process_row
                           : first->row;
    return arena_format(composer->arena, "%s%s%s", describe_row(composer, row),
                        *first->node ? ", on " : "", first->node);
}

static void add_outlier_table(const struct mapper *mapper, const struct spread *spread)
{
    const struct composer *composer = mapper->composer;
    struct table *table = document_new_table(composer->document);
    table_add_column(table, "Outlier", "");
    add_metric_column(composer, table, mapper->metric);
    table_add_column(table, "From the median", "%");
    for (size_t i = 0; i < spread->outlier_count && i < MOST_OUTLIERS; i++) {
        const struct outlier *outlier = &spread->outliers[i];
        struct cell *cells = table_add_texts(table, WORDS(name_outlier(composer, outlier)));
        cells[1] = amount_cell(spread, outlier->mean);
        cells[2] = amount_cell(spread, 100 * outlier->distance / spread->median);
        cells[2].decimals = 0;
    }
    sheet_add_table(mapper->sheet, BLOCK_TABLE, table);
}

static void add_outliers(const struct mapper *mapper, uint32_t region, const struct spread *spread)
{
    const struct composer *composer = mapper->composer;
    const uint8_t decimals = decimals_for(spread->highest);
    struct text text = {0};
    text_add(&text, "Region %s: from %.*f to %.*f %s, with a median of %.*f. ",
             region_name(composer, region), decimals, spread->lowest, decimals, spread->highest,
             composer->model->metrics[mapper->metric].unit, decimals, spread->median);
    if (!spread->outlier_count)
        text_add(&text, "None stands out from the rest.");
    else if (spread->outlier_count > MOST_OUTLIERS)
        text_add(&text, "The worst %d of %zu outliers are listed.", MOST_OUTLIERS,
                 spread->outlier_count);
    else
        text_add(&text, "It has %zu outlier%s.", spread->outlier_count,
                 spread->outlier_count == 1 ? "" : "s");
    sheet_add_text(mapper->sheet, BLOCK_TEXT, arena_adopt(composer->arena, text.data));
    if (region == composer->regions[0])
        mapper->sheet->answer = text.data;
    if (spread->outlier_count)
        add_outlier_table(mapper, spread);
}

static void add_columns(struct mapper *mapper, const struct spread *spreads, size_t count)
{
    const struct composer *composer = mapper->composer;
    const struct metric *metric = &composer->model->metrics[mapper->metric];
    struct table *table = mapper->sheet->grid = document_new_table(composer->document);
    for (size_t r = 0; r < count; r++)
        for (size_t i = 0; i < spreads[r].member_count; i++)
            *APPEND(mapper->threads.numbers, mapper->threads.count) = spreads[r].members[i].thread;
    table_add_titles(table, WORDS("Region", "Process"));
    table->key_columns = table->column_count;
    if (!mapper->threads.count)
        return;
    close_bins(&mapper->threads, MOST_COLUMNS);
    mapper->is_binned = mapper->threads.size > 1;
    const char *section =
        arena_format(composer->arena, "%s (%s) by thread", metric->title, metric->unit);
    for (size_t bin = 0; bin < bin_count(&mapper->threads); bin++)
        table_add_column(table, bin_name(mapper, &mapper->threads, bin), "")->section = section;
}

void compose_heat_map_sheet(struct composer *composer, const struct sheet_plan *plan,
                            struct sheet *sheet)
{
    struct mapper mapper = {
        .composer = composer, .sheet = sheet, .metric = choose_metric(composer, plan)};
    struct spread spreads[MOST_REGIONS];
    uint32_t regions[MOST_REGIONS];
    size_t count = 0;
    for (size_t i = 0; i < composer->region_count && count < MOST_REGIONS; i++) {
        regions[count] = composer->regions[i];
        spreads[count] =
            spread_find(composer->analysis, composer->selected, regions[count], mapper.metric);
        count += spreads[count].member_count > 0;
    }
    add_columns(&mapper, spreads, count);
    for (size_t i = 0; i < count; i++) {
        add_map(&mapper, regions[i], &spreads[i]);
        const size_t first = sheet->block_count;
        add_outliers(&mapper, regions[i], &spreads[i]);
        sheet_set_region(sheet, first, region_name(composer, regions[i]));
        spread_free(&spreads[i]);
    }
    free(mapper.threads.numbers);
    sheet->subtitle = arena_format(
        composer->arena, "%s%s%s", plan->about,
        mapper.is_binned ? " A cell of several shows the one furthest from the median." : "",
        composer->region_count > MOST_REGIONS
            ? " Only the longest regions are shown; choose others with --region."
            : "");
    sheet->subtitle += *sheet->subtitle == ' ';
}
