#include "pa-collect/count/coverage.h"

#include <math.h>

#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

/* Groups that take turns are started one after another, and the kernel takes time to swap them. */
#define ENOUGH_TURNS 0.9
#define TURNS_SLACK_NS (10 * MILLISECOND_NS)

enum { NEGLIGIBLE_PARTS = 100 };

uint64_t coverage_total_work(const struct thread_table *table, const struct counter_set *set,
                             const char *work_event)
{
    const struct counter_list *group = counter_set_group(set, 0);
    size_t column = 0;
    while (work_event && column < group->count && !same_text(group->items[column].name, work_event))
        column++;
    if (!work_event || column == group->count || counter_set_takes_turns(set))
        return NOT_COUNTED;
    uint64_t total = 0;
    for (size_t i = 0; i < table->thread_count; i++) {
        const struct followed_thread *thread = table->threads[i];
        if (thread->role == ROLE_HELPER)
            continue;
        const struct counter_reading reading =
            counter_set_reading(set, 0, thread->enabled_ns, thread->values);
        if (thread->enabled_ns == NOT_COUNTED || reading.times.running_ns < thread->enabled_ns ||
            thread->uncounted_ns > thread->enabled_ns / NEGLIGIBLE_PARTS)
            return NOT_COUNTED;
        total += reading.counts[column];
    }
    return total;
}

/* The time in which one of the thread's groups was counting. */
static uint64_t running_ns(const struct counter_set *set, const struct followed_thread *thread)
{
    uint64_t total_ns = 0;
    for (size_t slot = 0, value = 0; slot < counter_set_slot_count(set); slot++) {
        total_ns += thread->values[value];
        value += 1 + counter_set_slot(set, slot)->count;
    }
    return total_ns;
}

void coverage_check(const struct thread_table *table, const struct counter_set *set,
                    struct warnings *warnings)
{
    size_t count = 0;
    double least_coverage = 1;
    for (size_t i = 0; i < table->thread_count; i++) {
        const struct followed_thread *thread = table->threads[i];
        if (thread->enabled_ns == NOT_COUNTED)
            continue;
        const double ran_ns = (double)running_ns(set, thread);
        const double due_ns =
            counter_set_takes_turns(set)
                ? ENOUGH_TURNS * (double)amount_less(thread->enabled_ns, TURNS_SLACK_NS)
                : (double)thread->enabled_ns;
        if (ran_ns >= due_ns)
            continue;
        count++;
        least_coverage = fmin(least_coverage, ran_ns / (double)thread->enabled_ns);
    }
    if (count)
        warnings_add(warnings,
                     "the counters of %zu thread%s ran for only part of the time (as little as "
                     "%.1f%%); stop any other profiler",
                     count, message_plural(count), floor(1000 * least_coverage) / 10);
}
