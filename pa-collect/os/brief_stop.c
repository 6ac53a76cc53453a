#include "pa-collect/os/brief_stop.h"

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/cut_call.h"
#include "pa-collect/os/kernel_file.h"
#include "pa-collect/os/signal_handlers.h"

enum { AT_CALL = SIGTRAP | 0x80 }; /* a stop at the start or the end of one */

static bool request(int kind, pid_t tid, uintptr_t data)
{
    return syscall(SYS_ptrace, kind, tid, 0, data) == 0;
}

bool brief_stop_is_permitted(pid_t tid)
{
    char text[2048];
    kernel_file_read(text, sizeof text, "/proc/%d/status", tid);
    const char *tracer = kernel_file_field(text, "TracerPid");
    /* This file takes the same permission. */
    return tracer && *tracer == '0' && kernel_file_read(text, sizeof text, "/proc/%d/syscall", tid);
}

bool brief_stop_request(struct brief_stop *stop)
{
    stop->signal = 0;
    if (!request(PTRACE_SEIZE, stop->tid, PTRACE_O_TRACESYSGOOD))
        return false;
    request(PTRACE_INTERRUPT, stop->tid, 0); /* if it has died meanwhile, polling finds that */
    return true;
}

/* Each that lets a thread go on fails if it was killed meanwhile. Its end is then awaited. */
static enum stop_state detach(struct brief_stop *stop)
{
    if (stop->cut)
        cut_call_finish(stop->cut, stop->tid);
    stop->cut = NULL;
    return request(PTRACE_DETACH, stop->tid, (uintptr_t)stop->signal) ? STOP_OVER : STOP_AWAITED;
}

static enum stop_state run_to_call(const struct brief_stop *stop)
{
    request(PTRACE_SYSCALL, stop->tid, (uintptr_t)stop->signal);
    return STOP_AWAITED;
}

/* A handler or a job-control stop would have cut the call short without us too. */
static enum stop_state go_on_with_call(struct brief_stop *stop, int status)
{
    if (status != AT_CALL)
        return stop->signal && !signal_has_handler(stop->tid, stop->signal) ? run_to_call(stop)
                                                                            : detach(stop);
    stop->signal = 0;
    stop->is_in_call = !stop->is_in_call;
    if (stop->is_in_call && stop->is_hurried)
        request(PTRACE_INTERRUPT, stop->tid, 0);
    const bool goes_on =
        stop->is_in_call || (cut_call_advance(stop->cut, stop->tid) && !stop->is_hurried);
    return goes_on ? run_to_call(stop) : detach(stop);
}

static enum stop_state be_over(struct brief_stop *stop)
{
    free(stop->cut);
    stop->cut = NULL;
    return STOP_OVER;
}

enum stop_state brief_stop_poll(struct brief_stop *stop)
{
    siginfo_t news = {0};
    const int flags = WEXITED | WNOHANG | __WALL;
    if (waitid(P_PID, (id_t)stop->tid, &news, flags | WNOWAIT) != 0) {
        if (stop->tid == stop->pid || stop->cut)
            return be_over(stop);
        /* An exec gives a thread the id of its process, and an interrupt can be lost in it. */
        stop->tid = stop->pid;
        request(PTRACE_INTERRUPT, stop->tid, 0);
        return brief_stop_poll(stop);
    }
    if (news.si_pid == 0)
        return STOP_AWAITED;
    if (news.si_code == CLD_TRAPPED) {
        stop->status = news.si_status;
        stop->signal = news.si_status >> 8 == PTRACE_EVENT_STOP ? 0 : news.si_status & 0x7f;
        return stop->cut ? go_on_with_call(stop, news.si_status) : STOP_REACHED;
    }
    /* Its parent hears of its end only once we have. */
    if (stop->tid != stop->pid || !stop->is_our_child)
        waitid(P_PID, (id_t)stop->tid, &news, flags);
    return be_over(stop);
}

enum stop_state brief_stop_await(struct brief_stop *stop, uint64_t deadline_ns)
{
    sigset_t news;
    sigemptyset(&news);
    sigaddset(&news, SIGCHLD);
    enum stop_state state;
    while ((state = brief_stop_poll(stop)) == STOP_AWAITED && clock_now_ns() < deadline_ns) {
        const uint64_t rest_ns =
            amount_min(amount_less(deadline_ns, clock_now_ns()), SECOND_NS / 10);
        sigtimedwait(&news, NULL, &(struct timespec){0, (long)rest_ns});
    }
    return state;
}

bool brief_stop_is_plain(const struct brief_stop *stop)
{
    return stop->status == (PTRACE_EVENT_STOP << 8 | SIGTRAP);
}

enum stop_state brief_stop_release(struct brief_stop *stop)
{
    cut_call_restart(stop->tid);
    if (!stop->is_hurried && !(stop->signal && signal_has_handler(stop->tid, stop->signal)))
        stop->cut = cut_call_continue(stop->tid);
    return stop->cut ? run_to_call(stop) : detach(stop);
}

void brief_stop_hurry(struct brief_stop *stop)
{
    stop->is_hurried = true;
    request(PTRACE_INTERRUPT, stop->tid, 0);
}
