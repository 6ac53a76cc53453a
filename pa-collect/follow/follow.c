#include <stdlib.h>

#include "pa-collect/follow/methods.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/threads/kernel_time.h"
#include "pa-collect/threads/roles.h"
#include "pa-collect/threads/unread.h"

const char *const follow_method_names[] = {"attaching", "polling", "ptrace", NULL};

bool following_start(struct following *following, struct error *error)
{
    if (following->method == FOLLOW_PTRACE)
        return traced_start(following, error);
    watched_start(following);
    return true;
}

uint64_t following_update(struct following *following)
{
    return following->tracer ? traced_update(following) : watched_update(following);
}

void following_finish(struct following *following)
{
    if (following->tracer)
        following_release(following);
    else
        watched_finish(following);
}

void following_close(struct following *following)
{
    if (following->watcher)
        watched_close(following);
    free(following->tracer);
    following->tracer = NULL;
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

void following_settle(const struct following *following)
{
    const struct thread_table *table = following->table;
    /* In a process that was joined, a thread that goes on was measured for all that was asked. */
    for (size_t i = 0; following->joins && i < table->thread_count; i++)
        if (table->threads[i]->partial)
            table->threads[i]->partial = table->threads[i]->polled = false;
    fit_lifetimes(table);
    unread_time_share_out(table, following->warnings);
    kernel_time_assign(table, proc_task_tick_ns());
    roles_assign(table);
}

void following_end_thread(struct following *following, struct followed_thread *thread,
                          uint64_t end_ns)
{
    thread_table_end(following->table, thread, end_ns);
    following_notify(following, THREAD_ENDED, thread);
}

const struct followed_thread *following_nearest_relative(const struct following *following,
                                                         pid_t pid)
{
    struct task_reading reading;
    for (; !thread_table_find(following->table, pid); pid = reading.parent_pid)
        if (pid <= 1 || !proc_task_read_state(pid, pid, &reading))
            return NULL;
    return thread_table_find(following->table, pid);
}

bool following_has_relative(const struct following *following, pid_t pid)
{
    return following_nearest_relative(following, pid) != NULL;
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
