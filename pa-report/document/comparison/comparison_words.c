/* A comparison's answer, in sentences. */
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/document/comparison/comparer.h"

enum { FOCUS = 0, MOST_NAMED_BANDS = 3 };

/* In percent. Within these, times count as the same, and a change as wholly the clock's. */
static const double SAME_TIME = 0.05;
static const double LEFT_BY_CLOCK = 1;
/* Of the difference. */
static const double NOTABLE_PART = 0.1;

static double time_change(const struct standing *standing)
{
    return 100 * (1 / standing->speedup - 1);
}

static bool is_of_the_clock(const struct standing *own)
{
    const double left = fabs(100 * (1 / own->speedup_at_equal_clock - 1));
    return left <= fmax(LEFT_BY_CLOCK, own->noise) && left < fabs(time_change(own)) / 2;
}

const char *verdict_words(const struct standing *standing)
{
    const bool faster = standing->speedup > 1;
    if (isnan(standing->speedup))
        return "no time to compare";
    if (standing->significance == SIGNIFICANCE_NOISE)
        return "noise";
    if (fabs(time_change(standing)) < SAME_TIME)
        return "the same";
    if (is_of_the_clock(standing))
        return faster ? "faster, by its clock" : "slower, by its clock";
    if (standing->significance == SIGNIFICANCE_UNKNOWN)
        return faster ? "faster; noise unknown" : "slower; noise unknown";
    return faster ? "faster" : "slower";
}

static const char *time_text(const struct comparer *comparer, size_t run)
{
    const struct model *model = comparer->composers[run].model;
    const struct metric *time = &model->metrics[model->roles.time];
    return amount_text(comparer, value_cell(comparer, FOCUS, run, time->name), time->unit);
}

static const char *describe_speed(const struct comparer *comparer, size_t run)
{
    const struct standing *own = comparison_standing(comparer->comparison, FOCUS, run);
    struct text text = {0};
    text_add(&text, "%s takes %s in %s, against %s in %s: ", describe_region(comparer, FOCUS),
             time_text(comparer, run), short_label(comparer, run), time_text(comparer, 0),
             short_label(comparer, 0));
    if (own->significance == SIGNIFICANCE_NOISE)
        text_add(&text, "the change of %+.1f%% is noise, since the passes drift by %s.",
                 time_change(own),
                 isnan(own->noise) ? "more" : arena_format(comparer->arena, "%.1f%%", own->noise));
    else if (fabs(time_change(own)) < SAME_TIME)
        text_add(&text, "the same.");
    else
        text_add(&text, "a speed-up of %.*f, or %.1f%% %s time.", speedup_cell(own).decimals,
                 own->speedup, fabs(time_change(own)), own->speedup > 1 ? "less" : "more");
    return arena_adopt(comparer->arena, text_take(&text));
}

static void describe_band(const struct comparer *comparer, size_t run, const char *joint,
                          const struct change *band, struct text *text)
{
    struct cell size = difference_cell(comparer, FOCUS, run, band->before.metric->name);
    size.number = fabs(size.number);
    text_add(text, "%s%s %s by %s", joint, band->before.metric->title,
             band->difference < 0 ? "fell" : "rose",
             amount_text(comparer, size, band->before.metric->unit));
}

static void describe_bands(const struct comparer *comparer, size_t run, struct text *text)
{
    const struct explanation explanation = changes_explain(comparer->comparison, FOCUS, run);
    const struct change *bands = explanation.bands;
    size_t named = 0;
    for (; named < explanation.count && named < MOST_NAMED_BANDS &&
           bands[named].difference / explanation.difference >= NOTABLE_PART;
         named++)
        describe_band(comparer, run, named ? "; " : "", &bands[named], text);
    if (named && bands[explanation.count - 1].difference / explanation.difference <= -NOTABLE_PART)
        describe_band(comparer, run, "; but ", &bands[explanation.count - 1], text);
    text_add(text, "%s", named ? ". " : "");
    if (explanation.unexplained / explanation.difference > 0.5 &&
        (!named || fabs(explanation.unexplained) > fabs(bands[0].difference)))
        text_add(text, "What both runs counted does not say where most of the difference lies. ");
    free(explanation.bands);
}

static void describe_clock(const struct comparer *comparer, size_t run, struct text *text)
{
    const struct standing *base = comparison_standing(comparer->comparison, FOCUS, 0);
    const struct standing *own = comparison_standing(comparer->comparison, FOCUS, run);
    if (isnan(own->speedup_at_equal_clock)) {
        if (isnan(own->clock) || isnan(base->clock))
            text_add(text, "The clock speeds are not known. ");
        return;
    }
    const struct model *model = comparer->composers[run].model;
    text_add(text,
             "The clock speed %s from %.2f to %.2f %s; at equal clocks the speed-up would be about "
             "%.2f%s. ",
             own->clock > base->clock ? "rose" : "fell", base->clock, own->clock,
             model->metrics[model->roles.mean_clock].unit, own->speedup_at_equal_clock,
             is_of_the_clock(own) ? ", so the change is of the clock, not of the code" : "");
}

