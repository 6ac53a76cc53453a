/* Following with ptrace. A thread stops when it starts, creates another, executes, gets a signal
 * and ends, and at a system call only for an instrument that steers it. It is ready for counters at
 * its first stop. */
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "pa-collect/follow/methods.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/cut_call.h"
#include "pa-collect/os/mpi_threads.h"

#define TRACE_OPTIONS                                                                              \
    (PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC |         \
     PTRACE_O_TRACEEXIT | PTRACE_O_TRACESYSGOOD)
/* A stop wakes us, and we wake the thread. About this long passes each time. */
#define WAKING_NS (15 * MICROSECOND_NS)
#define SPINNING_NS (80 * MICROSECOND_NS)
#define RELEASE_TIMEOUT_NS (2 * SECOND_NS)

/* So that a storm of new threads cannot keep our own signals waiting. */
enum { EVENTS_AT_ONCE = 64, AT_CALL = SIGTRAP | 0x80 };

struct tracer {
    bool releasing;
    bool may_spin; /* there is more than one CPU */
};

/* A request fails only if the thread was killed meanwhile, and its death is reported anyway. */
static bool request(int kind, pid_t tid, uintptr_t data)
{
    return syscall(SYS_ptrace, kind, tid, 0, data) == 0;
}

/* Also waits until the thread is off its CPU, which brings its times up to date. */
static pid_t event_message(pid_t tid)
{
    unsigned long message = 0;
    request(PTRACE_GETEVENTMSG, tid, (uintptr_t)&message);
    return (pid_t)message;
}

int follow_ptrace_obstacle(void)
{
    const struct child_request never_run = {.path = "a child", .output = STDOUT_FILENO};
    struct child child;
    struct error error;
    if (!child_start(&never_run, &child, &error))
        return 0; /* the first pass will meet this too, and report it */
    const int cause = request(PTRACE_SEIZE, child.pid, 0) ? 0 : errno;
    child_close(&child);
    return cause;
}

static void start_counting(struct following *following, struct followed_thread *thread)
{
    thread->started = true;
    following_notify(following, THREAD_READY, thread);
    thread->start_ns = clock_now_ns();
}

static void start_program(struct following *following, struct followed_thread *thread)
{
    struct task_reading reading;
    if (proc_task_read(thread->tid, thread->tid, &reading))
        thread->overhead = reading.usage;
    start_counting(following, thread);
}

static void start_thread(struct following *following, struct followed_thread *thread)
{
    event_message(thread->tid);
    proc_task_read_times(thread->process->pid, thread->tid, &thread->overhead);
    start_counting(following, thread);
}

static void end_thread(struct following *following, struct followed_thread *thread)
{
    const uint64_t now_ns = clock_now_ns();
    struct task_reading reading;
    if (!thread->started)
        thread->start_ns = now_ns;
    else if (proc_task_read(thread->process->pid, thread->tid, &reading))
        followed_thread_update(thread, &reading);
    if (thread->tid == thread->process->pid)
        thread_table_note_code_files(following->table, thread->tid);
    thread->is_mpi_helper = thread->tid && mpi_threads_include(thread->process->pid, thread->tid);
    following_end_thread(following, thread, now_ns);
}

/* One that was stuck when its own pass ended stops later, and then looks like a new thread. */
static bool is_of_this_pass(const struct thread_table *table, pid_t pid, pid_t tid)
{
    struct task_reading reading;
    if (pid != tid)
        return thread_table_find(table, pid) != NULL;
    return proc_task_read(pid, tid, &reading) &&
           (thread_table_find(table, reading.parent_pid) || reading.parent_pid == getpid());
}

/* A new thread's first stop and its creator's report come in either order. */
static struct followed_thread *meet(struct following *following, pid_t tid, bool was_announced)
{
    const pid_t pid = proc_task_process(tid);
    if (!pid || !(was_announced || is_of_this_pass(following->table, pid, tid)))
        return NULL;
    struct followed_thread *thread = thread_table_add(following->table, pid, tid);
    following_notify(following, THREAD_BORN, thread);
    return thread;
}

