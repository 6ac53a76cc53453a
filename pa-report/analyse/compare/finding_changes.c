#include "pa-report/analyse/compare/finding_changes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/analyse/compare/changes.h"
#include "pa-report/analyse/compare/code_changes.h"

/* With this part of its cost in the other run, a finding has only crossed its limit. */
static const double COST_BEFORE_IT_CAME = 2.0 / 3;
static const double COST_AFTER_IT_WENT = 0.9;

const char *const finding_fate_names[] = {"gone", "new", "remains", "unknown", NULL};

/* The same in every run. The caller frees it. */
static char *key_of(const struct comparison *comparison, const struct finding *finding)
{
    return format_text("%s %s", finding->rule->id,
                       region_shared_name(&comparison->aliases, finding->region));
}

static bool counted_alike(const struct analysis *a, const struct analysis *b)
{
    return same_text(a->model->name, b->model->name) &&
           a->model->event_count == b->model->event_count &&
           memcmp(evaluation_counted_events(a->evaluation),
                  evaluation_counted_events(b->evaluation),
                  a->model->event_count * sizeof(bool)) == 0;
}

static const struct finding_rule *find_rule(const struct finding_rules *rules, const char *id)
{
    for (size_t i = 0; i < rules->count; i++)
        if (same_text(rules->items[i].id, id))
            return &rules->items[i];
    return NULL;
}

/* The title of the first that a run has no value for, or NULL. */
static const char *lacking_evidence(const struct comparison *comparison, uint32_t region,
                                    size_t run, const struct finding *finding)
{
    for (size_t i = 0; i < finding->evidence_count; i++)
        if (finding->evidence[i].metric != NO_INDEX &&
            isnan(changes_read(comparison, region, run, finding->evidence[i].name).number))
            return finding->evidence[i].title;
    return NULL;
}

/* Whether a run that lacks a finding counted enough to show that it does not have it. If not,
 * `lacking` says why. */
static bool rules_out(const struct comparison *comparison, uint32_t region, size_t run,
                      const struct finding *finding, const char **lacking)
{
    const struct analysis *analysis = comparison->runs[run].analysis;
    const struct finding_rule *rule = find_rule(analysis->thresholds.findings, finding->rule->id);
    *lacking = rule ? "its loop" : "its rule";
    if (!rule || finding->is_of_places)
        return rule && code_map_has_kinds(&analysis->run->code);
    const struct standing *own = comparison_standing(comparison, region, run);
    const struct judged_region judged = {
        .region = own->region, .row = own->row, .spots = compared_spots(comparison, region, run)};
    struct region_figures *figures = region_figures_new(analysis);
    const double when = rule->when ? region_figure(figures, rule->when, &judged).number : 1;
    const double stake = rule->stake ? region_figure(figures, rule->stake, &judged).number : 0;
    region_figures_free(figures);
    *lacking = lacking_evidence(comparison, region, run, finding);
    if (!*lacking && (isnan(stake) || (isnan(when) && !rule->is_fallback)))
        *lacking = "its cost";
    /* A fallback stands in for what was not counted, so more counts alone can end it. */
    if (rule->is_fallback && !isnan(stake)) {
        *lacking = NULL;
        return stake < finding->stake / 2;
    }
    return !*lacking;
}

static double seconds_in_function(const struct hot_spots *spots, const char *function)
{
    double seconds = 0;
    for (size_t i = 0; spots && function && *function && i < spots->lists[SPOT_FUNCTION].count; i++)
        if (same_text(spots->lists[SPOT_FUNCTION].items[i].function, function))
            seconds += spots->lists[SPOT_FUNCTION].items[i].seconds;
    return seconds;
}

/* What a finding's cause costs in a run that lacks the finding, as a part of its stake. Where the
 * rule gives no stake there, its function's time stands in. NAN if that is unknown too. */
