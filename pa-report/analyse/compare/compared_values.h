/* A row's values for CSV and JSON, with those that a comparison adds. */
#ifndef REPORT_ANALYSE_COMPARE_COMPARED_VALUES_H
#define REPORT_ANALYSE_COMPARE_COMPARED_VALUES_H

#include "pa-report/analyse/compare/comparison.h"
#include "pa-report/analyse/judge/listing.h"

/* The value lasts for the call. */
typedef void value_taker(void *context, const struct listed_value *value);

/* Gives the listing's values. A comparison, which may be NULL, then gives a process's row its
 * speed-up; and the job's row that, its other standings, and change.NAME for each metric. */
void list_row_values(struct listing *listing, const struct comparison *comparison, size_t run,
                     size_t row, value_taker *take, void *context);

#endif
