#include "pa-collect/follow/follow.h"

#include <signal.h>
#include <stdlib.h>

#include "pa-collect/launch/guardian.h"
#include "pa-collect/marks/service.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/shield.h"
#include "pa-collect/os/signals.h"
#include "pa-collect/threads/kernel_time.h"
#include "pa-collect/threads/roles.h"

#define SHARES_READ_EVERY_NS (250 * MILLISECOND_NS)

uint64_t follow_update(const struct follow_method *method, struct following *following)
{
    const uint64_t rest_ns = following->regions ? region_service_update(following->regions, method)
                                                : method->update(following);
    guardian_entrust(following->table);
    return rest_ns;
}

/* The CPU keeps a share in 8 bits, of all that the leader counted since it was last read. Each
 * context switch can add that much error, so the count must start afresh often. */
static uint64_t refresh_shares(const struct following *following, uint64_t *due_ns)
{
    if (!counter_list_has_shares(following->counters))
        return FOREVER_NS;
    if (clock_now_ns() < *due_ns)
        return amount_less(*due_ns, clock_now_ns());
    for (size_t i = 0; i < following->table->live_count; i++) {
        const struct counter_group *group = following->table->live[i]->group;
        struct counter_reading reading;
        size_t further_count;
        if (group && counter_group_read(group, reading.counts, &reading.times))
            free(counter_group_read_further(group, &further_count));
    }
    *due_ns = clock_now_ns() + SHARES_READ_EVERY_NS;
    return SHARES_READ_EVERY_NS;
}

static void await_end(const struct follow_method *method, struct following *following)
{
    struct child *child = following->child;
    for (uint64_t shares_due_ns = 0;;) {
        uint64_t timeout_ns = follow_update(method, following);
        if (child->ended || clock_now_ns() >= signals_deadline_ns())
            return;
        timeout_ns = amount_min(timeout_ns, refresh_shares(following, &shares_due_ns));
        if (following->intervals)
            timeout_ns =
                amount_min(timeout_ns, intervals_update(following->intervals, following->table));
        if (child->stopped && signals_suspend_if_asked())
            child->stopped = false;
        if (signals_deadline_ns() != FOREVER_NS)
            timeout_ns = amount_min(timeout_ns, amount_less(signals_deadline_ns(), clock_now_ns()));
        signals_wait(child->pid, timeout_ns);
    }
}

/* A wrapper script dies of SIGTERM without passing it on, which would orphan the real program. */
static void end_orphans(const struct thread_table *table)
{
    for (size_t i = 0; i < table->thread_count; i++) {
        struct followed_process *process = table->threads[i]->process;
        if (table->threads[i]->partial && !process->was_told_to_end) {
            kill(process->pid, SIGTERM);
            process->was_told_to_end = true;
        }
    }
}

/* The scheduler's clock and ours are read at slightly different moments. */
static void fit_lifetimes(const struct thread_table *table)
{
    for (size_t i = 0; i < table->thread_count; i++) {
        struct followed_thread *thread = table->threads[i];
        thread->start_ns = amount_max(thread->start_ns, table->threads[0]->start_ns);
        thread->end_ns =
            amount_max(thread->end_ns, thread->start_ns + amount_or_zero(thread->usage.cpu_ns));
    }
}

static void settle_rows(const struct thread_table *table)
{
    fit_lifetimes(table);
    kernel_time_assign(table, proc_task_tick_ns());
    roles_assign(table);
}

void follow_to_end(const struct follow_method *method, struct following *following)
{
    child_release(following->child);
    await_end(method, following);
    method->finish(following);
    guardian_entrust(NULL);
    shield_await_news(following->child->fatal_signal);
    if (following->child->ended && signals_interruption() && signals_deadline_ns() != FOREVER_NS)
        end_orphans(following->table);
    placement_warn(following->placement, following->warnings);
    settle_rows(following->table);
}

void follow_until(const struct follow_method *method, struct following *following, uint64_t end_ns)
{
    const struct thread_table *table = following->table;
    for (;;) {
        const uint64_t timeout_ns = method->update(following);
        if (table->processes[0]->live_threads == 0 || signals_interruption() ||
            clock_now_ns() >= end_ns)
            break;
        signals_wait(0, amount_min(timeout_ns, amount_less(end_ns, clock_now_ns())));
    }
    method->finish(following);
    /* A thread that goes on has been measured for all the time that was asked for. */
    for (size_t i = 0; i < table->thread_count; i++)
        if (table->threads[i]->partial)
            table->threads[i]->partial = table->threads[i]->polled = false;
    settle_rows(table);
}

struct followed_thread *following_add_running(struct following *following, pid_t tid)
{
    const pid_t pid = following->child->pid;
    struct followed_thread *thread = thread_table_add(following->table, pid, tid);
    if (tid != pid)
        followed_thread_set_creator(thread, thread->process->main);
    struct task_reading reading;
    if (proc_task_read(pid, tid, &reading))
        thread->overhead = reading.usage;
    thread->start_ns = thread->end_ns = clock_now_ns();
    return thread;
}

void following_end_thread(struct following *following, struct followed_thread *thread,
                          uint64_t end_ns)
{
    placement_thread_ended(following->placement, thread);
    thread_table_end(following->table, thread, end_ns);
    if (following->regions)
        region_service_thread_ended(following->regions, thread);
}

static uint64_t timeval_ns(struct timeval time)
{
    return (uint64_t)time.tv_sec * SECOND_NS + (uint64_t)time.tv_usec * MICROSECOND_NS;
}

void following_note_rusage(struct followed_process *process, const struct rusage *usage)
{
    process->user_ns = timeval_ns(usage->ru_utime);
    process->kernel_ns = timeval_ns(usage->ru_stime);
}
