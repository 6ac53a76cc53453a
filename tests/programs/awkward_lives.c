/* awkward_lives STORY: ways of starting, tracing and ending threads and processes. */
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <ucontext.h>

#include "tests/programs/stories.h"

enum { MANY = 2000 };

static atomic_int counted;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *count(void *argument)
{
    counted++;
    return argument;
}

static void start_many_threads(void)
{
    for (int i = 0; i < MANY; i++)
        pthread_join(start(count, NULL), NULL);
    printf("%d threads\n", counted);
}

static void ask_to_be_traced(void)
{
    MUST(ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0);
    execl("/bin/echo", "echo", "traced", NULL);
}

static void trace_child(void)
{
    const pid_t child = start_child(ask_to_be_traced);
    MUST(WSTOPSIG(next_status(child, 0)) == SIGTRAP);
    MUST(ptrace(PTRACE_CONT, child, NULL, NULL) == 0);
    MUST(next_status(child, 0) == 0);
}

static void sleep_for_ever(void)
{
    pause();
}

static void attach_to_child(void)
{
    const pid_t child = start_child(sleep_for_ever);
    await_state(child, 'S');
    const long result = ptrace(PTRACE_ATTACH, child, NULL, NULL);
    puts(result == 0 && WIFSTOPPED(next_status(child, 0)) ? "attached" : "refused");
    kill(child, SIGKILL);
}

/* It goes on once the command that started it has returned, and the FIFO `go` is opened. */
static void become_daemon(void)
{
    MUST(daemon(1, 1) == 0);
    MUST(open("go", O_RDONLY) >= 0);
    use_threads();
    puts("still here");
}

static void *replace_program(void *argument)
{
    work(NULL);
    execl("/bin/echo", "echo", "replaced", NULL);
    return argument;
}

static void exec_from_thread(void)
{
    pthread_join(start(replace_program, NULL), NULL);
}

static void *outlive_main(void *argument)
{
    await_state(getpid(), 'Z');
    work(NULL);
    puts("outlived");
    return argument;
}

static void end_main_first(void)
{
    start(outlive_main, NULL);
    pthread_exit(NULL);
}

static void *work_for_ever(void *argument)
{
    while (!work(argument))
        counted++;
    return NULL;
}

static void exit_among_threads(void)
{
    for (int i = 0; i < 3; i++)
        start(work_for_ever, NULL);
    work(NULL);
    _exit(3);
}

static void use_vfork(void)
{
    use_threads();
    const pid_t child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
    if (child == 0) {
        execl("/bin/echo", "echo", "child", NULL);
        _exit(1);
    }
    printf("status %d\n", next_status(child, 0));
}

static void use_spawn(void)
{
    char name[] = "echo";
    char word[] = "child";
    pid_t child;
    MUST(posix_spawnp(&child, "no-such-program", NULL, NULL, (char *[]){name, NULL}, environ) != 0);
    MUST(posix_spawnp(&child, name, NULL, NULL, (char *[]){name, word, NULL}, environ) == 0);
    printf("status %d\n", next_status(child, 0));
}

static void fork_among_threads(void)
{
    start(work_for_ever, NULL);
    printf("status %d\n", next_status(start_child(use_threads), 0));
}

static void unlock(void *mutex)
{
    pthread_mutex_unlock(mutex);
}

static void *wait_for_ever(void *argument)
{
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&lock);
    pthread_cleanup_push(unlock, &lock);
    while (++counted)
        pthread_cond_wait(&never, &lock);
    pthread_cleanup_pop(1);
    return argument;
}

static void cancel_thread(void)
{
    const pthread_t thread = start(wait_for_ever, NULL);
    while (!counted)
        burn(1);
    lock_and_unlock(&lock);
    void *result;
    pthread_cancel(thread);
    pthread_join(thread, &result);
    lock_and_unlock(&lock);
    puts(result == PTHREAD_CANCELED ? "cancelled" : "returned"); /* NOLINT(performance-*) */
}

static void *die_with_lock(void *mutex)
{
    pthread_mutex_lock(mutex);
    counted++;
    return work(NULL);
}

static void inherit_lock(void)
{
    pthread_mutexattr_t robust;
    pthread_mutexattr_init(&robust);
    pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&lock, &robust);
    start(die_with_lock, &lock);
    while (!counted)
        burn(1);
    puts(pthread_mutex_lock(&lock) == EOWNERDEAD ? "owner died" : "locked");
}

static void stop_itself(void)
{
    raise(SIGSTOP);
    _exit(7);
}

static void continue_stopped_child(void)
{
    const pid_t child = start_child(stop_itself);
    MUST(WSTOPSIG(next_status(child, WUNTRACED)) == SIGSTOP);
    work(NULL);
    MUST(waitpid(child, NULL, WNOHANG) == 0);
    kill(child, SIGCONT);
    printf("status %d\n", WEXITSTATUS(next_status(child, 0)));
}

static void leave_orphan(void)
{
    start_child(use_threads);
}

static void reap_all(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    start_child(leave_orphan);
    while (waitpid(-1, NULL, __WALL) > 0)
        counted++;
    printf("%d reaped\n", counted);
}

static void switch_stacks(void)
{
    static char stack[1 << 16];
    static ucontext_t caller;
    static ucontext_t coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, use_threads, 0);
    MUST(swapcontext(&caller, &coroutine) == 0);
    puts("back");
}

static void use_openmp(void)
{
#pragma omp parallel num_threads(3)
#pragma omp single
    for (int i = 0; i < 6; i++) {
#pragma omp task
        {
            burn(3);
#pragma omp critical
            counted++;
        }
    }
    printf("%d tasks\n", counted);
}

int main(int argc, char **argv)
{
    static const struct story stories[] = {
        {"threads", start_many_threads},
        {"traceme", trace_child},
        {"attach", attach_to_child},
        {"daemon", become_daemon},
        {"exec-from-thread", exec_from_thread},
        {"main-ends-first", end_main_first},
        {"exit-among-threads", exit_among_threads},
        {"vfork", use_vfork},
        {"spawn", use_spawn},
        {"fork-among-threads", fork_among_threads},
        {"cancel", cancel_thread},
        {"robust-lock", inherit_lock},
        {"stopped-child", continue_stopped_child},
        {"subreaper", reap_all},
        {"coroutine", switch_stacks},
        {"openmp", use_openmp},
        {0},
    };
    return tell_story(argc, argv, stories);
}
