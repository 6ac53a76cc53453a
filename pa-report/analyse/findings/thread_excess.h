/* What the busiest thread runs beyond the others: the code to blame for serial time or imbalance.
 */
#ifndef REPORT_ANALYSE_FINDINGS_THREAD_EXCESS_H
#define REPORT_ANALYSE_FINDINGS_THREAD_EXCESS_H

#include "pa-report/analyse/profile/hot_spots.h"

struct thread_excess {
    double *site_seconds; /* its time less the others' mean; NULL if there is no other */
    double lone_seconds;  /* in functions that only first threads run, if it is one; else NAN */
    char *lone_names;     /* the longest of those, such as "`a` and `b`"; or NULL */
};

struct thread_excess thread_excess_find(const struct analysis *analysis,
                                        const struct spot_finder *finder, uint32_t region);
void thread_excess_free(struct thread_excess *excess);

#endif