static void note_creation(struct following *following, struct followed_thread *creator)
{
    const pid_t tid = event_message(creator->tid);
    struct followed_thread *thread = thread_table_find(following->table, tid);
    if (!thread || thread->creator) /* the id was an earlier thread's */
        thread = meet(following, tid, true);
    if (thread)
        followed_thread_set_creator(thread, creator);
}

/* The report comes under the process's id, whichever thread called exec. */
static struct followed_thread *note_exec(struct following *following, pid_t pid)
{
    struct followed_thread *thread = thread_table_find_live(following->table, event_message(pid));
    if (!thread)
        return NULL;
    struct followed_thread *replaced = thread_table_find_live(following->table, pid);
    if (replaced && replaced != thread) {
        replaced->tid = 0; /* what /proc has under its id is another thread's now */
        end_thread(following, replaced);
    }
    thread_table_promote(following->table, thread);
    followed_process_set_program(thread->process, proc_task_program(pid));
    following_notify(following, THREAD_EXECUTED, thread);
    if (!thread->started)
        start_program(following, thread);
    return thread;
}

static void let_go(struct following *following, const struct trace_stop *stop)
{
    struct followed_thread *thread = stop->thread;
    if (stop->must_return) {
        request(PTRACE_CONT, thread->tid, (uintptr_t)stop->delivered);
        return;
    }
    if (!thread->ended) {
        thread->partial = true;
        event_message(thread->tid);
        end_thread(following, thread);
    }
    if (stop->wants_release)
        following_release(following);
    request(PTRACE_DETACH, thread->tid, (uintptr_t)stop->delivered);
}

static void resume(struct following *following, const struct trace_stop *stop)
{
    static const int requests[] = {[RESUME_FREELY] = PTRACE_CONT,
                                   [RESUME_TO_CALL] = PTRACE_SYSCALL,
                                   [RESUME_ONE_STEP] = PTRACE_SINGLESTEP};
    struct followed_thread *thread = stop->thread;
    thread->process->was_told_to_end |= stop->delivered == SIGTERM || stop->delivered == SIGHUP;
    if (stop->is_release || stop->wants_release) {
        let_go(following, stop);
        if (stop->must_return && stop->wants_release)
            following_release(following);
        return;
    }
    /* A thread that job control stopped must stay so, until SIGCONT makes it report again. */
    const bool job_stopped = stop->event == PTRACE_EVENT_STOP && stop->signal != SIGTRAP;
    if (stop->event == PTRACE_EVENT_STOP && thread->process->number == 0)
        following->child->stopped = job_stopped;
    if (!job_stopped || !request(PTRACE_LISTEN, thread->tid, 0))
        request(requests[stop->resumption], thread->tid, (uintptr_t)stop->delivered);
}

static void steer(struct following *following, struct trace_stop *stop)
{
    if (following->steer)
        following->steer(following->steerer, stop);
}

static bool is_stop_signal(int signal)
{
    return signal == SIGSTOP || signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
}

static void handle_stop(struct following *following, pid_t tid, int event, int signal)
{
    struct followed_thread *thread = event == PTRACE_EVENT_EXEC
                                         ? note_exec(following, tid)
                                         : thread_table_find_live(following->table, tid);
    if (!thread && event == PTRACE_EVENT_STOP)
        thread = meet(following, tid, false);
    struct trace_stop stop = {.thread = thread,
                              .event = event,
                              .signal = signal,
                              .is_at_call = signal == AT_CALL,
                              .is_release = !thread || following->tracer->releasing,
                              .delivered = event || signal == AT_CALL ? 0 : signal};
    if (!thread) { /* killed at birth, or stuck in the kernel when the others were let go */
        stop.thread = thread_table_find(following->table, tid);
        if (stop.thread)
            steer(following, &stop);
        request(stop.must_return ? PTRACE_CONT : PTRACE_DETACH, tid, (uintptr_t)stop.delivered);
        return;
    }
    thread->overhead.context_switches++;
    if (!thread->started && thread->number > 0)
        start_thread(following, thread);
    if (event == PTRACE_EVENT_CLONE || event == PTRACE_EVENT_FORK || event == PTRACE_EVENT_VFORK)
        note_creation(following, thread);
    /* Untraced, a signal that the program ignores would not have woken it. */
    if ((stop.delivered && !is_stop_signal(signal)) ||
        (stop.is_release && event == PTRACE_EVENT_STOP && signal == SIGTRAP))
        cut_call_restart(tid);
    steer(following, &stop);
    if (event == PTRACE_EVENT_EXIT) {
        event_message(tid);
        end_thread(following, thread);
    }
    resume(following, &stop);
}

