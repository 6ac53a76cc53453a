/* Splits the time in MPI calls into waiting for the other side and the transfer. A call that waits
 * for nobody takes only its transfer, so the job's quickest calls of each size give the cost of
 * all: docs/waits.md. */
#ifndef REPORT_ANALYSE_PROFILE_WAIT_PARTS_H
#define REPORT_ANALYSE_PROFILE_WAIT_PARTS_H

#include "pa-report/analyse/judge/analysis.h"

/* In seconds; NAN if they cannot be told. What they leave of a wait is MPI's set-up. */
struct wait_parts {
    double waiting;
    double transfer;
};

struct transfer_costs;

/* From all ranks of the first pass, whatever is selected. */
struct transfer_costs *transfer_costs_new(const struct analysis *analysis);
void transfer_costs_free(struct transfer_costs *costs);

struct wait_parts wait_parts_of(const struct transfer_costs *costs, const struct timed_wait *wait);

#endif
