/* A comparison's tables of speed-ups, and of the bands that explain them. */
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/document/comparison/comparer.h"

enum { FOCUS = 0 };

void add_titled_table(const struct comparer *comparer, struct sheet *sheet, const char *heading,
                      struct table *table, size_t wanted_rows)
{
    sheet_add_headed_table(sheet,
                           wanted_rows > table->row_count
                               ? arena_format(comparer->arena, "%s: the first %zu of %zu", heading,
                                              table->row_count, wanted_rows)
                               : heading,
                           table);
}

static bool shows_speedups(const struct comparer *comparer)
{
    return comparer->comparison->kind == COMPARISON_OF_SPEED && focus_is_shared(comparer);
}

/* The columns that only some comparisons need. */
struct speed_columns {
    bool scales;
    bool has_noise;
    bool has_clocks;
};

static struct speed_columns add_speed_columns(const struct comparer *comparer, struct table *table)
{
    const struct comparison *comparison = comparer->comparison;
    struct speed_columns columns = {0};
    for (size_t i = 0; i < comparison->regions.count * comparison->run_count; i++) {
        const struct standing *own = &comparison->standings[i];
        columns.scales = columns.scales || !isnan(own->efficiency);
        columns.has_noise = columns.has_noise || !isnan(own->noise);
        columns.has_clocks = columns.has_clocks || !isnan(own->speedup_at_equal_clock);
    }
    const struct model *model = comparer->composers[0].model;
    table_add_titles(table, WORDS("Region", "Run"));
    add_metric_column(&comparer->composers[0], table, model->roles.time);
    if (!shows_speedups(comparer))
        return columns;
    table_add_column(table, "Speed-up", "");
    if (columns.scales) {
        table_add_column(table, "Threads", "");
        table_add_column(table, "Efficiency", "% of the ideal");
    }
    if (columns.has_clocks)
        table_add_column(table, "At equal clocks", "")->optional = true;
    if (columns.has_noise)
        table_add_column(table, "Noise", "% of time")->optional = true;
    table_add_column(table, "Verdict", "");
    return columns;
}

static struct cell cell_if_known(double number, uint8_t decimals, enum basis basis)
{
    return isnan(number) ? text_cell("") : based_cell(number, decimals, basis);
}

static void add_speed_row(const struct comparer *comparer, struct table *table,
                          const struct speed_columns *columns, uint32_t region, size_t run)
{
    const struct standing *own = comparison_standing(comparer->comparison, region, run);
    const struct model *model = comparer->composers[run].model;
    struct cell *cell = table_add_row(table, WEIGHT_PLAIN);
    *cell++ = text_cell(comparer->comparison->regions.items[region]);
    *cell++ = text_cell(brief_label(comparer, run));
    *cell++ = value_cell(comparer, region, run, model->metrics[model->roles.time].name);
    if (!shows_speedups(comparer))
        return;
    *cell++ = speedup_cell(own);
    if (columns->scales) {
        *cell++ = number_cell(own->workers ? (double)own->workers : NAN, 0);
        *cell++ = cell_if_known(own->efficiency, 1, own->basis);
    }
    if (columns->has_clocks)
        *cell++ = cell_if_known(own->speedup_at_equal_clock, 2, BASIS_ESTIMATED);
    if (columns->has_noise)
        *cell++ = cell_if_known(own->noise, 1, own->basis);
    *cell = text_cell(run ? verdict_words(own) : "baseline");
}

static bool is_in_speed_table(const struct comparer *comparer, uint32_t region, size_t run)
{
    const struct comparison *comparison = comparer->comparison;
    if (!shows_speedups(comparer))
        return !isnan(comparison_standing(comparison, region, run)->time);
    bool shared = run && comparison_shares(comparison, region, run);
    for (size_t other = 1; !run && other < comparer->run_count; other++)
        shared = shared || comparison_shares(comparison, region, other);
    return shared;
}

