/* Counter groups that took turns within one run: how their counts are scaled, and how far they can
 * be trusted. The groups are the first passes. */
#ifndef REPORT_ANALYSE_EVALUATE_ROTATION_H
#define REPORT_ANALYSE_EVALUATE_ROTATION_H

#include "pa-report/analyse/evaluate/values.h"

/* Fills joined->rotation, if the passes are of one run with counters. */
void rotation_prepare(struct joined *joined, const struct model *model);

/* The event on each thread row, scaled from all of these groups together. The other rows are left
 * for the caller. */
struct values rotation_readings(const struct joined *joined, const struct group_column *sources,
                                size_t count);

/* The share of the row's time in which the least counted group ran. */
double rotation_coverage(const struct joined *joined, size_t row);
/* That for each row; and half the 95% interval of a count from one group, as a share of it. Absent
 * if nothing was scaled. */
struct values rotation_coverages(const struct joined *joined);
struct values rotation_errors(const struct joined *joined);

/* The CPU time that a thread needs for its counts to be scaled. */
double rotation_shortest_seconds(const struct joined *joined);

#endif
