#include "pa-collect/threads/intervals.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/order.h"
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
static struct followed_thread *add_row(struct intervals *intervals, size_t value_count,
                                       const struct followed_thread *thread, uint32_t interval)
{
    while (intervals->thread_count <= thread->number)
        APPEND(intervals->threads, intervals->thread_count)->count = 0;
    struct interval_series *series = &intervals->threads[thread->number];
    struct interval_row *row = APPEND(series->rows, series->count);
    *row = (struct interval_row){interval, followed_thread_copy(thread, value_count)};
    return row->part;
}

static void read_thread(struct intervals *intervals, size_t value_count,
                        const struct followed_thread *thread, uint32_t interval)
{
    struct task_reading reading;
    if (thread->start_ns == 0 || !proc_task_read(thread->process->pid, thread->tid, &reading))
        return;
    struct followed_thread *totals = add_row(intervals, value_count, thread, interval);
    followed_thread_update(totals, &reading);
    totals->end_ns = clock_now_ns();
    if (thread->counters)
        thread_counters_read(thread->counters, &totals->enabled_ns, totals->values);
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
        read_thread(intervals, table->value_count, table->live[i], now - 1);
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

static void take_away(struct followed_thread *part, struct followed_thread *earlier,
                      size_t value_count)
{
    struct task_usage *usage = &part->usage;
    part->start_ns = earlier->end_ns = amount_min(earlier->end_ns, part->end_ns);
    keep_gain(&usage->cpu_ns, &earlier->usage.cpu_ns);
    keep_gain(&usage->run_queue_ns, &earlier->usage.run_queue_ns);
    keep_gain(&usage->coarse_kernel_ns, &earlier->usage.coarse_kernel_ns);
    keep_gain(&usage->page_faults, &earlier->usage.page_faults);
    keep_gain(&usage->context_switches, &earlier->usage.context_switches);
    keep_gain(&usage->migrations, &earlier->usage.migrations);
    /* Counters that were not yet open had counted nothing, and their lateness falls here. */
    if (earlier->enabled_ns == NOT_COUNTED) {
        part->uncounted_ns = amount_less(part->uncounted_ns, amount_or_zero(earlier->usage.cpu_ns));
        return;
    }
    part->uncounted_ns = 0;
    keep_gain(&part->enabled_ns, &earlier->enabled_ns);
    for (size_t i = 0; i < value_count; i++)
        keep_gain(&part->values[i], &earlier->values[i]);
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

static void finish_thread(struct intervals *intervals, size_t value_count,
                          const struct followed_thread *thread)
{
    const uint32_t last = intervals_at(intervals, thread->end_ns);
    add_row(intervals, value_count, thread, last);
    struct interval_series *series = &intervals->threads[thread->number];
    /* Without ptrace, a thread's end is learnt only after it. */
    for (; series->count > 1 && series->rows[series->count - 2].interval >= last; series->count--) {
        free(series->rows[series->count - 2].part);
        series->rows[series->count - 2] = series->rows[series->count - 1];
    }
    series->rows[0].part->start_ns = amount_min(thread->start_ns, series->rows[0].part->end_ns);
    for (size_t i = series->count; i-- > 1;)
        take_away(series->rows[i].part, series->rows[i - 1].part, value_count);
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
        part->measuring_kernel_ns = part->measuring_stopped_ns = NOT_COUNTED;
        part->kernel_ns = part->cpu_estimate_ns = NOT_COUNTED;
        part->kernel_estimate_ns =
            amount_min(amount_or_zero(part->usage.coarse_kernel_ns), part->usage.cpu_ns);
    }
}

void intervals_finish(struct intervals *intervals, const struct thread_table *table)
{
    if (!intervals->start_ns)
        intervals->start_ns = table->threads[0]->start_ns;
    for (size_t i = 0, first = 0; intervals->width_ns && i < table->thread_count; i++) {
        finish_thread(intervals, table->value_count, table->threads[i]);
        intervals->threads[i].first = first;
        first += intervals->threads[i].count;
    }
}

size_t intervals_place(const struct intervals *intervals, size_t thread, uint32_t interval)
{
    const struct interval_series *series = &intervals->threads[thread];
    return series->first + LOWER_BOUND(i, series->count - 1, series->rows[i].interval < interval);
}

void intervals_free(struct intervals *intervals)
{
    for (size_t i = 0; i < intervals->thread_count; i++) {
        for (size_t j = 0; j < intervals->threads[i].count; j++)
            free(intervals->threads[i].rows[j].part);
        free(intervals->threads[i].rows);
    }
    free(intervals->threads);
    *intervals = (struct intervals){0};
}
