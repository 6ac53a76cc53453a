/* How long the instructions of each burst would have taken in the program's own code. */
#ifndef PA_COLLECT_BURST_TIMING_H
#define PA_COLLECT_BURST_TIMING_H

#include "pa-collect/burst/record.h"
#include "pa-collect/threads/threads.h"

struct burst_time {
    double native_ns; /* in user code */
    double own_ns;    /* the rest of its CPU time, but for the program's page faults */
    double weight;    /* in estimates: less where much had to be taken off its time */
    double doubt;     /* the share by which native_ns may be off, alike in every burst */
};

/* While the program runs: a burst's slowdown, less 1. */
double timing_expected_drag(const struct burst *burst);
/* And the part of its CPU time that did none of its work. */
uint64_t timing_expected_cost_ns(const struct burst *burst);
/* One for each burst, for the caller to free. `mhz` is a core's clock, or 0. */
struct burst_time *timing_conclude(const struct burst_record *record,
                                   const struct thread_table *threads, double mhz);

#endif
