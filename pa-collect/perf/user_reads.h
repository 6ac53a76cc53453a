/* Whether programs may read their own counters without a system call. */
#ifndef PA_COLLECT_PERF_USER_READS_H
#define PA_COLLECT_PERF_USER_READS_H

#include <stdbool.h>
#include <stdint.h>

/* Not with two kinds of core: a thread that moves in the middle of a read would crash. */
bool user_reads_are_safe(void);
/* What a hardware event needs in perf_event_attr.config1 to allow them. */
uint64_t user_reads_config(void);

#endif
