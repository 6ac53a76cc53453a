/* How much of the threads' work their counters saw. */
#ifndef PA_COLLECT_COUNT_COVERAGE_H
#define PA_COLLECT_COUNT_COVERAGE_H

#include "pa-collect/os/message.h"
#include "pa-collect/threads/threads.h"

/* The event's sum over all but the helpers; NOT_COUNTED unless each of them has it whole. */
uint64_t coverage_total_work(const struct thread_table *table, const struct counter_set *set,
                             const char *work_event);
/* Warns if something else took the counters. */
void coverage_check(const struct thread_table *table, const struct counter_set *set,
                    struct warnings *warnings);

#endif