static bool handle_next(struct following *following)
{
    const uint64_t start_ns = clock_now_ns();
    /* Only a look: a thread that died without its last stop must be read before it is reaped. */
    siginfo_t next = {0};
    if (waitid(P_ALL, 0, &next, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0 || next.si_pid == 0)
        return false;
    const pid_t tid = next.si_pid;
    struct followed_thread *thread = thread_table_find(following->table, tid);
    const bool died = next.si_code != CLD_TRAPPED && next.si_code != CLD_STOPPED;
    if (died && thread && !thread->ended)
        end_thread(following, thread);

    /* rusage takes time in proportion to the number of threads, so ask once for each process. */
    const bool process_ended = died && thread && tid == thread->process->pid;
    struct rusage usage;
    int status;
    if (wait4(tid, &status, WNOHANG | __WALL, process_ended ? &usage : NULL) != tid)
        return true;
    if (process_ended)
        following_note_rusage(thread->process, &usage);
    if (WIFSTOPPED(status))
        handle_stop(following, tid, status >> 16, WSTOPSIG(status));
    else if (tid == following->child->pid)
        child_note_status(following->child, status);
    if (thread && thread->started && !thread->ended)
        thread->measuring_stopped_ns += clock_now_ns() - start_ns + 2 * WAKING_NS;
    return true;
}

bool traced_start(struct following *following, struct error *error)
{
    const pid_t pid = following->child->pid;
    following->tracer = allocate(1, sizeof *following->tracer);
    cpu_set_t cpus;
    following->tracer->may_spin =
        sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) > 1;
    if (!request(PTRACE_SEIZE, pid, TRACE_OPTIONS | PTRACE_O_EXITKILL))
        return FAIL(error, "cannot follow the program with ptrace: %s; try --no-ptrace",
                    strerror(errno));
    thread_table_add(following->table, pid, pid);
    return true;
}

/* A steered thread tends to stop again sooner than we could sleep and be woken. */
static bool handle_soon(struct following *following)
{
    if (!following->steer || !following->tracer->may_spin)
        return false;
    while (following->work_ahead && following->work_ahead(following->steerer))
        if (handle_next(following))
            return true;
    for (const uint64_t until_ns = clock_now_ns() + SPINNING_NS; clock_now_ns() < until_ns;)
        if (handle_next(following))
            return true;
    return false;
}

uint64_t traced_update(struct following *following)
{
    for (int i = 0; i < EVENTS_AT_ONCE; i++)
        if (!handle_next(following) && (i == 0 || !handle_soon(following)))
            return FOREVER_NS;
    return 0;
}

void following_release(struct following *following)
{
    const struct thread_table *table = following->table;
    following->tracer->releasing = true;
    for (size_t i = table->live_count; i-- > 0;)
        if (!request(PTRACE_INTERRUPT, table->live[i]->tid, 0))
            end_thread(following, table->live[i]);
    const uint64_t deadline_ns = clock_now_ns() + RELEASE_TIMEOUT_NS;
    while (handle_next(following) || (table->live_count > 0 && clock_now_ns() < deadline_ns))
        if (traced_update(following) > 0 && table->live_count > 0)
            nanosleep(&(struct timespec){.tv_nsec = (long)MILLISECOND_NS}, NULL);
    /* These are stuck in the kernel, as on a dead file server. */
    while (table->live_count > 0) {
        table->live[0]->partial = true;
        end_thread(following, table->live[0]);
    }
}
