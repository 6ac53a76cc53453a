/* The parts of the formula language that look at other rows than their own. */
#ifndef REPORT_ANALYSE_EVALUATE_ACROSS_ROWS_H
#define REPORT_ANALYSE_EVALUATE_ACROSS_ROWS_H

#include "core/model/formula.h"
#include "pa-report/analyse/evaluate/values.h"

/* The caller frees them. */
struct values across_rows_size(const struct joined *joined, const struct model *model,
                               enum row_size size);
/* Applies a function such as of_process() in place. */
void across_rows_apply(const struct joined *joined, enum formula_kind kind, struct values *values);

#endif