static double cost_without(const struct comparison *comparison, uint32_t region, size_t own,
                           size_t other, const struct finding *finding)
{
    const struct analysis *analysis = comparison->runs[other].analysis;
    const struct finding_rule *rule = find_rule(analysis->thresholds.findings, finding->rule->id);
    if (!rule || !rule->stake || finding->is_untimed)
        return NAN;
    const struct standing *standing = comparison_standing(comparison, region, other);
    const struct hot_spots *spots = compared_spots(comparison, region, other);
    const struct judged_region judged = {
        .region = standing->region, .row = standing->row, .spots = spots};
    struct region_figures *figures = region_figures_new(analysis);
    const double stake = region_figure(figures, rule->stake, &judged).number;
    region_figures_free(figures);
    if (!isnan(stake))
        return stake / finding->stake;
    const char *function = finding->callee ? finding->callee : finding->spot.function;
    const double seconds = seconds_in_function(compared_spots(comparison, region, own), function);
    return seconds > 0 ? seconds_in_function(spots, function) / seconds : NAN;
}

struct fates {
    const struct comparison *comparison;
    size_t run;
    struct finding_change *items;
    size_t count;
};

/* Of a finding that only the run `side` has. */
static enum finding_fate fate_alone(const struct fates *fates, uint32_t region, size_t side,
                                    const struct finding *finding, const char **lacking)
{
    const struct comparison *comparison = fates->comparison;
    const size_t other_side = side ? 0 : fates->run;
    if (!counted_alike(comparison->runs[0].analysis, comparison->runs[fates->run].analysis) &&
        !rules_out(comparison, region, other_side, finding, lacking))
        return FATE_UNKNOWN;
    if (cost_without(comparison, region, side, other_side, finding) >=
        (side ? COST_BEFORE_IT_CAME : COST_AFTER_IT_WENT))
        return FATE_REMAINS;
    return side ? FATE_NEW : FATE_GONE;
}

static void add_leaders(struct fates *fates, size_t side)
{
    const struct comparison *comparison = fates->comparison;
    const size_t other_side = side ? 0 : fates->run;
    const struct findings *own = &comparison->findings[side];
    /* Also those that are merged into another, which have not gone. */
    const struct findings *others = &comparison->findings[other_side];
    AUTO(names_free) struct names keys = {0};
    AUTO_FREE size_t *places = allocate(others->count, sizeof *places);
    for (size_t i = others->count; i-- > 0;) {
        AUTO_FREE char *key = key_of(comparison, &others->items[i]);
        places[names_add(&keys, key)] = i;
    }
    for (const struct finding *item = own->items; item < own->items + own->ranked_count; item++) {
        const uint32_t region = names_find(&comparison->regions,
                                           region_shared_name(&comparison->aliases, item->region));
        char *key = key_of(comparison, item);
        const uint32_t found = names_find(&keys, key);
        const struct finding *like = found == NO_INDEX ? NULL : &others->items[places[found]];
        free(key);
        if (region == NO_INDEX || !comparison_shares(comparison, region, fates->run) ||
            (side && like && like->leader == NO_INDEX))
            continue;
        const char *lacking = NULL;
        const enum finding_fate fate =
            like ? FATE_REMAINS : fate_alone(fates, region, side, item, &lacking);
        *APPEND(fates->items, fates->count) =
            (struct finding_change){fate, side ? like : item, side ? item : like, lacking};
    }
}

struct finding_change *finding_changes_find(const struct comparison *comparison, size_t run,
                                            size_t *count)
{
    struct fates fates = {.comparison = comparison, .run = run};
    add_leaders(&fates, 0);
    add_leaders(&fates, run);
    struct finding_change *sorted = allocate(fates.count, sizeof *sorted);
    *count = 0;
    for (enum finding_fate fate = FATE_GONE; fate <= FATE_UNKNOWN; fate++)
        for (size_t i = 0; i < fates.count; i++)
            if (fates.items[i].fate == fate)
                sorted[(*count)++] = fates.items[i];
    free(fates.items);
    return sorted;
}
