#include "pa-collect/os/signals.h"

#include <signal.h>

#include "core/memory.h"
#include "pa-collect/os/clock.h"

/* Batch systems wait from 5 to 60 s between SIGTERM and SIGKILL. */
#define GRACE_NS (2 * SECOND_NS)

static const int ending_signals[] = {SIGTERM, SIGHUP, SIGINT, SIGQUIT};
static const int other_signals[] = {SIGUSR1, SIGUSR2, SIGALRM, SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT};

/* Signals belong to the process, and so does this. */
static struct {
    sigset_t original_mask;
    struct sigaction original_child_action;
    sigset_t ending;
    sigset_t awaited;
    int interruption;
    int suspension;
    uint64_t deadline_ns;
} state = {.deadline_ns = FOREVER_NS};

static bool is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void signals_take_over(void)
{
    sigemptyset(&state.ending);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        if (!is_ignored(ending_signals[i])) /* as under nohup */
            sigaddset(&state.ending, ending_signals[i]);
    state.awaited = state.ending;
    for (size_t i = 0; i < COUNT_OF(other_signals); i++)
        sigaddset(&state.awaited, other_signals[i]);
    sigaddset(&state.awaited, SIGCHLD);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &state.original_child_action);

    /* A failed write should be an error that we can report. */
    sigset_t blocked = state.awaited;
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &blocked, &state.original_mask);
}

void signals_restore(void)
{
    sigaction(SIGCHLD, &state.original_child_action, NULL);
    sigprocmask(SIG_SETMASK, &state.original_mask, NULL);
}

static void take_note(int number)
{
    if (sigismember(&state.ending, number) && !state.interruption)
        state.interruption = number;
    if ((number == SIGTERM || number == SIGHUP) && state.deadline_ns == FOREVER_NS)
        state.deadline_ns = clock_now_ns() + GRACE_NS;
    if (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU)
        state.suspension = number;
    if (number == SIGCONT)
        state.suspension = 0;
}

/* A terminal signals the whole job, except that a hang-up may reach only the session's leader. */
static bool child_has_it_too(const siginfo_t *signal, pid_t child)
{
    if (signal->si_code == SI_KERNEL)
        return signal->si_signo != SIGHUP && signal->si_signo != SIGCONT;
    return signal->si_pid == child;
}

void signals_wait(pid_t child, uint64_t timeout_ns)
{
    const struct timespec timeout = {.tv_sec = (time_t)(timeout_ns / SECOND_NS),
                                     .tv_nsec = (long)(timeout_ns % SECOND_NS)};
    siginfo_t signal;
    const int number =
        sigtimedwait(&state.awaited, &signal, timeout_ns == FOREVER_NS ? NULL : &timeout);
    if (number < 0 || number == SIGCHLD)
        return;
    take_note(number);
    if (child > 0 && !child_has_it_too(&signal, child))
        kill(child, number);
}

bool signals_suspend_if_asked(void)
{
    if (!state.suspension)
        return false;
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, state.suspension);
    raise(state.suspension);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    sigprocmask(SIG_BLOCK, &only, NULL);
    state.suspension = 0;
    return true;
}

int signals_interruption(void)
{
    /* Left pending, so that signals_wait() still passes it on. */
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        if (sigismember(&pending, ending_signals[i]))
            take_note(ending_signals[i]);
    return state.interruption;
}

void signals_forget_ctrl_c(void)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, SIGINT);
    sigtimedwait(&only, NULL, &(struct timespec){0});
    if (state.interruption == SIGINT)
        state.interruption = 0;
}

uint64_t signals_deadline_ns(void)
{
    return state.deadline_ns;
}
