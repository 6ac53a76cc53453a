#include "pa-report/analyse/judge/absence.h"

#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/analyse/evaluate/rotation.h"
#include "pa-report/analyse/judge/rerun_advice.h"

bool absence_has_values(const struct analysis *analysis, uint32_t metric)
{
    return evaluation_summary(analysis->evaluation, metric)->has_values;
}

/* The events that the metric would need if every hardware event could be counted, and that were
 * not. NULL if even that would not give it. */
static bool *lacking_events(const struct analysis *analysis, uint32_t metric)
{
    const struct model *model = analysis->model;
    const bool *counted = evaluation_counted_events(analysis->evaluation);
    AUTO_FREE bool *available = allocate(model->event_count, sizeof *available);
    bool *lacking = allocate(model->event_count, sizeof *lacking);
    for (size_t i = 0; i < model->event_count; i++)
        available[i] = counted[i] || model->events[i].type != EVENT_SYSTEM;
    const bool possible = model_metric_events(model, metric, available, lacking);
    for (size_t i = 0; i < model->event_count; i++)
        lacking[i] = lacking[i] && !counted[i];
    if (possible)
        return lacking;
    free(lacking);
    return NULL;
}

/* Clears the pass's events in `lacking`, and tells whether there were any. */
static bool supply(const struct event_set *pass, bool *lacking)
{
    bool any = false;
    for (size_t i = 0; i < pass->event_count; i++) {
        any = any || lacking[pass->events[i]];
        lacking[pass->events[i]] = false;
    }
    return any;
}

static char *describe_lacking(const struct analysis *analysis, bool *lacking)
{
    AUTO(text_free) struct text passes = {0};
    AUTO(text_free) struct text events = {0};
    for (size_t i = 0; i < analysis->joined.missing_pass_count; i++)
        if (supply(&analysis->joined.missing_passes[i], lacking))
            text_add_item(&passes, " and ", analysis->joined.missing_passes[i].name);
    for (size_t i = 0; i < analysis->model->event_count; i++) {
        if (lacking[i])
            text_add_item(&events, ", ", analysis->model->events[i].name);
        if (lacking[i] && analysis->unsupported_events[i])
            text_add(&events, " (not supported)");
    }
    char *reason = NULL;
    if (events.length)
        reason = format_text("Needs events that were not counted: %s.", events.data);
    else if (passes.length)
        reason = format_text("Needs the missing pass %s.", passes.data);
    return reason;
}

/* The first thing in a formula that no counter could supply. */
static char *describe_impossible(const struct analysis *analysis, const struct formula *formula)
{
    const struct model *model = analysis->model;
    if (formula->kind == FORMULA_PARAMETER && !model->parameters[formula->index].has_value)
        return format_text("Needs --set %s=VALUE.", formula->name);
    if (formula->kind == FORMULA_EVENT && model->events[formula->index].type == EVENT_SYSTEM &&
        !evaluation_counted_events(analysis->evaluation)[formula->index])
        return copy_text(model->events[formula->index].missing
                             ? model->events[formula->index].missing
                             : "The input does not record it.");
    if (formula->kind == FORMULA_METRIC)
        return absence_has_values(analysis, formula->index) ||
                       evaluation_summary(analysis->evaluation, formula->index)
                           ->seen[ABSENT_TOO_UNCERTAIN]
                   ? NULL
                   : absence_reason(analysis, formula->index);
    char *reason = NULL;
    for (size_t i = 0; !reason && i < formula->operand_count; i++)
        reason = describe_impossible(analysis, formula->operands[i]);
    return reason;
}

static char *describe_exact_rerun(const struct analysis *analysis)
{
    if (!rerun_can_add_exact_pass(analysis))
        return NULL;
    AUTO_FREE char *command = rerun_exact_command(&analysis->joined);
    const char *no_bursts = analysis->run->no_bursts;
    return format_text("%s%s%sNeeds the exact pass, which runs the program again: %s",
                       no_bursts ? "No bursts ran: " : "", no_bursts ? no_bursts : "",
                       no_bursts ? ". " : "", command);
}

/* An event that the metric needs of the pass and lacks; by choice one that says why. */
static const struct event *find_lacking_event(const struct analysis *analysis, uint32_t metric,
                                              enum pass_kind kind)
{
    const struct model *model = analysis->model;
    const bool *counted = evaluation_counted_events(analysis->evaluation);
    if (model_metric_events(model, metric, counted, NULL))
        return NULL;
    AUTO_FREE bool *available = allocate(model->event_count, sizeof *available);
    AUTO_FREE bool *needed = allocate(model->event_count, sizeof *needed);
    for (size_t i = 0; i < model->event_count; i++)
        available[i] = counted[i] || model->events[i].pass == kind;
    const struct event *lacking = NULL;
    if (model_metric_events(model, metric, available, needed))
        for (size_t i = 0; i < model->event_count; i++)
            if (needed[i] && !counted[i] && (!lacking || model->events[i].missing))
                lacking = &model->events[i];
    return lacking;
}

static bool has_pass(const struct joined *joined, enum pass_kind kind)
{
    for (size_t i = 0; i < joined->pass_count; i++)
        if (joined->passes[i].kind == kind)
            return true;
    return false;
}

