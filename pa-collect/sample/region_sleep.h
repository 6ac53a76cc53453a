/* What the sleep watch sees, divided by the regions that were open on the thread at the time. */
#ifndef PA_COLLECT_SAMPLE_REGION_SLEEP_H
#define PA_COLLECT_SAMPLE_REGION_SLEEP_H

#include "core/util/names.h"
#include "pa-collect/sample/sleep_watch.h"

struct sleep_share {
    uint32_t thread;
    uint32_t context;
    struct thread_waits waits; /* without kernel_ns */
};

/* Starts as {0}. */
struct region_sleep {
    struct names keys;
    struct sleep_share *shares;
    struct thread_waits *taken; /* by thread: what is in the shares already */
    size_t thread_count;
};

/* Gives what the watch has learnt of the thread since the last call to a context, which may be 0.
 */
void region_sleep_take(struct region_sleep *sleep, struct sleep_watch *watch, size_t thread,
                       uint32_t context);
void region_sleep_free(struct region_sleep *sleep);

#endif
