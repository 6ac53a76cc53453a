/* How long the instructions of each burst would have taken in the program's own code. */
#ifndef PA_COLLECT_BURST_TIMING_H
#define PA_COLLECT_BURST_TIMING_H

#include "pa-collect/burst/record.h"
#include "pa-collect/threads/threads.h"

struct burst_time {
    double native_ns; /* in user code */
    double own_ns;    /* the rest of its CPU time, but for the program's page faults */
    double blur_ns;   /* by how much that may be off, for what had to be taken off it */
    double weight;    /* in estimates */
    double doubt;     /* the share by which native_ns may be off, alike in every burst */
};

/* While the program runs: a burst's slowdown, less 1. */
double timing_expected_drag(const struct burst *burst);
/* And the part of its CPU time that did none of its work. */
uint64_t timing_expected_cost_ns(const struct burst *burst);
/* A burst's weight, if its work is worth this much time. It is less where the time is blurred. */
double timing_weight(const struct burst *burst, double blur_ns, double worth_ns);
/* A guess of what a page fault takes in each process, for the caller to free. */
double *timing_fault_costs(const struct thread_table *threads);
/* One for each burst, for the caller to free. `mhz` is a core's clock, or 0. */
struct burst_time *timing_conclude(const struct burst_record *record,
                                   const struct thread_table *threads, double mhz);

#endif