void add_speedups(const struct comparer *comparer, struct sheet *sheet)
{
    const struct comparison *comparison = comparer->comparison;
    const bool of_speed = shows_speedups(comparer);
    /* Side by side, one region's times are among its figures. */
    if (!of_speed && (comparison->regions.count == 1 ||
                      !plan_of_run(comparer, 0, SHEET_COMPARISON)->gives_speedups))
        return;
    struct table *table = document_new_table(comparer->document);
    const struct speed_columns columns = add_speed_columns(comparer, table);
    size_t wanted = 0;
    for (uint32_t region = 0; region < comparison->regions.count; region++)
        for (size_t run = 0; run < comparer->run_count; run++)
            if (is_in_speed_table(comparer, region, run) && wanted++ < comparer->budget->room->rows)
                add_speed_row(comparer, table, &columns, region, run);
    add_titled_table(comparer, sheet, of_speed ? "Speed-up by region" : "Time by region", table,
                     wanted);
    if (columns.scales)
        sheet_add_text(sheet, BLOCK_TEXT,
                       "Efficiency is the speed-up over the growth in threads, and holds if every "
                       "run does the same work in all.");
}

static void add_band_rows(const struct comparer *comparer, struct table *table, size_t run)
{
    const struct explanation explanation = changes_explain(comparer->comparison, FOCUS, run);
    /* Changes that cancel out would be huge parts of what is left, so only one side has parts. */
    const double direction = explanation.difference < 0 ? -1 : 1;
    double gross = fmax(0, direction * explanation.unexplained);
    for (size_t i = 0; i < explanation.count; i++)
        gross += fmax(0, direction * explanation.bands[i].difference);
    gross = fmax(gross, fabs(explanation.difference));
    const size_t count = explanation_is_telling(&explanation)
                             ? explanation.count + (explanation.unexplained != 0)
                             : 0;
    struct cell difference = {0};
    for (size_t i = 0; i < count; i++) {
        struct cell *cell = table_add_row(table, WEIGHT_PLAIN);
        if (comparer->run_count > 2)
            *cell++ = text_cell(brief_label(comparer, run));
        if (i < explanation.count) {
            const struct metric *band = explanation.bands[i].before.metric;
            cell[0] = text_cell(band->title);
            cell[1] = value_cell(comparer, FOCUS, 0, band->name);
            cell[2] = value_cell(comparer, FOCUS, run, band->name);
            difference = difference_cell(comparer, FOCUS, run, band->name);
        } else {
            cell[0] = text_cell("Other, or not in both runs");
            difference.number = explanation.unexplained;
        }
        cell[3] = difference;
        cell[4] = cell_if_known(
            direction * difference.number > 0 ? 100 * fabs(difference.number) / gross : NAN, 0,
            (enum basis)difference.basis);
    }
    free(explanation.bands);
}

void add_explaining_bands(const struct comparer *comparer, struct sheet *sheet)
{
    if (comparer->comparison->kind != COMPARISON_OF_SPEED)
        return;
    const struct model *model = comparer->composers[0].model;
    const char *unit = model->metrics[model->roles.time].unit;
    struct table *table = document_new_table(comparer->document);
    if (comparer->run_count > 2)
        table_add_column(table, "Run", "");
    table_add_column(table, "Band", "");
    table_add_column(table, "Before", unit)->optional = true;
    table_add_column(table, "After", unit)->optional = true;
    table_add_column(table, "Change", unit);
    const double speedup = comparison_standing(comparer->comparison, FOCUS, 1)->speedup;
    table_add_column(table,
                     comparer->run_count > 2 ? "Of all gains or losses"
                     : speedup > 1           ? "Of all gains"
                                             : "Of all losses",
                     "%");
    for (size_t run = 1;
         run < comparer->run_count && table->row_count < comparer->budget->room->rows; run++) {
        const struct standing *own = comparison_standing(comparer->comparison, FOCUS, run);
        if (!isnan(own->speedup) && own->significance != SIGNIFICANCE_NOISE)
            add_band_rows(comparer, table, run);
    }
    add_titled_table(comparer, sheet,
                     arena_format(comparer->arena, "%s: the bands that explain the difference",
                                  describe_region(comparer, FOCUS)),
                     table, 0);
}
