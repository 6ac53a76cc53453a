/* The groups that one execution counts on each thread. If there are several, they take turns.
 *
 * A thread's values are, for each slot, the time that it ran and then its counts. A slot is a
 * group; but where groups take turns on a hybrid CPU, it is a group's part on one type of core. */
#ifndef PA_COLLECT_PERF_COUNTER_SET_H
#define PA_COLLECT_PERF_COUNTER_SET_H

#include "pa-collect/perf/counter.h"

struct counter_set;

/* `groups` must outlive the set. A group with no events has no slot. */
struct counter_set *counter_set_new(const struct counter_list *groups, size_t group_count);
void counter_set_free(struct counter_set *set);

const struct counter_list *counter_set_group(const struct counter_set *set, size_t group);
bool counter_set_takes_turns(const struct counter_set *set);
bool counter_set_has_shares(const struct counter_set *set);
size_t counter_set_slot_count(const struct counter_set *set);
const struct counter_list *counter_set_slot(const struct counter_set *set, size_t slot);
size_t counter_set_value_count(const struct counter_set *set);
/* One group's unscaled counts among a thread's values. All is NOT_COUNTED if the enabled time or
 * one of its running times is. */
struct counter_reading counter_set_reading(const struct counter_set *set, size_t group,
                                           uint64_t enabled_ns, const uint64_t *values);

/* The set, open on one thread. */
struct thread_counters;

/* They start at once, or at the thread's next exec. Returns NULL and sets errno on failure. */
struct thread_counters *thread_counters_open(const struct counter_set *set, pid_t tid,
                                             bool at_exec);
/* Totals since they were opened, which outlast the thread. On failure, all is NOT_COUNTED. */
void thread_counters_read(const struct thread_counters *counters, uint64_t *enabled_ns,
                          uint64_t *values);
/* As counter_group_descriptors(), but with several slots each one's leader's, up to `most`. */
size_t thread_counters_descriptors(const struct thread_counters *counters, int *descriptors,
                                   size_t most);
/* Accepts NULL. */
void thread_counters_close(struct thread_counters *counters);

#endif