static void describe_setting(const struct comparer *comparer, size_t run, struct text *text)
{
    const struct standing *base = comparison_standing(comparer->comparison, FOCUS, 0);
    const struct standing *own = comparison_standing(comparer->comparison, FOCUS, run);
    const struct model *before = comparer->composers[0].model;
    const struct model *after = comparer->composers[run].model;
    if (!isnan(own->efficiency) && own->workers != base->workers)
        text_add(text, "It has %zu thread%s against %zu: an efficiency of %.0f%%. ", own->workers,
                 own->workers == 1 ? "" : "s", base->workers, own->efficiency);
    const char *old_name = region_name(&comparer->composers[0], base->region);
    const char *new_name = region_name(&comparer->composers[run], own->region);
    if (!same_text(old_name, new_name))
        text_add(text, "Its region %s is taken to be the baseline's %s. ",
                 short_name(comparer, new_name), short_name(comparer, old_name));
    if (!same_text(before->name, after->name))
        text_add(text, "The models differ: %s against %s. ", after->title, before->title);
    if (own->significance == SIGNIFICANCE_UNKNOWN)
        text_add(text, "With one pass the noise is unknown; pa-collect --repeat 5 measures it. ");
}

static void add_answer(const struct comparer *comparer, struct sheet *sheet, size_t run)
{
    const struct standing *own = comparison_standing(comparer->comparison, FOCUS, run);
    if (isnan(own->speedup)) {
        const bool in_baseline = !(comparison_standing(comparer->comparison, FOCUS, 0)->time > 0);
        sheet_add_format(
            comparer->arena, sheet, BLOCK_LEAD, "%s has no time in %s, so %s has no speed-up.",
            describe_region(comparer, FOCUS), short_label(comparer, in_baseline ? 0 : run),
            in_baseline ? short_label(comparer, run) : "it");
        return;
    }
    sheet_add_text(sheet, BLOCK_LEAD, describe_speed(comparer, run));
    struct text text = {0};
    if (own->significance != SIGNIFICANCE_NOISE && fabs(time_change(own)) >= SAME_TIME &&
        !is_of_the_clock(own))
        describe_bands(comparer, run, &text);
    describe_clock(comparer, run, &text);
    describe_setting(comparer, run, &text);
    if (text.length) {
        text.data[text.length - 1] = '\0';
        sheet_add_text(sheet, BLOCK_TEXT, arena_adopt(comparer->arena, text.data));
    }
}

static size_t fastest_other_run(const struct comparer *comparer)
{
    size_t fastest = 1;
    for (size_t run = 2; run < comparer->run_count; run++) {
        const double best = comparison_standing(comparer->comparison, FOCUS, fastest)->speedup;
        if (isnan(best) || comparison_standing(comparer->comparison, FOCUS, run)->speedup > best)
            fastest = run;
    }
    return fastest;
}

/* Without speeds, the first of the template's figures leads. */
static void add_first_figure(const struct comparer *comparer, struct sheet *sheet)
{
    const struct metric_list *headline = &plan_of_run(comparer, 0, SHEET_COMPARISON)->headline;
    const size_t last = comparer->run_count - 1;
    for (size_t i = 0; i < headline->count; i++) {
        const struct metric *metric = &comparer->composers[0].model->metrics[headline->metrics[i]];
        const struct change change = changes_find(comparer->comparison, FOCUS, last, metric->name);
        if (isnan(change.percent) || (change_range(&change) > 0 && !change_is_sure(&change)))
            continue;
        const char *unit = *spoken_unit(metric->unit)
                               ? arena_format(comparer->arena, "%s in", metric->unit)
                               : "in";
        sheet_add_format(
            comparer->arena, sheet, BLOCK_LEAD,
            "%s: %s is %s %s, against %s %s, a change of %+.1f%%.",
            describe_region(comparer, FOCUS), metric->title,
            amount_text(comparer, value_cell(comparer, FOCUS, last, metric->name), unit),
            short_label(comparer, last),
            amount_text(comparer, value_cell(comparer, FOCUS, 0, metric->name), unit),
            short_label(comparer, 0), change.percent);
        return;
    }
}

void add_comparison_lead(const struct comparer *comparer, struct sheet *sheet)
{
    if (comparer->comparison->kind == COMPARISON_SIDE_BY_SIDE)
        sheet_add_format(comparer->arena, sheet, BLOCK_LEAD,
                         "%zu runs are shown side by side. --run N gives the Nth in full, and "
                         "--compare makes the first a baseline.",
                         comparer->run_count);
    else if (!focus_is_shared(comparer))
        sheet_add_text(sheet, BLOCK_LEAD,
                       "No other run has a region of the baseline's, so there is nothing to "
                       "compare. Regions are matched by name.");
    else if (comparer->comparison->kind == COMPARISON_OF_FIGURES)
        add_first_figure(comparer, sheet);
    else if (comparer->run_count > FEW_RUNS)
        add_answer(comparer, sheet, fastest_other_run(comparer));
    else
        for (size_t run = 1; run < comparer->run_count; run++)
            add_answer(comparer, sheet, run);
}
