/* Whether counters really count. A hypervisor may let an event open and run, and keep it at 0. */
#ifndef PA_COLLECT_COUNT_PROOF_H
#define PA_COLLECT_COUNT_PROOF_H

#include "pa-collect/kernels/kernels.h"
#include "pa-collect/perf/counter.h"

enum proof {
    PROOF_NONE, /* there is no such kernel here, or the group did not run */
    PROOF_PASSED,
    PROOF_FAILED,
};

struct proof_request {
    const struct kernels *kernels;
    const char *kernel; /* one that is sure to move the event; may be NULL */
    const struct counter_list *group;
    size_t core_type; /* its place in the group's; 0 unless the CPU is hybrid */
    size_t copies;    /* of the event, which are the group's last members */
};

/* It fails if the event stays at 0, or if some copy falls far short of another. */
enum proof proof_run(const struct proof_request *request);

#endif
