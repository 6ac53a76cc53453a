/* hot STEP...: time in known functions. The steps are taken in turn.
 *
 *   first:MS, second:MS  the main thread uses that much CPU time in spin_first or spin_second
 *   threads:MS  thread "one" uses that much in spin_first, and "two" twice as much in spin_second
 *   fork:MS     a child process uses that much in spin_second
 *   exec:MS     a thread other than the main one runs this program again, for second:MS
 *   leave:MS    the same, but the main thread ends at once, and the other sleeps that long first
 *   sleep:MS
 *   unlink      deletes this program's file
 *   serve       until its input ends, "one" and "two" spin, and the main thread polls. It prints
 *               "ready" first, and fails if a system call is interrupted */
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/programs/burn.h"

enum { ROUND_STEPS = 200000, SERVING_MS = 5 };

static char *own_path;
static long step_ms;
static atomic_bool serving;

__attribute__((noinline)) static void spin_first(long milliseconds)
{
    const long end = cpu_microseconds() + 1000 * milliseconds;
    while (cpu_microseconds() < end)
        for (volatile int step = 0; step < ROUND_STEPS; step++)
            continue;
}

__attribute__((noinline)) static void spin_second(long milliseconds)
{
    const long end = cpu_microseconds() + 1000 * milliseconds;
    while (cpu_microseconds() < end)
        for (volatile int step = ROUND_STEPS; step > 0; step--)
            continue;
}

static void *one(void *unused)
{
    pthread_setname_np(pthread_self(), "one");
    do
        spin_first(step_ms);
    while (serving);
    return unused;
}

static void *two(void *unused)
{
    pthread_setname_np(pthread_self(), "two");
    do
        spin_second(2 * step_ms);
    while (serving);
    return unused;
}

static void *run_again(void *unused)
{
    char step[32];
    snprintf(step, sizeof step, "second:%ld", step_ms);
    execl(own_path, own_path, step, (char *)NULL);
    return unused;
}

static void *run_again_later(void *unused)
{
    usleep((useconds_t)(1000 * step_ms));
    return run_again(unused);
}

static void leave(void)
{
    start(run_again_later, NULL);
    pthread_exit(NULL);
}

/* epoll_wait is one of the calls that the kernel does not restart by itself. */
static void poll_until_input_ends(void)
{
    const int poller = epoll_create1(0);
    struct epoll_event event = {.events = EPOLLIN};
    epoll_ctl(poller, EPOLL_CTL_ADD, STDIN_FILENO, &event);
    puts("ready");
    fflush(stdout);
    int count;
    while ((count = epoll_wait(poller, &event, 1, 1)) == 0)
        continue;
    if (count < 0) {
        perror("epoll_wait");
        sleep(1); /* a fatal signal that another thread took goes first */
        exit(3);
    }
    serving = false;
}

static void run_threads(void)
{
    const pthread_t threads[] = {start(one, NULL), start(two, NULL)};
    if (serving)
        poll_until_input_ends();
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}

static void run_child(void)
{
    if (fork() == 0) {
        spin_second(step_ms);
        _exit(0);
    }
    wait(NULL);
}

static bool is(const char *step, const char *name)
{
    return strncmp(step, name, strlen(name)) == 0;
}

static void take(const char *step)
{
    const char *colon = strchr(step, ':');
    step_ms = colon ? number_in(colon + 1) : SERVING_MS;
    serving = is(step, "serve");
    if (is(step, "first:"))
        spin_first(step_ms);
    else if (is(step, "second:"))
        spin_second(step_ms);
    else if (is(step, "threads:") || serving)
        run_threads();
    else if (is(step, "fork:"))
        run_child();
    else if (is(step, "exec:"))
        pthread_join(start(run_again, NULL), NULL);
    else if (is(step, "leave:"))
        leave();
    else if (is(step, "sleep:"))
        usleep((useconds_t)(1000 * step_ms));
    else if (is(step, "unlink"))
        unlink(own_path);
    else
        abort();
}

int main(int argc, char **argv)
{
    own_path = argv[0];
    for (int i = 1; i < argc; i++)
        take(argv[i]);
    return 0;
}
