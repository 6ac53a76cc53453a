/* A figure that the input's tool printed, from the column that holds it: see PRINTED_PREFIX. */
#ifndef REPORT_ANALYSE_EVALUATE_PRINTED_VALUES_H
#define REPORT_ANALYSE_EVALUATE_PRINTED_VALUES_H

#include "pa-report/analyse/evaluate/values.h"

bool column_is_printed(const struct pass_column *column);
/* Its counts; or for a printed figure, that figure. The caller frees them. */
struct values values_as_printed(const struct joined *joined, const struct model *model,
                                const struct pass *pass, const struct pass_column *column);

#endif
