#include "pa-collect/selftest/gauge.h"

#include <math.h>
#include <stdlib.h>

#include "core/model/formula.h"
#include "core/util/memory.h"
#include "core/util/text.h"

/* Interruptions only add, so the least of a few runs is the truest. */
enum { ATTEMPTS = 3 };

/* With no kernel, what the readings themselves add. */
static double count_once(const struct counter_group *group, size_t member,
                         const struct kernels *kernels, const struct kernel *kernel)
{
    struct counter_reading before;
    struct counter_reading after;
    if (kernel)
        kernel_prepare(kernels, kernel);
    if (!counter_group_read(group, before.counts, &before.times))
        return NAN;
    if (kernel)
        kernel_run(kernels, kernel);
    if (!counter_group_read(group, after.counts, &after.times) ||
        after.times.running_ns < after.times.enabled_ns)
        return NAN;
    return (double)(after.counts[member] - before.counts[member]);
}

/* NaN if the group does not run. */
static double count_member(const struct counter_list *group, size_t member,
                           const struct kernels *kernels, const struct kernel *kernel)
{
    struct counter_group *opened = counter_group_open(group, 0);
    double least = NAN;
    double overhead = NAN;
    for (int i = 0; opened && i < ATTEMPTS; i++) {
        least = fmin(least, count_once(opened, member, kernels, kernel));
        overhead = fmin(overhead, count_once(opened, member, kernels, NULL));
    }
    counter_group_close(opened);
    return least < overhead ? 0 : least - overhead;
}

void gauge_begin(struct gauge *gauge, const struct kernel *kernel)
{
    const size_t count = gauge->survey->model->event_count;
    gauge->kernel = kernel;
    gauge->counts = reallocate(gauge->counts, count, sizeof *gauge->counts);
    for (size_t i = 0; i < count; i++)
        gauge->counts[i] = -1;
}

static double count_event(const struct gauge *gauge, uint32_t index)
{
    const struct survey *survey = gauge->survey;
    const struct event *event = &survey->model->events[index];
    const bool takes_counter = event->type != EVENT_SYSTEM;
    /* A core group's event would hold the other cores' work too. */
    if (!survey->available[index] || event->scope != SCOPE_THREAD ||
        (!takes_counter && !event->core_type))
        return NAN;
    struct counter_list group = survey_group(survey, &index, takes_counter);
    survey_add_views(survey, &group);
    for (size_t member = 0; member < group.count; member++)
        if (same_text(group.items[member].name, event->name))
            return count_member(&group, member, gauge->kernels, gauge->kernel);
    return NAN;
}

static double evaluate(const struct gauge *gauge, const struct formula *formula,
                       struct gauged *result);

static double evaluate_leaf(const struct gauge *gauge, const struct formula *formula,
                            struct gauged *result)
{
    const struct model *model = gauge->survey->model;
    const uint32_t index = formula->index;
    switch (formula->kind) {
    case FORMULA_EVENT:
        if (gauge->counts[index] < 0)
            gauge->counts[index] = count_event(gauge, index);
        event_list_add(&result->events, index);
        return gauge->counts[index];
    case FORMULA_METRIC:
        return evaluate(gauge, model->metrics[index].formula, result);
    case FORMULA_PARAMETER:
        return model->parameters[index].has_value ? model->parameters[index].value : NAN;
    case FORMULA_SIZE:
        return index == SIZE_THREADS || index == SIZE_GROUPS || index == SIZE_PROCESSES;
    default:
        return formula->number;
    }
}

/* A first choice that gives nothing leaves no trace. */
static double evaluate_either(const struct gauge *gauge, const struct formula *formula,
                              struct gauged *result)
{
    const struct gauged before = *result;
    const double first = evaluate(gauge, formula->operands[0], result);
    if (!isnan(first))
        return first;
    result->events.count = before.events.count;
    result->is_estimate = before.is_estimate;
    return evaluate(gauge, formula->operands[1], result);
}

/* As pa-report would for the one thread of a job. */
static double evaluate(const struct gauge *gauge, const struct formula *formula,
                       struct gauged *result)
{
    if (!formula || formula->kind == FORMULA_OF_WHOLE)
        return NAN;
    if (formula->operand_count == 0)
        return evaluate_leaf(gauge, formula, result);
    if (formula->kind == FORMULA_EITHER)
        return evaluate_either(gauge, formula, result);
    const double first = evaluate(gauge, formula->operands[0], result);
    result->is_estimate |= formula->kind == FORMULA_ESTIMATE;
    if (isnan(first) || formula->operand_count == 1 || formula->kind == FORMULA_BESIDE)
        return first;
    if (formula->kind == FORMULA_IF || formula->kind == FORMULA_REQUIRE)
        return evaluate(gauge, formula->operands[first != 0 ? 1 : 2], result);
    const double second = evaluate(gauge, formula->operands[1], result);
    const double value = formula_apply(formula->kind, first, second);
    return isnan(second) || !isfinite(value) ? NAN : value;
}

struct gauged gauge_metric(const struct gauge *gauge, uint32_t metric)
{
    struct gauged result = {0};
    result.value = evaluate(gauge, gauge->survey->model->metrics[metric].formula, &result);
    return result;
}
