/* Counts that come with an error: those that the collector estimated, and those of counters that
 * took turns. */
#ifndef REPORT_ANALYSE_EVALUATE_COUNT_ERRORS_H
#define REPORT_ANALYSE_EVALUATE_COUNT_ERRORS_H

#include "pa-report/analyse/evaluate/vector.h"

/* A column that has `errors`, on every row. */
struct vector *vector_of_estimates(const struct joined *joined, const struct model *model,
                                   const struct pass *pass, const struct pass_column *column);

/* Of an event that was scaled up from these groups. */
struct deviations *errors_of_turns(const struct joined *joined, const struct group_column *sources,
                                   size_t count, const struct values *values);

#endif
