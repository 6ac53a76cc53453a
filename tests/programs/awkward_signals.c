/* awkward_signals STORY: signals, timers, crashes, and calls that nothing should interrupt. */
#include <signal.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/time.h>

#include "tests/programs/stories.h"

enum { TIMEOUT_MS = 60, MANY = 20000 };

static volatile sig_atomic_t caught;
static char *guarded_page;

static void count(int number)
{
    (void)number;
    caught++;
}

static void handle(int number, void (*handler)(int))
{
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
    MUST(sigaction(number, &action, NULL) == 0);
}

static sigset_t block(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigprocmask(SIG_BLOCK, &only, NULL);
    return only;
}

static void tell_outcome(long result)
{
    puts(result < 0 && errno == EINTR ? "interrupted" : "timed out");
}

static void await_sleeping_parent(void)
{
    await_state(getppid(), 'S');
}

static void poll_while_child_exits(void)
{
    struct epoll_event event;
    const int poller = epoll_create1(0);
    const pid_t child = start_child(await_sleeping_parent);
    tell_outcome(epoll_wait(poller, &event, 1, TIMEOUT_MS));
    kill(child, SIGKILL);
}

static void await_signal_while_child_exits(void)
{
    const sigset_t awaited = block(SIGUSR1);
    const pid_t child = start_child(await_sleeping_parent);
    tell_outcome(sigtimedwait(&awaited, NULL, &(struct timespec){0, TIMEOUT_MS * 1000000L}));
    kill(child, SIGKILL);
}

static void receive_while_child_exits(void)
{
    int ends[2];
    char byte;
    const struct timeval timeout = {0, TIMEOUT_MS * 1000L};
    MUST(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    MUST(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) == 0);
    const pid_t child = start_child(await_sleeping_parent);
    tell_outcome(recv(ends[0], &byte, 1, 0));
    kill(child, SIGKILL);
}

static void poll_between_work(void)
{
    struct epoll_event event;
    const int poller = epoll_create1(0);
    int failures = 0;
    for (int round = 0; round < 40; round++) {
        burn(1);
        failures += epoll_wait(poller, &event, 1, 1) != 0;
    }
    printf("%d interrupted\n", failures);
}

static void raise_many(void)
{
    handle(SIGUSR1, count);
    for (int i = 0; i < MANY; i++)
        raise(SIGUSR1);
    printf("%d caught\n", caught);
}

static void profile_itself(void)
{
    handle(SIGPROF, count);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    while (caught < 5)
        burn(1);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    puts("profiled");
}

static void end_read_by_alarm(void)
{
    int ends[2];
    char byte;
    MUST(pipe(ends) == 0);
    handle(SIGALRM, count);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 10000}, {0, 10000}}, NULL);
    const ssize_t result = read(ends[0], &byte, 1);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    tell_outcome(result);
}

static void open_page(int number)
{
    count(number);
    mprotect(guarded_page, 1, PROT_READ | PROT_WRITE);
}

/* As a garbage collector's write barrier does. */
static void mend_faults(void)
{
    static char stack[1 << 16];
    MUST(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0);
    guarded_page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    handle(SIGSEGV, open_page);
    for (int i = 0; i < 2000; i++) {
        mprotect(guarded_page, 1, PROT_READ);
        *(volatile char *)guarded_page = 1;
    }
    printf("%d caught\n", caught);
}

static void catch_trap(void)
{
    handle(SIGTRAP, count);
    raise(SIGTRAP);
    printf("%d caught\n", caught);
}

static void read_queued(void)
{
    const sigset_t awaited = block(SIGRTMIN);
    const int queue = signalfd(-1, &awaited, SFD_NONBLOCK);
    for (int value = 1; value <= 3; value++)
        sigqueue(getpid(), SIGRTMIN, (union sigval){.sival_int = value});
    work(NULL);
    for (struct signalfd_siginfo info; read(queue, &info, sizeof info) > 0;)
        printf("%d from %s\n", info.ssi_int,
               (pid_t)info.ssi_pid == getpid() ? "itself" : "another");
}

static void show_dispositions(void)
{
    use_threads();
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number <= SIGRTMAX; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) != 0) /* the C library's own */
            continue;
        if (action.sa_handler != SIG_DFL)
            printf("%d %s\n", number, action.sa_handler == SIG_IGN ? "ignored" : "handled");
        if (sigismember(&blocked, number))
            printf("%d blocked\n", number);
    }
}

static void catch_ctrl_c(void)
{
    const sigset_t awaited = block(SIGINT);
    MUST(write(open("/dev/tty", O_WRONLY), "ready:", 6) == 6);
    for (int number = sigwaitinfo(&awaited, NULL); number == SIGINT;
         number = sigtimedwait(&awaited, NULL, &(struct timespec){0, TIMEOUT_MS * 1000000L}))
        puts("caught");
}

static void *fault(void *argument)
{
    work(NULL);
    *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
    return argument;
}

static void crash_in_thread(void)
{
    pthread_join(start(fault, NULL), NULL);
}

static void give_up(void)
{
    work(NULL);
    fputs("giving up\n", stderr);
    abort();
}

static void be_killed(void)
{
    use_threads();
    raise(SIGKILL);
}

int main(int argc, char **argv)
{
    static const struct story stories[] = {
        {"epoll", poll_while_child_exits},
        {"sigtimedwait", await_signal_while_child_exits},
        {"recv", receive_while_child_exits},
        {"event-loop", poll_between_work},
        {"many", raise_many},
        {"sigprof", profile_itself},
        {"alarm", end_read_by_alarm},
        {"write-barrier", mend_faults},
        {"trap", catch_trap},
        {"queued", read_queued},
        {"dispositions", show_dispositions},
        {"ctrl-c", catch_ctrl_c},
        {"crash", crash_in_thread},
        {"abort", give_up},
        {"killed", be_killed},
        {0},
    };
    return tell_story(argc, argv, stories);
}
