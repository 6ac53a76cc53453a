#include "pa-report/analyse/evaluate/vector_errors.h"

#include <math.h>
#include <stdlib.h>

#include "pa-report/analyse/evaluate/across_rows.h"

static double number_at(const struct vector *vector, size_t row)
{
    return vector->values.numbers[vector->row_count ? row : 0];
}

static uint8_t state_at(const struct vector *vector, size_t row)
{
    return vector->values.states[vector->row_count ? row : 0];
}

static double range_at(const struct vector *vector, size_t row)
{
    return deviations_range(vector->deviations, row);
}

/* 0 if it has no deviations. */
static size_t ranged_rows(const struct vector *vector)
{
    return vector && vector->deviations ? vector->deviations->row_count : 0;
}

static size_t rows_of_either(const struct vector *a, const struct vector *b)
{
    return ranged_rows(a) ? ranged_rows(a) : ranged_rows(b);
}

static bool is_of_estimates(const struct vector *vector)
{
    return vector->deviations && vector->deviations->is_of_estimates;
}

/* Frees the slopes, which are `first`'s and then `second`'s. */
static struct deviations *weigh(const struct vector *first, const struct vector *second,
                                float *slopes, size_t row_count)
{
    struct deviations *sum = NULL;
    deviations_add(&sum, first->deviations, slopes, 0);
    deviations_add(&sum, second ? second->deviations : NULL, slopes + row_count, 0);
    free(slopes);
    return sum;
}

/* `difference` is NULL for `and` and `or`. */
static struct deviations *doubts_of(enum formula_kind kind, const struct vector *left,
                                    const struct vector *right, const struct deviations *difference)
{
    const size_t row_count = rows_of_either(left, right);
    struct deviations *doubts = NULL;
    for (size_t row = 0; row < row_count; row++) {
        const double a = number_at(left, row);
        const double b = number_at(right, row);
        const double range = deviations_range(difference, row);
        if (difference ? range > 0 && fabs(a - b) <= range
                       : logic_is_in_doubt(kind, a, range_at(left, row), b, range_at(right, row)))
            deviations_amounts(&doubts, SOURCE_UNRELATED, row_count)[row] = 1;
    }
    if (doubts)
        doubts->is_of_estimates = is_of_estimates(left) || is_of_estimates(right);
    return doubts;
}

struct deviations *errors_of_combining(enum formula_kind kind, const struct vector *left,
                                       const struct vector *right)
{
    const size_t row_count = rows_of_either(left, right);
    if (!row_count)
        return NULL;
    if (kind == FORMULA_AND || kind == FORMULA_OR)
        return doubts_of(kind, left, right, NULL);
    float *slopes = allocate(2 * row_count, sizeof *slopes);
    for (size_t row = 0; row < row_count; row++) {
        const struct slopes own =
            operation_slopes(kind, number_at(left, row), number_at(right, row));
        slopes[row] = (float)own.left;
        slopes[row_count + row] = (float)own.right;
    }
    struct deviations *sum = weigh(left, right, slopes, row_count);
    if (!operation_is_comparison(kind))
        return sum;
    struct deviations *doubts = doubts_of(kind, left, right, sum);
    deviations_drop(sum);
    return doubts;
}

struct deviations *errors_of_either(const struct vector *first, const struct vector *second)
{
    const size_t row_count = rows_of_either(first, second);
    if (!row_count)
        return NULL;
    float *slopes = allocate(2 * row_count, sizeof *slopes);
    for (size_t row = 0; row < row_count; row++)
        slopes[is_present(state_at(first, row)) ? row : row_count + row] = 1;
    return weigh(first, second, slopes, row_count);
}

/* Where the condition is in doubt, the value could as well be the other side's, or none. */
struct deviations *errors_of_choosing(const struct vector *condition, const struct vector *if_true,
                                      const struct vector *if_false)
{
    const size_t row_count =
        ranged_rows(condition) ? ranged_rows(condition) : rows_of_either(if_true, if_false);
    if (!row_count)
        return NULL;
    float *slopes = allocate(2 * row_count, sizeof *slopes);
    for (size_t row = 0; row < row_count; row++)
        slopes[number_at(condition, row) != 0 ? row : row_count + row] = 1;
    struct deviations *sum = weigh(if_true, if_false, slopes, row_count);
    for (size_t row = 0; row < ranged_rows(condition); row++) {
        const double range = range_at(condition, row);
        if (range == 0 || fabs(number_at(condition, row)) > range)
            continue;
        deviations_amounts(&sum, SOURCE_UNRELATED, row_count)[row] +=
            (float)fabs(number_at(if_true, row) - (if_false ? number_at(if_false, row) : 0));
        sum->is_of_estimates |= is_of_estimates(condition);
    }
    return sum;
}

/* With the vector's states. Without `amounts`, its ranges. The caller frees them. */
static struct values as_values(const struct vector *vector, const float *amounts)
{
    const struct values values = values_new(ranged_rows(vector), 0, BASIS_EXACT);
    for (size_t row = 0; row < ranged_rows(vector); row++) {
        values.numbers[row] = amounts ? amounts[row] : range_at(vector, row);
        values.states[row] = state_at(vector, row);
    }
    return values;
}

