/* What inherited events cost a program: the kernel copies each into every new thread. */
#ifndef PA_COLLECT_PERF_CREATION_COST_H
#define PA_COLLECT_PERF_CREATION_COST_H

#include <linux/perf_event.h>
#include <stddef.h>
#include <stdint.h>

/* The creator's CPU time for one thread with these events on every CPU, less that without. It
 * starts a few hundred threads, so call it while the program is not running. */
uint64_t creation_cost_ns(const struct perf_event_attr *events, size_t count);

#endif
