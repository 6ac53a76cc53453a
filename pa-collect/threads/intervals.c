#include "pa-collect/threads/intervals.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

/* The width doubles after the first 2 * ERA intervals, and again after each ERA more. */
enum { ERA = 256 };

uint32_t intervals_at(const struct intervals *intervals, uint64_t time_ns)
{
    if (!intervals->width_ns || !intervals->start_ns)
        return 0;
    uint64_t steps = amount_less(time_ns, intervals->start_ns) / intervals->width_ns;
    uint32_t doublings = 0;
    for (; steps >= 2 * (uint64_t)ERA; steps /= 2)
        doublings++;
    return doublings * ERA + (uint32_t)steps;
}

uint64_t intervals_end_ns(const struct intervals *intervals, uint32_t interval)
{
    const uint32_t doublings = interval < ERA ? 0 : interval / ERA - 1;
    return (intervals->width_ns << doublings) * (interval - doublings * ERA + 1);
}

/* Until intervals_finish(), a row holds the thread's totals so far. */
static struct followed_thread *add_row(struct intervals *intervals, size_t counter_count,
                                       const struct followed_thread *thread, uint32_t interval)
{
    while (intervals->thread_count <= thread->number)
        APPEND(intervals->threads, intervals->thread_count)->count = 0;
    struct interval_series *series = &intervals->threads[thread->number];
    const size_t bytes = sizeof *thread + counter_count * sizeof *thread->counts;
    struct interval_row *row = APPEND(series->rows, series->count);
    *row = (struct interval_row){interval, memcpy(allocate(1, bytes), thread, bytes), NULL};
    const size_t further_bytes = thread->further_count * sizeof *thread->further;
    if (thread->further)
        row->part->further = memcpy(allocate(1, further_bytes), thread->further, further_bytes);
    return row->part;
}

static void free_row(const struct interval_row *row)
{
    free(row->part->further);
    free(row->part);
    free(row->values);
}

static void read_thread(struct intervals *intervals, size_t counter_count,
                        const struct followed_thread *thread, uint32_t interval)
{
    struct task_reading reading;
    if (thread->start_ns == 0 || !proc_task_read(thread->process->pid, thread->tid, &reading))
        return;
    struct followed_thread *totals = add_row(intervals, counter_count, thread, interval);
    followed_thread_update(totals, &reading);
    totals->end_ns = clock_now_ns();
    if (thread->group)
        totals->further = counter_group_read_further(thread->group, &totals->further_count);
    if (thread->group && counter_group_read(thread->group, totals->counts, &totals->times))
        return;
    totals->times = (struct counter_times){NOT_COUNTED, NOT_COUNTED};
    for (size_t i = 0; i < counter_count; i++)
        totals->counts[i] = NOT_COUNTED;
}

uint64_t intervals_update(struct intervals *intervals, const struct thread_table *table)
{
    if (!intervals->width_ns)
        return FOREVER_NS;
    if (!intervals->start_ns)
        intervals->start_ns = table->threads[0]->start_ns;
    if (!intervals->start_ns)
        return intervals->width_ns;
    const uint32_t now = intervals_at(intervals, clock_now_ns());
    for (size_t i = 0; now > intervals->current && i < table->live_count; i++)
        read_thread(intervals, table->counter_count, table->live[i], now - 1);
    intervals->current = now;
    return amount_less(intervals->start_ns + intervals_end_ns(intervals, now), clock_now_ns());
}

/* Without ptrace the last total has another source than the earlier ones, and can be below them. */
static void keep_gain(uint64_t *total, uint64_t *earlier)
{
    if (*earlier != NOT_COUNTED)
        *earlier = amount_min(*earlier, *total);
    *total = *earlier == NOT_COUNTED ? NOT_COUNTED : amount_less(*total, *earlier);
}

static void take_away_further(struct followed_thread *part, struct followed_thread *earlier)
{
    if (part->further_count != earlier->further_count) {
        free(part->further);
        part->further = NULL;
        part->further_count = 0;
    }
    for (size_t group = 0; group < part->further_count; group++) {
        struct counter_reading *now = &part->further[group];
        struct counter_reading *then = &earlier->further[group];
        keep_gain(&now->times.enabled_ns, &then->times.enabled_ns);
        keep_gain(&now->times.running_ns, &then->times.running_ns);
        for (size_t i = 0; i < MOST_COUNTERS; i++)
            keep_gain(&now->counts[i], &then->counts[i]);
    }
}

