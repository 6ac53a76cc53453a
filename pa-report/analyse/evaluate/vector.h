/* What a formula computes with: a value for each row, shared by counting references, and held
 * once if all rows have the same. */
#ifndef REPORT_ANALYSE_EVALUATE_VECTOR_H
#define REPORT_ANALYSE_EVALUATE_VECTOR_H

#include "pa-report/analyse/evaluate/deviations.h"

struct vector {
    struct values values; /* an absent row's number means nothing */
    size_t row_count;     /* 0 if it is uniform */
    size_t references;
    struct deviations *deviations; /* or NULL. They have every row, even if it is uniform */
};

struct vector *vector_uniform(double number, uint8_t state);
/* Takes the values over. */
struct vector *vector_of(struct values values, size_t row_count);
/* The same, but it has every row even if they are all alike. */
struct vector *vector_of_rows(struct values values, size_t row_count);
/* Gives a vector that nothing else holds these deviations, and takes them over. */
struct vector *vector_with(struct vector *vector, struct deviations *deviations);
struct vector *vector_keep(struct vector *vector);
/* Accepts NULL. */
void vector_drop(struct vector *vector);

/* Whether no row has it, for want of a count. Nothing can be computed from such a vector. */
bool vector_is_uncounted(const struct vector *vector);
bool vector_has_absent(const struct vector *vector);

/* Each of the rest takes over one reference to each vector that it is given. */

/* The caller frees them. They have no ranges. */
struct values vector_take_values(struct vector *vector, size_t row_count);
/* The same, with their ranges. */
struct values vector_take_ranged_values(struct vector *vector, size_t row_count);
/* For the kinds from FORMULA_ADD to FORMULA_POWER. */
struct vector *vector_combine(enum formula_kind kind, struct vector *left, struct vector *right);
struct vector *vector_either(struct vector *first, struct vector *second);
/* `if_false` is NULL for require(), whose condition has no part in the result's basis. */
struct vector *vector_choose(struct vector *condition, struct vector *if_true,
                             struct vector *if_false);

#endif
