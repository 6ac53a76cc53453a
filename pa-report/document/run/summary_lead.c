/* The Summary's first sentences: how long it takes, and where that time goes. */
#include <math.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/analyse/judge/absence.h"
#include "pa-report/document/run/hot_spot_sheets.h"

enum {
    MOST_NAMED_BANDS = 3,
    MOST_SLACK = 50 /* percent */,
    FEWEST_SAMPLES_TO_NAME = 50,
    LEAST_SHARE_TO_NAME = 5
};

/* "Memory wait" says more than "Load wait", where it is nearly all of it. */
static uint32_t most_telling(const struct composer *composer, uint32_t node, size_t row)
{
    const struct model *model = composer->model;
    for (uint32_t i = 0; i < model->metric_count; i++)
        if (model->metrics[i].parent == node && !model->metrics[i].is_rest &&
            analysis_value(composer->analysis, i, row) >
                0.9 * analysis_value(composer->analysis, node, row))
            return i;
    return node;
}

/* The largest part of a chart that is drawn for want of bands, or NO_INDEX. */
static uint32_t largest_substitute(const struct composer *composer, const struct sheet_plan *plan,
                                   size_t row)
{
    uint32_t largest = NO_INDEX;
    double most = 0;
    for (size_t c = 0; c < plan->chart_count; c++) {
        const struct chart_plan *chart = &composer->template->charts[plan->charts[c]];
        if (chart->unless == NO_INDEX || absence_has_values(composer->analysis, chart->unless))
            continue;
        for (size_t i = 0; i < chart->metrics.count; i++) {
            const double value = analysis_value(composer->analysis, chart->metrics.metrics[i], row);
            largest = value > most ? chart->metrics.metrics[i] : largest;
            most = fmax(most, value);
        }
    }
    return largest;
}

/* NO_INDEX if none has the `least` share. */
static uint32_t largest_unnamed(const struct composer *composer, uint32_t tree, size_t row,
                                const bool *is_named, double least)
{
    const struct model *model = composer->model;
    uint32_t top = NO_INDEX;
    for (uint32_t i = 0; i < model->metric_count; i++) {
        const struct metric *band = &model->metrics[i];
        const double value = band->tree == tree && band->parent == NO_INDEX
                                 ? analysis_value(composer->analysis, band->share, row)
                                 : NAN;
        if (value >= least && !is_named[i]) {
            least = value;
            top = i;
        }
    }
    return top;
}

static void add_largest_bands(const struct composer *composer, uint32_t tree, size_t row,
                              bool has_substitute, struct text *lead)
{
    const struct model *model = composer->model;
    const struct analysis *analysis = composer->analysis;
    AUTO_FREE bool *is_named = allocate(model->metric_count, sizeof *is_named);
    /* Where threads come and go, as under make, their absence swamps the mean. */
    const uint32_t slack = model->trees[tree].slack;
    const double absent =
        slack == NO_INDEX ? NAN : analysis_value(analysis, model->metrics[slack].share, row);
    const bool leaves_out_slack = absent > MOST_SLACK && absent < 100;
    const double percent = leaves_out_slack ? 1 - absent / 100 : 1; /* less is not worth naming */
    const char *separator = leaves_out_slack ? ". While its threads exist: " : ": ";
    if (leaves_out_slack)
        is_named[slack] = true;
    for (size_t named = 0; named < MOST_NAMED_BANDS; named++, separator = ", ") {
        const uint32_t top = largest_unnamed(composer, tree, row, is_named, percent);
        if (top == NO_INDEX)
            return;
        const uint32_t largest = model->metrics[most_telling(composer, top, row)].share;
        if (model->metrics[model->metrics[largest].share_of].is_rest &&
            analysis_value(analysis, model->metrics[top].share, row) > 90) {
            if (!has_substitute)
                text_add(lead, "; what was counted does not say where it goes");
            return;
        }
        text_add(lead, "%s%s ", separator, model->metrics[largest].title);
        if (leaves_out_slack)
            text_add(lead, "about %.1f%%", analysis_value(analysis, largest, row) / percent);
        else
            text_add_string(lead, metric_text(composer, largest, row));
        is_named[top] = true;
    }
}

size_t hot_region_in_focus(const struct composer *composer)
{
    size_t hot = 0;
    while (hot < composer->hot_regions->count &&
           composer->hot_regions->items[hot].region != region_name(composer, composer->regions[0]))
        hot++;
    return hot;
}

const char *compose_lead(const struct composer *composer, const struct sheet_plan *plan,
                         const struct breaches *breaches)
{
    const uint32_t region = composer->regions[0];
    const uint32_t row = total_row(composer, region);
    struct text lead = {0};
    if (same_text(region_name(composer, region), WHOLE_PROGRAM))
        text_add(&lead, "%s", whole_run_name(composer));
    else
        text_add(&lead, "Region %s", region_name(composer, region));
    if (composer->joined->process_count > 1 && composer->joined->rows[row].kind != ROW_JOB)
        text_add(&lead, ", in %s alone,", describe_row(composer, row));
    if (isnan(analysis_value(composer->analysis, composer->model->roles.time, row)))
        text_add(&lead, " has no elapsed time in this input");
    else
        text_add(&lead, " takes %s", metric_text(composer, composer->model->roles.time, row));
    const uint32_t whole = names_find(&composer->joined->regions, WHOLE_PROGRAM);
    if (whole != NO_INDEX && whole != region)
        text_add(&lead, " of the program's %s",
                 metric_text(composer, composer->model->roles.time,
                             composer->analysis->job_rows[whole]));
    const uint32_t substitute = largest_substitute(composer, plan, row);
    const size_t bands_start = lead.length;
    for (uint32_t i = 0; i < composer->model->tree_count; i++)
        if (composer->model->trees[i].total == composer->model->roles.time)
            add_largest_bands(composer, i, row, substitute != NO_INDEX, &lead);
    if (strchr(lead.data + bands_start, '%'))
        text_add(&lead, " of its time");
    if (substitute != NO_INDEX)
        text_add(&lead, ". %s is %s", composer->model->metrics[substitute].title,
                 metric_text(composer, substitute, row));
    const size_t hot = hot_region_in_focus(composer);
    if (listed_spot_count(composer, hot, SPOT_LINE)) {
        const struct hot_spots *spots = &composer->hot_regions->items[hot];
        const struct spot *line = spots->lists[SPOT_LINE].items;
        if (line->line && spots->selected_samples >= FEWEST_SAMPLES_TO_NAME &&
            line->share_of_selected >= LEAST_SHARE_TO_NAME)
            text_add(&lead, ". %s is %s, with %.0f%% of the samples in user code",
                     spots->is_part ? "In the sampled and selected part, the hottest line"
                                    : "Its hottest line",
                     describe_spot(composer, SPOT_LINE, line), line->share_of_selected);
    }
    if (breaches->in_focus)
        text_add(&lead, ". It breaches %zu threshold%s.", breaches->in_focus,
                 breaches->in_focus == 1 ? "" : "s");
    else
        text_add(&lead, ". None of its figures breaches a threshold.");
    return arena_adopt(composer->arena, text_take(&lead));
}
