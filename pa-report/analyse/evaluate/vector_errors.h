/* The deviations of what each operation on vectors gives. Each result is new, or NULL. */
#ifndef REPORT_ANALYSE_EVALUATE_VECTOR_ERRORS_H
#define REPORT_ANALYSE_EVALUATE_VECTOR_ERRORS_H

#include "pa-report/analyse/evaluate/vector.h"

struct deviations *errors_of_combining(enum formula_kind kind, const struct vector *left,
                                       const struct vector *right);
struct deviations *errors_of_either(const struct vector *first, const struct vector *second);
/* `if_false` is NULL for require(). */
struct deviations *errors_of_choosing(const struct vector *condition, const struct vector *if_true,
                                      const struct vector *if_false);

/* Of values_aggregate() and across_rows_apply() on the vector. */
struct deviations *errors_of_aggregate(const struct joined *joined, const struct vector *vector,
                                       enum aggregate aggregate, enum members who);
struct deviations *errors_across_rows(const struct joined *joined, enum formula_kind kind,
                                      const struct vector *vector, const struct values *result);

/* Gives each node of a closed tree its deviations, from its formula's and the total's. The arrays
 * have an item for each metric, and `formulas` holds NULL for a node without errors. */
void errors_close_tree(const struct model *model, uint32_t tree, struct vector *const *formulas,
                       const struct values *closed, struct deviations **deviations);

#endif
