#include "pa-report/analyse/compare/gate.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/analyse/judge/absence.h"

void gate_add_line(struct gate *gate, enum gate_outcome outcome, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_adopt(&gate->arena, format_text_list(format, arguments));
    va_end(arguments);
    /* What the baseline lacks would be said again for each run. */
    if (names_add(&gate->said, text) == gate->line_count)
        *APPEND(gate->lines, gate->line_count) = (struct gate_line){outcome, text};
    gate->outcome = outcome > gate->outcome ? outcome : gate->outcome;
}

const char *gate_amount(struct gate *gate, const struct metric *metric, double number)
{
    const char *unit = spoken_unit(metric->unit);
    return arena_format(&gate->arena, fabs(number) >= 1000 ? "%.0f%s%s" : "%.4g%s%s", number,
                        *unit && !same_text(unit, "%") ? " " : "", unit);
}

void gate_free(struct gate *gate)
{
    free(gate->lines);
    names_free(&gate->said);
    arena_free(&gate->arena);
}

struct inspection {
    struct gate *gate;
    const struct compared_run *run;
    const bool *by_group;
    const char *prefix; /* names the run, if there are several */
};

/* How far a rule got on the best of some rows. */
enum reach { REACH_NO_ROW, REACH_NO_VALUE, REACH_VALUE, REACH_VERDICT };

static enum reach reach_on_row(const struct rule *rule, const struct values *values, size_t row)
{
    if (!is_present(values->states[row]))
        return REACH_NO_VALUE;
    return rule->verdicts[row] < VERDICT_IN_DOUBT ? REACH_VALUE : REACH_VERDICT;
}

/* One line for the rule and region, on its worst row. */
static enum reach check_region(const struct inspection *inspection, const struct rule *rule,
                               uint32_t region)
{
    const struct analysis *analysis = inspection->run->analysis;
    const struct joined *joined = &analysis->joined;
    const struct values *values = analysis_metric(analysis, rule->metric);
    const double sign = rule->direction == BREACH_ABOVE ? 1 : -1;
    size_t worst = SIZE_MAX;
    bool is_in_doubt = false;
    enum reach reach = REACH_NO_ROW;
    for (size_t row = analysis->job_rows[region]; row < analysis_region_end(analysis, region);
         row++) {
        if (!inspection->run->selected[row] ||
            (joined->rows[row].kind == ROW_GROUP && !inspection->by_group[rule->metric]))
            continue;
        const enum reach own = reach_on_row(rule, values, row);
        reach = own > reach ? own : reach;
        is_in_doubt |= rule->verdicts[row] == VERDICT_IN_DOUBT;
        if (rule->verdicts[row] == VERDICT_BREACH &&
            (worst == SIZE_MAX || sign * values->numbers[row] >= sign * values->numbers[worst]))
            worst = row;
    }
    struct gate *gate = inspection->gate;
    const struct metric *metric = &analysis->model->metrics[rule->metric];
    if (reach == REACH_VERDICT && !gate_check_work(gate, analysis, rule->metric, region))
        return reach;
    gate->judged += reach == REACH_VERDICT;
    if (worst != SIZE_MAX)
        gate_add_line(
            gate, GATE_BREACH, "breach: %sregion '%s': %s is %s on %s, %s the limit of %s",
            inspection->prefix, joined->regions.items[region], metric->name,
            gate_amount(gate, metric, values->numbers[worst]),
            (char *)arena_adopt(&gate->arena, row_description(joined, analysis->model, worst)),
            sign > 0 ? "above" : "below", gate_amount(gate, metric, rule->limit));
    else if (is_in_doubt)
        gate_add_line(gate, GATE_REMARK,
                      "in doubt: %sregion '%s': the limit of %s lies within the error range of %s",
                      inspection->prefix, joined->regions.items[region],
                      gate_amount(gate, metric, rule->limit), metric->name);
    return reach;
}

/* Returns whether any row has a value. */
static bool check_rule(const struct inspection *inspection, const struct rule *rule)
{
    const struct analysis *analysis = inspection->run->analysis;
    size_t regions[REACH_VERDICT + 1] = {0};
    for (uint32_t i = 0; i < analysis->joined.regions.count; i++)
        regions[check_region(inspection, rule, analysis->regions_by_time[i])]++;
    const bool has_value = regions[REACH_VALUE] || regions[REACH_VERDICT];
    const size_t unjudged = regions[REACH_NO_VALUE] + regions[REACH_VALUE];
    if (rule->is_users && has_value && unjudged)
        gate_add_line(inspection->gate, GATE_REMARK,
                      "not checked: %s%s in %zu of %zu regions, where it has no value or its "
                      "rule's condition does not hold",
                      inspection->prefix, analysis->model->metrics[rule->metric].name, unjudged,
                      unjudged + regions[REACH_VERDICT]);
    return has_value;
}

/* A collection that was stopped lacks the passes that might have shown a breach. */
static void check_passes_are_there(const struct inspection *inspection)
{
    const struct analysis *analysis = inspection->run->analysis;
    if (analysis->run->planned_passes > analysis->run->stored_passes.count)
        gate_add_line(inspection->gate, GATE_VOID,
                      "cannot check: %s is partial: it has %" PRIu32 " of its %" PRIu64
                      " passes; pa-collect --resume runs the others",
                      analysis->run->label, analysis->run->stored_passes.count,
                      analysis->run->planned_passes);
}

/* The built-in limits cover more than any one input counts. A user's own limit is a demand. */
void gate_check_thresholds(struct gate *gate, const struct compared_run *run, const bool *by_group,
                           bool names_run)
{
    const struct analysis *analysis = run->analysis;
    const struct inspection inspection = {
        gate, run, by_group,
        names_run ? arena_format(&gate->arena, "%s: ", analysis->run->label) : ""};
    if (gate_check_whole(gate, analysis))
        check_passes_are_there(&inspection);
    AUTO(text_free) struct text unjudged = {0};
    const size_t judged_before = gate->judged;
    bool any_value = false;
    for (size_t i = 0; i < analysis->thresholds.rule_count; i++) {
        const struct rule *rule = &analysis->thresholds.rules[i];
        const char *name = analysis->model->metrics[rule->metric].name;
        if (check_rule(&inspection, rule)) {
            any_value = true;
        } else if (rule->is_users) {
            AUTO_FREE char *reason = absence_reason(analysis, rule->metric);
            gate_add_line(gate, GATE_FAULT, "cannot check: %s%s has a limit but no value. %s",
                          inspection.prefix, name,
                          reason ? reason : "The selected rows have none.");
        } else {
            text_add_item(&unjudged, ", ", name);
        }
    }
    if (!any_value)
        gate_add_line(gate, GATE_FAULT,
                      "cannot check: %sno metric that has a limit has a value; count more "
                      "events, or give --thresholds",
                      inspection.prefix);
    else if (gate->judged == judged_before &&
             !absence_has_values(analysis, analysis->model->roles.time))
        gate_add_line(
            gate, GATE_FAULT,
            "cannot check: %sthe input has no elapsed time, without which no limit applies; "
            "give it one, or give --thresholds with other conditions",
            inspection.prefix);
    else if (gate->judged == judged_before && gate->outcome != GATE_VOID)
        gate_add_line(gate, GATE_FAULT,
                      "cannot check: %sno limit applies to any selected region, as when the run "
                      "is very short; measure a longer one, or give --thresholds",
                      inspection.prefix);
    else if (unjudged.length)
        gate_add_line(gate, GATE_REMARK, "not checked, for want of a value: %s%s",
                      inspection.prefix, unjudged.data);
}
