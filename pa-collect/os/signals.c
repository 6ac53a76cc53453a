#include "pa-collect/os/signals.h"

#include <signal.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/proc_task.h"
#include "pa-collect/os/witness.h"

/* Batch systems wait from 5 to 60 s between SIGTERM and SIGKILL. */
#define GRACE_NS (2 * SECOND_NS)

static const int ending_signals[] = {SIGTERM, SIGHUP, SIGINT, SIGQUIT};
static const int other_signals[] = {SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGPROF, SIGIO,
                                    SIGPWR,  SIGTSTP, SIGTTIN, SIGTTOU,   SIGCONT};

struct origin {
    pid_t sender;     /* 0 for the kernel */
    bool is_to_group; /* it went to the job's whole process group */
};

/* Signals belong to the process, and so does this. */
static struct {
    sigset_t original_mask;
    struct sigaction original_child_action;
    sigset_t ending;
    sigset_t awaited;
    sigset_t owed;               /* to the child */
    struct origin origins[NSIG]; /* of those */
    pid_t group;
    pid_t child;
    pid_t stand_in; /* in a rank's collector */
    pid_t shielded; /* in the stand-in: that collector */
    bool (*knows)(void *context, pid_t pid);
    void *context;
    int interruption;
    int suspension;
    bool is_asked_for_standing;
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
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        sigaddset(&state.awaited, number);
    sigaddset(&state.awaited, SIGCHLD);
    sigaddset(&state.awaited, SIGURG);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &state.original_child_action);

    /* A failed write should be an error that we can report. */
    sigset_t blocked = state.awaited;
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &blocked, &state.original_mask);
    state.group = getpgrp();
}

pid_t signals_fork_shielded(void)
{
    const pid_t stand_in = getpid();
    const pid_t collector = fork();
    if (collector == 0)
        state.stand_in = stand_in;
    else
        state.shielded = collector;
    return collector;
}

void signals_restore(void)
{
    sigaction(SIGCHLD, &state.original_child_action, NULL);
    sigprocmask(SIG_SETMASK, &state.original_mask, NULL);
}

void signals_set_family(bool (*knows)(void *context, pid_t pid), void *context)
{
    state.knows = knows;
    state.context = context;
}

static bool is_descendant(pid_t pid)
{
    struct task_reading reading;
    while (pid > 1 && pid != getpid() && proc_task_read_state(pid, pid, &reading))
        pid = reading.parent_pid;
    return pid == getpid();
}

static bool is_family(pid_t sender)
{
    return sender > 0 && (sender == state.child || is_descendant(sender) ||
                          (state.knows && state.knows(state.context, sender)));
}

static bool is_stop(int number)
{
    return number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

static void take_note(int number)
{
    if (sigismember(&state.ending, number) && !state.interruption)
        state.interruption = number;
    if ((number == SIGTERM || number == SIGHUP) && state.deadline_ns == FOREVER_NS)
        state.deadline_ns = clock_now_ns() + GRACE_NS;
    if (is_stop(number))
        state.suspension = number;
    if (number == SIGCONT)
        state.suspension = 0;
}

/* The kernel drops a waiting stop when SIGCONT comes, and the other way round. It has then dropped
 * the witnesses' copy too. */
static bool is_cancelled(int number)
{
    sigset_t pending;
    sigpending(&pending);
    if (number != SIGCONT)
        return is_stop(number) && sigismember(&pending, SIGCONT);
    return sigismember(&pending, SIGTSTP) || sigismember(&pending, SIGTTIN) ||
           sigismember(&pending, SIGTTOU);
}

static struct origin origin_of(const siginfo_t *signal)
{
    if (state.stand_in && signal->si_code == SI_QUEUE && signal->si_pid == state.stand_in)
        return (struct origin){.sender = signal->si_value.sival_int, .is_to_group = true};
    /* A terminal signals the whole job, except that a hang-up may reach only the session's leader.
     * That holds even if there are no witnesses. */
    const bool is_from_terminal =
        signal->si_code == SI_KERNEL && signal->si_signo != SIGHUP && signal->si_signo != SIGCONT;
    return (struct origin){.sender = signal->si_code <= SI_USER ? signal->si_pid : 0,
                           .is_to_group = witnesses_saw_group_get(signal) || is_from_terminal};
}

static void pass_on(pid_t child, int number, struct origin origin)
{
    if (origin.is_to_group && child == state.shielded)
        sigqueue(child, number, (union sigval){.sival_int = origin.sender});
    /* One that has made a group of its own would, run alone, have stayed in the job's. */
    else if (!origin.is_to_group || getpgid(child) != state.group)
        kill(child, number);
}

/* Returns whether it is for the child, as one from the program is not. */
static bool weigh(int number, struct origin origin)
{
    const bool is_own = is_family(origin.sender);
    /* A program that suspends its own job takes us along, or the shell would not see it stop. */
    if (!is_own || !sigismember(&state.ending, number))
        take_note(number);
    return !is_own;
}

/* False if none came. */
static bool take_signal(const sigset_t *which, uint64_t timeout_ns)
{
    const struct timespec timeout = {.tv_sec = (time_t)(timeout_ns / SECOND_NS),
                                     .tv_nsec = (long)(timeout_ns % SECOND_NS)};
    siginfo_t signal;
    const int number = sigtimedwait(which, &signal, timeout_ns == FOREVER_NS ? NULL : &timeout);
    if (number == SIGURG && state.shielded > 0)
        kill(state.shielded, number);
    state.is_asked_for_standing |= number == SIGURG && !is_family(signal.si_pid);
    if (number < 0 || number == SIGCHLD || number == SIGURG)
        return number > 0;
    const struct origin origin = origin_of(&signal);
    if (is_cancelled(number))
        return true;
    if (weigh(number, origin)) {
        sigaddset(&state.owed, number);
        state.origins[number] = origin;
    }
    /* Signals that are not real-time ones merge while they wait. So the witness's one copy may also
     * stand for another that has reached us since, and this one stands for that too. */
    sigset_t same;
    sigemptyset(&same);
    sigaddset(&same, number);
    while (origin.is_to_group && number < SIGRTMIN &&
           sigtimedwait(&same, &signal, &(struct timespec){0}) > 0)
        weigh(number, origin_of(&signal));
    return true;
}

void signals_adopt(pid_t child)
{
    /* The group's signal came too early for it. If not, the two merge, as it has them blocked. */
    if (!signals_interruption())
        return;
    kill(child, state.interruption);
    sigdelset(&state.owed, state.interruption);
}

void signals_wait(pid_t child, uint64_t timeout_ns)
{
    state.child = child > 0 ? child : state.child;
    if (child <= 0 || sigisemptyset(&state.owed))
        take_signal(&state.awaited, timeout_ns);
    for (int number = 1; child > 0 && number <= SIGRTMAX; number++)
        if (sigismember(&state.owed, number) == 1)
            pass_on(child, number, state.origins[number]);
    sigemptyset(&state.owed);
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
    while (take_signal(&state.ending, 0))
        continue;
    return state.interruption;
}

void signals_forget_ctrl_c(void)
{
    if (signals_interruption() != SIGINT)
        return;
    state.interruption = 0;
    sigdelset(&state.owed, SIGINT);
}

bool signals_take_question(void)
{
    const bool was_asked = state.is_asked_for_standing;
    state.is_asked_for_standing = false;
    return was_asked;
}

uint64_t signals_deadline_ns(void)
{
    return state.deadline_ns;
}
