/* A family with no `other` node is scaled to its parent, which hides a formula that leaves a part
 * out. So its formulas must add up to the parent's for any counts, and are tried on arbitrary ones.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/model/formula.h"
#include "pa-report/lint/lint.h"

static const double TOLERANCE = 1e-9;

struct trial {
    const struct model *model;
    double *values; /* for each metric; NAN where it has none */
    bool *is_known;
};

static double value_of_metric(const struct trial *trial, uint32_t index);

/* No two events have the same count. Samples and exact counts stand in for counters, so they are
 * left out. */
static double count_of(const struct event *event)
{
    const uint64_t hash = hash_bytes(HASH_START, event->name, strlen(event->name));
    return event->pass == PASS_COUNTING ? 1e9 + (double)(hash % 1000000007) : NAN;
}

static double value_of_leaf(const struct trial *trial, const struct formula *formula)
{
    const struct model *model = trial->model;
    switch (formula->kind) {
    case FORMULA_EVENT:
        return count_of(&model->events[formula->index]);
    case FORMULA_METRIC:
        return value_of_metric(trial, formula->index);
    case FORMULA_PARAMETER:
        return model->parameters[formula->index].has_value ? model->parameters[formula->index].value
                                                           : NAN;
    default:
        return formula->kind == FORMULA_NUMBER ? formula->number : 1;
    }
}

static bool is_zero(const struct formula *formula)
{
    return formula->kind == FORMULA_NUMBER && formula->number == 0;
}

/* Arbitrary counts break the conditions and the clamps at 0 that real ones meet, so those are
 * passed over. */
static double value_of(const struct trial *trial, const struct formula *formula)
{
    if (!formula->operand_count)
        return value_of_leaf(trial, formula);
    if (formula->kind == FORMULA_REQUIRE ||
        (formula->kind == FORMULA_MAX && is_zero(formula->operands[0])))
        return value_of(trial, formula->operands[1]);
    const double first = value_of(trial, formula->operands[0]);
    if (formula->operand_count == 1 || formula->kind == FORMULA_BESIDE)
        return first;
    if (formula->kind == FORMULA_EITHER)
        return isnan(first) ? value_of(trial, formula->operands[1]) : first;
    if (formula->kind == FORMULA_IF)
        return isnan(first) ? NAN : value_of(trial, formula->operands[first != 0 ? 1 : 2]);
    const double second = value_of(trial, formula->operands[1]);
    if (formula->kind == FORMULA_MIN) /* less than both, so that no difference from one is 0 */
        return first * second / (first + second);
    return isnan(first) || isnan(second) ? NAN : formula_apply(formula->kind, first, second);
}

/* NAN if no child has a value, or one of them takes the rest. */
static double sum_of_children(const struct trial *trial, uint32_t parent)
{
    double sum = NAN;
    for (uint32_t i = 0; i < trial->model->metric_count; i++) {
        const struct metric *child = &trial->model->metrics[i];
        if (child->tree == NO_INDEX || child->parent != parent)
            continue;
        if (child->is_rest && trial->model->metrics[parent].formula)
            return NAN;
        const double value = value_of_metric(trial, i);
        if (!isnan(value))
            sum = isnan(sum) ? value : sum + value;
    }
    return sum;
}

static double value_of_metric(const struct trial *trial, uint32_t index)
{
    const struct formula *formula = trial->model->metrics[index].formula;
    if (!trial->is_known[index])
        trial->values[index] = formula ? value_of(trial, formula) : sum_of_children(trial, index);
    trial->is_known[index] = true;
    return trial->values[index];
}

void lint_closure(struct lint *lint)
{
    const struct model *model = lint->model;
    const struct trial trial = {model, allocate(model->metric_count, sizeof *trial.values),
                                allocate(model->metric_count, sizeof *trial.is_known)};
    for (uint32_t i = 0; i < model->metric_count; i++) {
        if (model->metrics[i].tree == NO_INDEX || !model->metrics[i].formula)
            continue;
        const double whole = value_of_metric(&trial, i);
        if (fabs(sum_of_children(&trial, i) - whole) > TOLERANCE * fabs(whole))
            lint_fault(lint, model->metrics[i].name,
                       "its children's formulas do not add up to its own; mend them, or add "
                       "'%s.other' under 'metrics'",
                       model->metrics[i].name);
    }
    free(trial.values);
    free(trial.is_known);
}