static void take_away(struct followed_thread *part, struct followed_thread *earlier,
                      size_t counter_count)
{
    struct task_usage *usage = &part->usage;
    part->start_ns = earlier->end_ns = amount_min(earlier->end_ns, part->end_ns);
    keep_gain(&usage->cpu_ns, &earlier->usage.cpu_ns);
    keep_gain(&usage->run_queue_ns, &earlier->usage.run_queue_ns);
    keep_gain(&usage->coarse_kernel_ns, &earlier->usage.coarse_kernel_ns);
    keep_gain(&usage->page_faults, &earlier->usage.page_faults);
    keep_gain(&usage->context_switches, &earlier->usage.context_switches);
    keep_gain(&usage->migrations, &earlier->usage.migrations);
    keep_gain(&part->times.enabled_ns, &earlier->times.enabled_ns);
    keep_gain(&part->times.running_ns, &earlier->times.running_ns);
    part->uncounted_ns = 0;
    take_away_further(part, earlier);
    for (size_t i = 0; i < counter_count; i++)
        keep_gain(&part->counts[i], &earlier->counts[i]);
}

/* The kernel brings a running thread's CPU time up to date only at a tick, so an interval can get
 * some of the one before. That part goes back. */
static void move_late_cpu_time(const struct interval_series *series)
{
    for (size_t i = series->count; i-- > 1;) {
        struct followed_thread *part = series->rows[i].part;
        uint64_t *earlier_ns = &series->rows[i - 1].part->usage.cpu_ns;
        if (part->usage.cpu_ns == NOT_COUNTED || *earlier_ns == NOT_COUNTED)
            continue;
        const uint64_t late_ns = amount_less(part->usage.cpu_ns, part->end_ns - part->start_ns);
        part->usage.cpu_ns -= late_ns;
        *earlier_ns += late_ns;
    }
}

static void finish_thread(struct intervals *intervals, size_t counter_count,
                          const struct followed_thread *thread)
{
    const uint32_t last = intervals_at(intervals, thread->end_ns);
    add_row(intervals, counter_count, thread, last);
    struct interval_series *series = &intervals->threads[thread->number];
    /* Without ptrace, a thread's end is learnt only after it. */
    for (; series->count > 1 && series->rows[series->count - 2].interval >= last; series->count--) {
        free_row(&series->rows[series->count - 2]);
        series->rows[series->count - 2] = series->rows[series->count - 1];
    }
    series->rows[0].part->start_ns = amount_min(thread->start_ns, series->rows[0].part->end_ns);
    for (size_t i = series->count; i-- > 1;)
        take_away(series->rows[i].part, series->rows[i - 1].part, counter_count);
    move_late_cpu_time(series);
    for (size_t i = 0; i < series->count; i++) {
        struct followed_thread *part = series->rows[i].part;
        part->role = thread->role;
        part->omp_number = thread->omp_number;
        part->creator = thread->creator;
        part->ordinal = thread->ordinal;
        memcpy(part->name, thread->name, sizeof part->name);
        if (series->count == 1)
            continue;
        part->kernel_ns = NOT_COUNTED;
        part->kernel_estimate_ns =
            amount_min(amount_or_zero(part->usage.coarse_kernel_ns), part->usage.cpu_ns);
    }
}

void intervals_finish(struct intervals *intervals, const struct thread_table *table)
{
    if (!intervals->start_ns)
        intervals->start_ns = table->threads[0]->start_ns;
    for (size_t i = 0; intervals->width_ns && i < table->thread_count; i++)
        finish_thread(intervals, table->counter_count, table->threads[i]);
}

struct interval_row *intervals_row(const struct intervals *intervals, size_t thread,
                                   uint32_t interval)
{
    if (thread >= intervals->thread_count)
        return NULL;
    const struct interval_series *series = &intervals->threads[thread];
    size_t low = 0;
    for (size_t high = series->count - 1; low < high;) {
        const size_t middle = (low + high) / 2;
        if (series->rows[middle].interval < interval)
            low = middle + 1;
        else
            high = middle;
    }
    return &series->rows[low];
}

void intervals_free(struct intervals *intervals)
{
    for (size_t i = 0; i < intervals->thread_count; i++) {
        for (size_t j = 0; j < intervals->threads[i].count; j++)
            free_row(&intervals->threads[i].rows[j]);
        free(intervals->threads[i].rows);
    }
    free(intervals->threads);
    *intervals = (struct intervals){0};
}