/* The reason, if a pass of this kind would give the metric; else NULL. */
static char *describe_lacking_pass(const struct analysis *analysis, uint32_t metric,
                                   enum pass_kind kind)
{
    static const char *const remedies[] = {[PASS_SAMPLING] = "run pa-collect without --no-sampling",
                                           [PASS_EXACT] = "run pa-collect with --exact always"};
    const struct event *lacking = find_lacking_event(analysis, metric, kind);
    if (!lacking || !recording_is_own(analysis->joined.passes[0].recordings[0]))
        return NULL;
    if (kind == PASS_SAMPLING && analysis->run->no_bands)
        return format_text("The samples have no bands: %s.", analysis->run->no_bands);
    if (analysis->run->skipped[kind])
        return format_text("The %s pass gave nothing: %s.", pass_kind_names[kind],
                           analysis->run->skipped[kind]);
    /* Such an event takes more than the pass, and no pass gives it without a decoder. */
    if (kind == PASS_EXACT && lacking->missing && !analysis->run->no_bands)
        return copy_text(lacking->missing);
    if (has_pass(&analysis->joined, kind))
        return format_text("The %s pass did not count it%s.", pass_kind_names[kind],
                           lacking->basis == BASIS_SIMULATED
                               ? "; pa-collect -l detail --exact always simulates the whole run"
                               : "");
    if (kind == PASS_EXACT && is_one_run(&analysis->joined))
        return describe_exact_rerun(analysis);
    return format_text("Needs the %s pass: %s.", pass_kind_names[kind], remedies[kind]);
}

static char *describe_uncounted(const struct analysis *analysis, uint32_t index)
{
    const struct model *model = analysis->model;
    const struct metric *metric = &model->metrics[index];
    for (enum pass_kind kind = PASS_SAMPLING; kind <= PASS_EXACT; kind++) {
        char *lacking_pass = describe_lacking_pass(analysis, index, kind);
        if (lacking_pass)
            return lacking_pass;
    }
    bool *lacking = lacking_events(analysis, index);
    if (analysis->run->no_counters && (lacking || !metric->formula)) {
        free(lacking);
        return format_text("Needs a counter, and none was read: %s.", analysis->run->no_counters);
    }
    char *reason = lacking           ? describe_lacking(analysis, lacking)
                   : metric->formula ? describe_impossible(analysis, metric->formula)
                                     : NULL;
    const bool possible = lacking != NULL;
    free(lacking);
    if (reason)
        return reason;
    if (metric->parent != NO_INDEX && !absence_has_values(analysis, metric->parent))
        return absence_reason(analysis, metric->parent);
    if (possible)
        return copy_text(metric->formula ? "Its events were not counted together in one pass."
                                         : "The rest of its tree was not counted.");
    return format_text("The model '%s' has no event for it.", model->name);
}

static char *describe_too_short(const struct joined *joined)
{
    AUTO_FREE char *command = rerun_command(joined);
    return format_text("The counters ran too briefly: a thread needs about %.2g s of CPU "
                       "time for all groups to take turns. This measures it: %s",
                       rotation_shortest_seconds(joined), command);
}

/* What some event of the metric takes beyond a plain exact pass; else NULL. */
static const char *find_further_need(const struct analysis *analysis, uint32_t metric)
{
    const struct model *model = analysis->model;
    AUTO_FREE bool *used = allocate(model->event_count, sizeof *used);
    const char *need = NULL;
    model_metric_events(model, metric, evaluation_counted_events(analysis->evaluation), used);
    for (size_t i = 0; i < model->event_count; i++)
        if (used[i] && model->events[i].pass == PASS_EXACT && model->events[i].missing)
            need = model->events[i].missing;
    return need;
}

static char *describe_wide_range(const struct analysis *analysis, uint32_t metric)
{
    const char *need = find_further_need(analysis, metric);
    AUTO_FREE char *command = rerun_can_add_exact_pass(analysis)
                                  ? rerun_exact_command(&analysis->joined)
                                  : copy_text("pa-collect --exact always");
    char *reason =
        format_text("Its error range is too wide to act on; a longer run narrows it. %s%s",
                    need ? need : "This counts it: ", need ? "" : command);
    return reason;
}

char *absence_reason(const struct analysis *analysis, uint32_t index)
{
    const struct metric *metric = &analysis->model->metrics[index];
    if (metric->share_of != NO_INDEX && !absence_has_values(analysis, metric->share_of))
        return absence_reason(analysis, metric->share_of);
    if (!metric->formula && metric->missing && !absence_has_values(analysis, index))
        return copy_text(metric->missing);
    const bool *seen = evaluation_summary(analysis->evaluation, index)->seen;
    if (seen[ABSENT_TOO_UNCERTAIN])
        return describe_wide_range(analysis, index);
    if (seen[ABSENT_TOO_SHORT])
        return describe_too_short(&analysis->joined);
    if (seen[ABSENT_CONDITION])
        return copy_text(metric->missing ? metric->missing
                                         : "Its formula's condition does not hold.");
    if (seen[ABSENT_DIVISION_BY_ZERO])
        return copy_text("Its divisor is zero: there was nothing to take a rate or share of.");
    if (!absence_has_values(analysis, index))
        return describe_uncounted(analysis, index);
    if (seen[ABSENT_NOT_IN_PASS])
        return copy_text("A thread or process is missing from the pass that counts it.");
    return seen[ABSENT_NOT_COUNTED] ? copy_text("It was not counted on every thread.") : NULL;
}

char *absence_pass_would_add(const struct analysis *analysis, const struct event_set *pass,
                             size_t most)
{
    const struct model *model = analysis->model;
    const bool *counted = evaluation_counted_events(analysis->evaluation);
    struct brief_list titles = BRIEF_LIST("; ", most);
    for (uint32_t i = 0; i < model->metric_count; i++) {
        const struct metric *metric = &model->metrics[i];
        if (metric->internal || !metric->formula || model_metric_events(model, i, counted, NULL))
            continue;
        AUTO_FREE bool *lacking = lacking_events(analysis, i);
        if (lacking && supply(pass, lacking))
            brief_list_add(&titles, "%s", metric->title);
    }
    return titles.count ? brief_list_take(&titles)
                        : copy_text("no metric, only another measurement");
}
