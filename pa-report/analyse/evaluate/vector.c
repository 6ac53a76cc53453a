/* Rows are worked a block at a time: loops of a fixed length are ones that compilers vectorise, and
 * a uniform vector is one block that every step reads. */
#include "pa-report/analyse/evaluate/vector.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "pa-report/analyse/evaluate/vector_errors.h"

#define FOR_EACH_ROW(i) for (size_t i = 0; (i) < VALUES_BLOCK; (i)++)

struct block {
    double numbers[VALUES_BLOCK];
    uint8_t states[VALUES_BLOCK];
};

struct vector *vector_of_rows(struct values values, size_t row_count)
{
    struct vector *vector = allocate(1, sizeof *vector);
    *vector = (struct vector){values, row_count, 1, NULL};
    return vector;
}

struct vector *vector_uniform(double number, uint8_t state)
{
    return vector_of_rows(values_new(VALUES_BLOCK, is_present(state) ? number : 0, state), 0);
}

static bool is_uniform(const struct values *values, size_t row_count)
{
    return memcmp(values->states, values->states + 1, row_count - 1) == 0 &&
           (!is_present(values->states[0]) ||
            memcmp(values->numbers, values->numbers + 1, (row_count - 1) * sizeof(double)) == 0);
}

static struct vector *shrink(struct vector *vector)
{
    if (!vector->row_count || !is_uniform(&vector->values, vector->row_count))
        return vector;
    struct vector *uniform = vector_uniform(vector->values.numbers[0], vector->values.states[0]);
    vector_drop(vector);
    return uniform;
}

struct vector *vector_of(struct values values, size_t row_count)
{
    return shrink(vector_of_rows(values, row_count));
}

struct vector *vector_with(struct vector *vector, struct deviations *deviations)
{
    deviations_drop(vector->deviations);
    vector->deviations = deviations;
    return vector;
}

struct vector *vector_keep(struct vector *vector)
{
    vector->references++;
    return vector;
}

void vector_drop(struct vector *vector)
{
    if (!vector || --vector->references > 0)
        return;
    values_free(&vector->values);
    deviations_drop(vector->deviations);
    free(vector);
}

bool vector_is_uncounted(const struct vector *vector)
{
    return !vector->row_count && vector->values.states[0] == ABSENT_NOT_COUNTED;
}

bool vector_has_absent(const struct vector *vector)
{
    size_t row = 0;
    while (row < vector->row_count && is_present(vector->values.states[row]))
        row++;
    return vector->row_count ? row < vector->row_count : !is_present(vector->values.states[0]);
}

static struct values block_at(const struct vector *vector, size_t first)
{
    first = vector->row_count ? first : 0;
    return (struct values){vector->values.numbers + first, vector->values.states + first, NULL};
}

static void put_block(const struct values *values, size_t first, const struct block *block)
{
    memcpy(values->numbers + first, block->numbers, sizeof block->numbers);
    memcpy(values->states + first, block->states, sizeof block->states);
}

/* Whether every row has a value, and it is finite: one that is not spoils any sum. */
static bool is_tidy(const struct block *block)
{
    uint8_t weakest = 0;
    double sums[8] = {0};
    FOR_EACH_ROW (i)
        weakest = weaker(weakest, block->states[i]);
    for (size_t first = 0; first < VALUES_BLOCK; first += COUNT_OF(sums))
        for (size_t i = 0; i < COUNT_OF(sums); i++)
            sums[i] += block->numbers[first + i];
    for (size_t i = 1; i < COUNT_OF(sums); i++)
        sums[0] += sums[i];
    return is_present(weakest) && isfinite(sums[0]);
}

/* An absent value's number is 0, one that overflowed is absent, and none is -0. */
static void tidy_block(struct values source, struct block *restrict block)
{
    FOR_EACH_ROW (i)
        block->numbers[i] = source.numbers[i] + 0.0;
    memcpy(block->states, source.states, sizeof block->states);
    if (is_tidy(block))
        return;
    FOR_EACH_ROW (i) {
        if (is_present(block->states[i]) && !isfinite(block->numbers[i]))
            block->states[i] = ABSENT_DIVISION_BY_ZERO;
        if (!is_present(block->states[i]))
            block->numbers[i] = 0;
    }
}

struct values vector_take_values(struct vector *vector, size_t row_count)
{
    const bool reuses = vector->row_count && vector->references == 1;
    const struct values values = reuses ? vector->values : values_unset(row_count);
    for (size_t first = 0; first < row_count; first += VALUES_BLOCK) {
        struct block block;
        tidy_block(block_at(vector, first), &block);
        put_block(&values, first, &block);
    }
    if (reuses)
        vector->values = (struct values){0};
    vector_drop(vector);
    return values;
}

struct values vector_take_ranged_values(struct vector *vector, size_t row_count)
{
    /* Below this part of a value, a range is what rounding left of errors that cancel. */
    const double rounding = 1e-6;
    struct deviations *deviations = deviations_keep(vector->deviations);
    struct values values = vector_take_values(vector, row_count);
    values.ranges = deviations ? allocate(row_count, sizeof *values.ranges) : NULL;
    for (size_t row = 0; deviations && row < row_count; row++) {
        const double range = deviations_range(deviations, row);
        if (is_present(values.states[row]) && range > rounding * fabs(values.numbers[row]))
            values.ranges[row] = (float)range;
    }
    deviations_drop(deviations);
    return values;
}

