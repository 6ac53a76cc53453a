#include "pa-report/analyse/compare/compared_values.h"

#include <math.h>

#include "core/util/text.h"
#include "pa-report/analyse/compare/changes.h"

struct taker {
    value_taker *take;
    void *context;
};

static void give(const struct taker *taker, const char *name, const char *unit, double number,
                 unsigned basis, double range)
{
    if (!isfinite(number))
        return;
    struct listed_value value = {
        .metric = name, .unit = unit, .basis = basis_names[basis], .flag = "", .range = range};
    format_exactly(number + 0.0, value.number);
    taker->take(taker->context, &value);
}

static void list_rank(const struct comparison *comparison, uint32_t region, size_t run, size_t row,
                      const struct taker *taker)
{
    const struct analysis *baseline = comparison->runs[0].analysis;
    const struct analysis *analysis = comparison->runs[run].analysis;
    if (region == NO_INDEX || !comparison_shares(comparison, region, run))
        return;
    const uint32_t like =
        analysis_process_row(baseline, comparison_standing(comparison, region, 0)->region,
                             analysis->joined.rows[row].process);
    if (like == NO_INDEX)
        return;
    const struct values *before = analysis_metric(baseline, baseline->model->roles.time);
    const struct values *after = analysis_metric(analysis, analysis->model->roles.time);
    if (before->numbers[like] > 0 && after->numbers[row] > 0)
        give(taker, "speedup", "ratio", before->numbers[like] / after->numbers[row],
             weaker(before->states[like], after->states[row]), 0);
}

static void list_standing(const struct comparison *comparison, uint32_t region, size_t run,
                          const struct taker *taker)
{
    const struct standing *own = comparison_standing(comparison, region, run);
    const struct model *model = comparison->runs[run].analysis->model;
    give(taker, "speedup", "ratio", own->speedup, own->basis, 0);
    give(taker, "speedup_at_equal_clock", "ratio", own->speedup_at_equal_clock, BASIS_ESTIMATED, 0);
    give(taker, "scaling_efficiency", "%", own->efficiency, own->basis, 0);
    give(taker, "time_noise", "%", own->noise, own->basis, 0);
    for (size_t i = 0; run && i < model->metric_count; i++) {
        const struct change change = changes_find(comparison, region, run, model->metrics[i].name);
        if (isnan(change.difference))
            continue;
        AUTO_FREE char *name = format_text("change.%s", model->metrics[i].name);
        give(taker, name, model->metrics[i].unit, change.difference, change.basis,
             change_range(&change));
    }
}

void list_row_values(struct listing *listing, const struct comparison *comparison, size_t run,
                     size_t row, value_taker *take, void *context)
{
    struct listed_value value;
    for (size_t i = 0; i < listing_size(listing); i++)
        if (listing_get(listing, i, row, &value))
            take(context, &value);
    if (!comparison || comparison->kind == COMPARISON_SIDE_BY_SIDE)
        return;
    const struct row *key = &comparison->runs[run].analysis->joined.rows[row];
    const struct taker taker = {take, context};
    if (key->interval_ns || (key->kind != ROW_JOB && key->kind != ROW_PROCESS))
        return;
    const uint32_t region = comparison_region_of_row(comparison, run, row);
    if (region != NO_INDEX)
        list_standing(comparison, region, run, &taker);
    else if (key->kind == ROW_PROCESS && comparison->kind == COMPARISON_OF_SPEED)
        list_rank(comparison, comparison_region_of_row(comparison, run, key->job_row), run, row,
                  &taker);
}
