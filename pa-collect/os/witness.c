#include "pa-collect/os/witness.h"

#include <semaphore.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "pa-collect/os/clock.h"

#define CHECK_EVERY_NS (100 * MILLISECOND_NS)

enum place { INSIDE, OUTSIDE, PLACE_COUNT };
enum { NO_SENDER = -1 };

/* In shared memory, so that it takes none of the descriptors that counters need. */
struct witness {
    pid_t pid;
    sem_t asked;
    sem_t answered;
    int number;
    pid_t sender; /* of the signal of that number, or NO_SENDER */
};

static struct witness *witnesses;
static pid_t owner;

static _Noreturn void bear_witness(struct witness *witness)
{
    prctl(PR_SET_NAME, "pa-witness", 0, 0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
    while (getppid() == owner) {
        if (sem_wait(&witness->asked) != 0)
            continue;
        sigset_t only;
        sigemptyset(&only);
        sigaddset(&only, witness->number);
        siginfo_t signal;
        const bool has_it = sigtimedwait(&only, &signal, &(struct timespec){0}) > 0;
        witness->sender = has_it ? signal.si_pid : NO_SENDER;
        sem_post(&witness->answered);
    }
    _exit(EXIT_SUCCESS);
}

/* Besides its own job, setpgid() waits for the lock that the kernel holds while it signals a group.
 * So after it, a signal that one member has, all have. */
static void keep_apart(void)
{
    setpgid(witnesses[OUTSIDE].pid, witnesses[OUTSIDE].pid);
}

void witnesses_start(void)
{
    struct witness *shared = mmap(NULL, PLACE_COUNT * sizeof *shared, PROT_READ | PROT_WRITE,
                                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return;
    witnesses = shared;
    owner = getpid();
    /* A sender that goes by process id, up or down, has then passed the one outside by the time
     * that both we and the one inside have its signal. */
    static const enum place order[] = {OUTSIDE, INSIDE};
    for (size_t i = 0; i < PLACE_COUNT; i++) {
        struct witness *witness = &witnesses[order[i]];
        sem_init(&witness->asked, true, 0);
        sem_init(&witness->answered, true, 0);
        const pid_t pid = fork();
        if (pid == 0)
            bear_witness(witness);
        if (pid < 0) {
            witnesses_stop();
            return;
        }
        witness->pid = pid;
        keep_apart();
    }
}

static bool is_alive(const struct witness *witness)
{
    siginfo_t news = {0};
    return waitid(P_PID, (id_t)witness->pid, &news, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           news.si_pid == 0;
}

static bool is_stopped(const struct witness *witness)
{
    siginfo_t news = {0};
    return waitid(P_PID, (id_t)witness->pid, &news, WSTOPPED | WNOHANG | WNOWAIT) == 0 &&
           news.si_pid != 0;
}

static bool has_copy(struct witness *witness, const siginfo_t *signal)
{
    witness->number = signal->si_signo;
    sem_post(&witness->asked);
    while (is_alive(witness)) {
        if (is_stopped(witness)) /* with the whole job, of which only we were continued */
            kill(witness->pid, SIGCONT);
        struct timespec end;
        clock_gettime(CLOCK_REALTIME, &end);
        const uint64_t part_ns = (uint64_t)end.tv_nsec + CHECK_EVERY_NS;
        end.tv_sec += (time_t)(part_ns / SECOND_NS);
        end.tv_nsec = (long)(part_ns % SECOND_NS);
        if (sem_timedwait(&witness->answered, &end) == 0)
            return witness->sender == signal->si_pid;
    }
    return false;
}

bool witnesses_saw_group_get(const siginfo_t *signal)
{
    if (!witnesses || getpid() != owner)
        return false;
    keep_apart();
    const bool saw = has_copy(&witnesses[INSIDE], signal) && !has_copy(&witnesses[OUTSIDE], signal);
    keep_apart();
    return saw;
}

void witnesses_stop(void)
{
    if (!witnesses || getpid() != owner)
        return;
    for (struct witness *each = witnesses; each < witnesses + PLACE_COUNT; each++) {
        if (each->pid > 0 && is_alive(each))
            kill(each->pid, SIGKILL);
    }
    for (struct witness *each = witnesses; each < witnesses + PLACE_COUNT; each++) {
        if (each->pid > 0)
            waitpid(each->pid, NULL, 0);
    }
    munmap(witnesses, PLACE_COUNT * sizeof *witnesses);
    witnesses = NULL;
}