struct deviations *errors_of_aggregate(const struct joined *joined, const struct vector *vector,
                                       enum aggregate aggregate, enum members who)
{
    struct deviations *result = NULL;
    for (size_t i = 0; vector->deviations && i < vector->deviations->count; i++) {
        const struct deviation *item = &vector->deviations->items[i];
        AUTO(values_free) struct values values = as_values(vector, item->amounts);
        values_aggregate(joined, &values, aggregate, who);
        float *amounts = deviations_amounts(&result, item->source, joined->row_count);
        for (size_t row = 0; row < joined->row_count; row++)
            amounts[row] = (float)values.numbers[row];
        result->is_of_estimates = is_of_estimates(vector);
    }
    return result;
}

/* A row that gets its own value back keeps its own errors. */
struct deviations *errors_across_rows(const struct joined *joined, enum formula_kind kind,
                                      const struct vector *vector, const struct values *result)
{
    if (!vector->deviations)
        return NULL;
    AUTO(values_free) struct values ranges = as_values(vector, NULL);
    across_rows_apply(joined, kind, &ranges);
    float *slopes = allocate(2 * joined->row_count, sizeof *slopes);
    for (size_t row = 0; row < joined->row_count; row++) {
        slopes[row] = result->numbers[row] == number_at(vector, row) ? 1 : 0;
        ranges.numbers[row] *= 1 - slopes[row];
    }
    struct deviations *sum = weigh(vector, NULL, slopes, joined->row_count);
    float *others = deviations_amounts(&sum, SOURCE_UNRELATED, joined->row_count);
    for (size_t row = 0; row < joined->row_count; row++)
        others[row] += (float)ranges.numbers[row];
    return sum;
}

struct closed_tree {
    const struct model *model;
    uint32_t tree;
    struct vector *const *formulas;
    const struct values *closed;
    struct deviations **deviations;
};

static bool is_child(const struct closed_tree *tree, uint32_t node, uint32_t parent)
{
    const struct metric *metric = &tree->model->metrics[node];
    return metric->tree == tree->tree && metric->parent == parent && !metric->is_rest;
}

/* A node that was squeezed, raised or made a mean keeps its relative error. */
static struct deviations *rescale(const struct vector *formula, const struct values *closed)
{
    const size_t row_count = ranged_rows(formula);
    if (!row_count || !closed->states)
        return NULL;
    float *slopes = allocate(2 * row_count, sizeof *slopes);
    for (size_t row = 0; row < row_count; row++) {
        const double before = number_at(formula, row);
        if (is_present(closed->states[row]))
            slopes[row] = before > 0 ? (float)(closed->numbers[row] / before) : 1;
    }
    return weigh(formula, NULL, slopes, row_count);
}

/* Counters give the rest as a difference, with the errors of both sides. Estimates of a whole and
 * its parts come from the same instructions, so their rest is a count like the others: it has its
 * share of the whole's error, and of the variance of the parts. */
static struct deviations *errors_of_rest(const struct closed_tree *tree, uint32_t rest,
                                         uint32_t whole, const struct deviations *parts)
{
    struct deviations *difference = NULL;
    deviations_add(&difference, tree->deviations[whole], NULL, 1);
    deviations_add(&difference, parts, NULL, -1);
    if (!difference || !difference->is_of_estimates || !tree->closed[rest].states ||
        !tree->closed[whole].states)
        return difference;
    const size_t row_count = difference->row_count;
    AUTO_FREE float *shares = allocate(row_count, sizeof *shares);
    for (size_t row = 0; row < row_count; row++)
        if (tree->closed[whole].numbers[row] > 0)
            shares[row] =
                (float)(tree->closed[rest].numbers[row] / tree->closed[whole].numbers[row]);
    struct deviations *own = NULL;
    deviations_add(&own, tree->deviations[whole], shares, 0);
    float *scatter = deviations_amounts(&own, SOURCE_UNRELATED, row_count);
    for (size_t row = 0; row < row_count; row++)
        scatter[row] += sqrtf(shares[row]) * (float)deviations_range(difference, row);
    own->is_of_estimates = true;
    deviations_drop(difference);
    return own;
}

static void close_family(const struct closed_tree *tree, uint32_t parent)
{
    const struct model *model = tree->model;
    const uint32_t whole = parent == NO_INDEX ? model->trees[tree->tree].total : parent;
    struct deviations *children = NULL;
    for (uint32_t i = 0; i < model->metric_count; i++) {
        if (!is_child(tree, i, parent))
            continue;
        tree->deviations[i] = rescale(tree->formulas[i], &tree->closed[i]);
        close_family(tree, i);
        deviations_add(&children, tree->deviations[i], NULL, 1);
    }
    if (parent != NO_INDEX && !model->metrics[parent].formula) {
        tree->deviations[parent] = children;
        return;
    }
    for (uint32_t i = 0; i < model->metric_count; i++) {
        const struct metric *rest = &model->metrics[i];
        if (rest->tree == tree->tree && rest->parent == parent && rest->is_rest)
            tree->deviations[i] = errors_of_rest(tree, i, whole, children);
    }
    deviations_drop(children);
}

void errors_close_tree(const struct model *model, uint32_t tree, struct vector *const *formulas,
                       const struct values *closed, struct deviations **deviations)
{
    close_family(&(struct closed_tree){model, tree, formulas, closed, deviations}, NO_INDEX);
}
