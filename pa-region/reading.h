/* Reading the clocks and counters of a thread of this process. */
#ifndef PA_REGION_READING_H
#define PA_REGION_READING_H

#include "pa-region/link.h"

#pragma GCC visibility push(hidden)

struct reading {
    uint64_t values[TABLE_MOST_VALUES];
};

/* The caller holds the thread's lock. False if the thread is gone. */
bool pa_reading_take(struct table_thread *thread, struct reading *reading);
/* Its CPU time by the kernel's clock, since it was created; TABLE_UNKNOWN if it is gone. */
uint64_t pa_reading_cpu_clock(int tid);
/* Its time in the run queue so far, or TABLE_UNKNOWN. */
uint64_t pa_reading_run_queue(int tid);
/* They start with TABLE_UNKNOWN if /proc does not tell. */
void pa_reading_details(int tid, uint64_t details[DETAIL_COUNT]);

/* Takes over the answer's descriptors. */
void pa_counters_adopt(struct table_thread *thread, const struct link_answer *answer);
void pa_counters_release(struct table_thread *thread);
/* Fills in the groups' values and the CPU time. False if the thread has no counters. */
bool pa_counters_read(struct table_thread *thread, struct reading *reading);

struct group_reading {
    uint64_t count;
    uint64_t enabled_ns;
    uint64_t running_ns;
    uint64_t counts[ENGINE_MOST_COUNTERS];
};

/* For a pass with one group. Only the thread itself may read; false if it cannot just now. */
void pa_user_counters_map(struct table_thread *thread, const struct link_answer *answer);
void pa_user_counters_unmap(struct table_thread *thread);
bool pa_user_counters_read(const struct table_thread *thread, struct group_reading *reading);

static inline bool is_caller(const struct table_thread *thread)
{
    return offset_of(thread) == pa_link_self;
}

#pragma GCC visibility pop

#endif
