#include "pa-report/analyse/compare/changes.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"

/* "Memory wait" says more than "Load wait" once it holds this part of the latter's change. */
static const double TELLING_PART = 0.75;
/* A band is named if it holds this part of the difference, and of the time. */
static const double LEAST_OF_DIFFERENCE = 0.03;
static const double LEAST_OF_TIME = 0.002;
static const double LEAST_OF_UNEXPLAINED = 0.25;

struct reading changes_read(const struct comparison *comparison, uint32_t region, size_t run,
                            const char *metric)
{
    const struct analysis *analysis = comparison->runs[run].analysis;
    const uint32_t row = comparison_standing(comparison, region, run)->row;
    struct reading reading = {.index = model_find_metric(analysis->model, metric), .number = NAN};
    if (reading.index == NO_INDEX || analysis->model->metrics[reading.index].internal)
        return reading;
    reading.metric = &analysis->model->metrics[reading.index];
    if (row != NO_INDEX)
        reading.number = analysis_value(analysis, reading.index, row);
    if (!isnan(reading.number)) {
        const struct values *values = analysis_metric(analysis, reading.index);
        reading.basis = (enum basis)values->states[row];
        reading.range = values_range(values, row);
    }
    return reading;
}

double change_range(const struct change *change)
{
    return hypot(change->before.range, change->after.range);
}

bool change_is_sure(const struct change *change)
{
    return fabs(change->difference) > change_range(change);
}

/* Whether run `own` tells apart from a rest node something that run `other` leaves in it. */
static bool splits_further(const struct comparison *comparison, uint32_t region, size_t own,
                           size_t other, const struct metric *rest)
{
    const struct model *model = comparison->runs[own].analysis->model;
    for (size_t i = 0; i < model->metric_count; i++) {
        const struct metric *sibling = &model->metrics[i];
        if (sibling->tree == rest->tree && sibling->parent == rest->parent &&
            changes_read(comparison, region, own, sibling->name).number > 0 &&
            isnan(changes_read(comparison, region, other, sibling->name).number))
            return true;
    }
    return false;
}

static const struct metric *node_of(const struct comparison *comparison, size_t run,
                                    const struct metric *metric)
{
    const struct model *model = comparison->runs[run].analysis->model;
    return metric->share_of == NO_INDEX ? metric : &model->metrics[metric->share_of];
}

static bool means_the_same(const struct comparison *comparison, uint32_t region, size_t run,
                           const struct change *change)
{
    const struct metric *before = change->before.metric;
    const struct metric *after = change->after.metric;
    if (!before || !after || before->classes || after->classes ||
        !same_text(before->unit, after->unit))
        return false;
    before = node_of(comparison, 0, before);
    after = node_of(comparison, run, after);
    return !(before->is_rest && splits_further(comparison, region, 0, run, before)) &&
           !(after->is_rest && splits_further(comparison, region, run, 0, after));
}

struct change changes_find(const struct comparison *comparison, uint32_t region, size_t run,
                           const char *metric)
{
    struct change change = {changes_read(comparison, region, 0, metric),
                            changes_read(comparison, region, run, metric), NAN, NAN, BASIS_EXACT};
    if (!means_the_same(comparison, region, run, &change))
        return change;
    change.difference = change.after.number - change.before.number;
    if (change.before.number != 0)
        change.percent = 100 * change.difference / fabs(change.before.number);
    change.basis = (enum basis)weaker(change.before.basis, change.after.basis);
    return change;
}

/* Another CPU divides its top bands by other rules, so those are as deep as two models compare. */
static struct change most_telling(const struct comparison *comparison, uint32_t region, size_t run,
                                  struct change band)
{
    const struct model *model = comparison->runs[0].analysis->model;
    if (!same_text(model->name, comparison->runs[run].analysis->model->name))
        return band;
    for (size_t i = 0; i < model->metric_count; i++) {
        if (model->metrics[i].parent != band.before.index || model->metrics[i].is_rest)
            continue;
        const struct change child = changes_find(comparison, region, run, model->metrics[i].name);
        const double part = child.difference / band.difference;
        if (part >= TELLING_PART && part <= 1 / TELLING_PART)
            return most_telling(comparison, region, run, child);
    }
    return band;
}

static void insert_band(struct explanation *explanation, struct change band)
{
    const double direction = explanation->difference < 0 ? -1 : 1;
    APPEND(explanation->bands, explanation->count);
    size_t place = explanation->count - 1;
    for (; place &&
           direction * explanation->bands[place - 1].difference < direction * band.difference;
         place--)
        explanation->bands[place] = explanation->bands[place - 1];
    explanation->bands[place] = band;
}

struct explanation changes_explain(const struct comparison *comparison, uint32_t region, size_t run)
{
    const struct model *model = comparison->runs[0].analysis->model;
    const double time = comparison_standing(comparison, region, 0)->time;
    const double difference = comparison_standing(comparison, region, run)->time - time;
    const double least = fmax(LEAST_OF_DIFFERENCE * fabs(difference), LEAST_OF_TIME * time);
    struct explanation explanation = {.difference = difference, .unexplained = difference};
    for (size_t i = 0; i < model->metric_count; i++) {
        const struct metric *band = &model->metrics[i];
        if (band->tree == NO_INDEX || band->parent != NO_INDEX || band->is_rest ||
            model->trees[band->tree].total != model->roles.time)
            continue;
        const struct change change = changes_find(comparison, region, run, band->name);
        if (isnan(change.difference))
            continue;
        explanation.unexplained -= change.difference;
        if (fabs(change.difference) >= least && change_is_sure(&change))
            insert_band(&explanation, most_telling(comparison, region, run, change));
    }
    if (fabs(explanation.unexplained) < least)
        explanation.unexplained = 0;
    return explanation;
}

bool explanation_is_telling(const struct explanation *explanation)
{
    double named = 0;
    for (size_t i = 0; i < explanation->count; i++)
        named += fabs(explanation->bands[i].difference);
    return named > LEAST_OF_UNEXPLAINED * fabs(explanation->unexplained);
}
