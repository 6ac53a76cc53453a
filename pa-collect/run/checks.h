/* Doubts about a pass's counts that the user should hear of while the run goes on. */
#ifndef PA_COLLECT_RUN_CHECKS_H
#define PA_COLLECT_RUN_CHECKS_H

#include "pa-collect/os/message.h"
#include "pa-collect/threads/threads.h"

/* The instructions of one pass. Starts as {0}. */
struct work_reference {
    uint32_t pass;
    uint64_t count;
};

/* The event's sum over all but the helpers; NOT_COUNTED unless each of them has it whole. */
uint64_t counts_total_work(const struct thread_table *table, const struct counter_list *counters,
                           const char *work_event);
/* Compares a pass with the reference, or makes it the reference if there is none. */
void counts_check_work(struct work_reference *reference, struct work_reference pass,
                       struct warnings *warnings);
/* The CPU time of all threads. */
uint64_t counts_total_cpu_ns(const struct thread_table *table);
/* Warns if the sampling pass plainly did other work than the counting pass before it. */
void counts_check_sampled_work(uint64_t counted_ns, uint64_t sampled_ns, struct warnings *warnings);
void counts_check_multiplexing(const struct thread_table *table, struct warnings *warnings);
void counts_check_survivors(const struct thread_table *table, struct warnings *warnings);

#endif