enum { MOST_OPERANDS = 3 };
typedef void block_work(enum formula_kind kind, const struct values *operands,
                        struct block *restrict result);

/* The result takes the place of an operand that nothing else needs. */
static struct vector *work_on_blocks(block_work *work, enum formula_kind kind,
                                     struct vector *const *operands, size_t count)
{
    size_t row_count = 0;
    struct vector *result = NULL;
    for (size_t i = 0; i < count; i++) {
        row_count = operands[i]->row_count ? operands[i]->row_count : row_count;
        if (!result && operands[i]->row_count && operands[i]->references == 1)
            result = vector_keep(operands[i]);
    }
    if (!result)
        result = vector_of_rows(values_unset(row_count ? row_count : VALUES_BLOCK), row_count);
    for (size_t first = 0; first == 0 || first < row_count; first += VALUES_BLOCK) {
        struct values blocks[MOST_OPERANDS];
        struct block block;
        for (size_t i = 0; i < count; i++)
            blocks[i] = block_at(operands[i], first);
        work(kind, blocks, &block);
        put_block(&result->values, first, &block);
    }
    for (size_t i = 0; i < count; i++)
        vector_drop(operands[i]);
    return shrink(result);
}

static void apply(enum formula_kind kind, const double *left, const double *right,
                  double *restrict numbers)
{
    if (kind == FORMULA_ADD)
        FOR_EACH_ROW (i)
            numbers[i] = left[i] + right[i];
    else if (kind == FORMULA_SUBTRACT)
        FOR_EACH_ROW (i)
            numbers[i] = left[i] - right[i];
    else if (kind == FORMULA_MULTIPLY)
        FOR_EACH_ROW (i)
            numbers[i] = left[i] * right[i];
    else if (kind == FORMULA_DIVIDE)
        FOR_EACH_ROW (i)
            numbers[i] = left[i] / right[i];
    else
        FOR_EACH_ROW (i)
            numbers[i] = formula_apply(kind, left[i], right[i]);
}

static void combine_block(enum formula_kind kind, const struct values *operands,
                          struct block *restrict result)
{
    apply(kind, operands[0].numbers, operands[1].numbers, result->numbers);
    const uint8_t *left = operands[0].states;
    const uint8_t *right = operands[1].states;
    FOR_EACH_ROW (i)
        result->states[i] = weaker(left[i], right[i]);
    if ((kind != FORMULA_DIVIDE && kind != FORMULA_POWER) || is_tidy(result))
        return;
    FOR_EACH_ROW (i) {
        if (!isfinite(result->numbers[i]) && is_present(result->states[i]))
            result->states[i] = ABSENT_DIVISION_BY_ZERO;
    }
}

struct vector *vector_combine(enum formula_kind kind, struct vector *left, struct vector *right)
{
    if (vector_is_uncounted(left) || vector_is_uncounted(right)) {
        vector_drop(left);
        vector_drop(right);
        return vector_uniform(0, ABSENT_NOT_COUNTED);
    }
    struct deviations *errors = errors_of_combining(kind, left, right);
    return vector_with(
        work_on_blocks(combine_block, kind, (struct vector *const[]){left, right}, 2), errors);
}

static void either_block(enum formula_kind kind, const struct values *operands,
                         struct block *restrict result)
{
    (void)kind;
    FOR_EACH_ROW (i) {
        const uint8_t first = operands[0].states[i];
        const bool falls_back = !is_present(first) &&
                                (is_present(operands[1].states[i]) || first == ABSENT_NOT_COUNTED);
        result->numbers[i] = operands[falls_back].numbers[i];
        result->states[i] = operands[falls_back].states[i];
    }
}

struct vector *vector_either(struct vector *first, struct vector *second)
{
    if (vector_is_uncounted(first)) {
        vector_drop(first);
        return second;
    }
    struct deviations *errors = errors_of_either(first, second);
    return vector_with(
        work_on_blocks(either_block, FORMULA_EITHER, (struct vector *const[]){first, second}, 2),
        errors);
}

static void choose_block(enum formula_kind kind, const struct values *operands,
                         struct block *restrict result)
{
    FOR_EACH_ROW (i) {
        const uint8_t condition = operands[0].states[i];
        const struct values *chosen = &operands[operands[0].numbers[i] != 0 ? 1 : 2];
        result->numbers[i] = chosen->numbers[i];
        result->states[i] = !is_present(condition) ? condition
                            : kind == FORMULA_IF   ? weaker(chosen->states[i], condition)
                                                   : chosen->states[i];
    }
}

struct vector *vector_choose(struct vector *condition, struct vector *if_true,
                             struct vector *if_false)
{
    struct deviations *errors = errors_of_choosing(condition, if_true, if_false);
    struct vector *result = work_on_blocks(
        choose_block, if_false ? FORMULA_IF : FORMULA_REQUIRE,
        (struct vector *const[]){condition, if_true,
                                 if_false ? if_false : vector_uniform(0, ABSENT_CONDITION)},
        MOST_OPERANDS);
    return vector_with(result, errors);
}
