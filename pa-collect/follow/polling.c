#include "pa-collect/follow/polling.h"

#include <sys/wait.h>

#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/mpi_threads.h"

#define YOUNG_NS (200 * MILLISECOND_NS)
#define SHORTEST_REST_NS (10 * MILLISECOND_NS)
#define REST_PER_THREAD_NS MILLISECOND_NS

bool polling_read(struct followed_thread *thread)
{
    if (!thread->is_mpi_helper && clock_now_ns() - thread->start_ns < YOUNG_NS)
        thread->is_mpi_helper = mpi_threads_include(thread->process->pid, thread->tid);
    struct followed_process *process = thread->process;
    struct task_reading reading;
    if (!proc_task_read(process->pid, thread->tid, &reading))
        return false;
    followed_thread_update(thread, &reading);
    thread->polled = !reading.has_exited;
    if (thread->tid == process->pid)
        followed_process_set_program(process, proc_task_program(process->pid));
    return !reading.has_exited;
}

void polling_check_child(struct following *following, void (*before_reaping)(struct following *))
{
    const pid_t pid = following->child->pid;
    siginfo_t news = {0};
    if (waitid(P_PID, (id_t)pid, &news, WEXITED | WSTOPPED | WCONTINUED | WNOHANG | WNOWAIT) != 0 ||
        news.si_pid == 0)
        return;
    if (news.si_code != CLD_STOPPED && news.si_code != CLD_CONTINUED)
        before_reaping(following);
    struct rusage usage;
    int status;
    if (wait4(pid, &status, WUNTRACED | WCONTINUED | WNOHANG, &usage) != pid)
        return;
    child_note_status(following->child, status);
    following_note_rusage(following->table->processes[0], &usage);
}

uint64_t polling_next_look_ns(const struct thread_table *table)
{
    return clock_now_ns() + amount_max(table->live_count * REST_PER_THREAD_NS, SHORTEST_REST_NS);
}
