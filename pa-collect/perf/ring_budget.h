/* How much memory a collector pins for its rings, on each CPU. */
#ifndef PA_COLLECT_PERF_RING_BUDGET_H
#define PA_COLLECT_PERF_RING_BUDGET_H

#include <stddef.h>
#include <stdint.h>

struct ring_budget {
    uint32_t cpus;       /* of the node */
    uint32_t own_cpus;   /* those that the program may use when it starts */
    uint32_t collectors; /* on the node */
    size_t page_bytes;
};

/* The data bytes of a ring that would like `wanted`, on one of the program's own CPUs. All the
 * collectors on a node together take about what one would, but each ring has at least a page. */
size_t ring_budget_on_own_cpu(const struct ring_budget *budget, size_t wanted);
/* On a CPU that the program could only move itself to. 0 if the share has no room for these. */
size_t ring_budget_on_other_cpu(const struct ring_budget *budget, size_t wanted);

#endif
