/* What this machine really counts, found by trial runs: an event that opens may still never run. */
#ifndef PA_COLLECT_COUNT_PMU_H
#define PA_COLLECT_COUNT_PMU_H

#include "pa-collect/perf/counter.h"

enum trial_outcome {
    TRIAL_COUNTED, /* all of the time */
    TRIAL_REFUSED,
    TRIAL_STARVED, /* it opened, but had to share the counters or never got them */
};

struct trial {
    enum trial_outcome outcome;
    int cause; /* errno, if it was refused */
    uint64_t counts[MOST_COUNTERS];
};

typedef struct trial trial_function(const struct counter_list *list);

/* Counts a short loop on the calling thread, and on each type of core. */
struct trial pmu_trial(const struct counter_list *list);

/* Why no hardware event can be counted, for the caller to free; NULL if they can. `core_types`
 * is NULL unless the CPU is hybrid. */
char *pmu_obstacle(trial_function *run_trial, const struct core_types *core_types, bool is_virtual);
/* Whether perf_event_open works at all, in user space or also in the kernel. */
bool pmu_permits(trial_function *run_trial, bool with_kernel);

#endif
