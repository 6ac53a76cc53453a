#include "pa-collect/perf/creation_cost.h"

#include <linux/futex.h>
#include <sched.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/perf/counter.h"

enum { ROUNDS = 7, TRIALS = 21, STACK_BYTES = 16 << 10 };
enum {
    AS_A_THREAD = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM |
                  CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID
};

/* Apart, since joining depends on where the thread is run, and its noise would hide the rest. */
struct trial {
    uint64_t creating_ns;
    uint64_t joining_ns;
};

static int do_nothing(void *unused)
{
    (void)unused;
    return 0;
}

/* With the bare system calls: what pthread_create() adds varies by more than the events cost. */
static void create_and_join(uint64_t *creating_ns, uint64_t *joining_ns)
{
    static _Alignas(max_align_t) char stack[STACK_BYTES];
    _Atomic pid_t tid = 0; /* the kernel sets it, and clears it at the thread's end */
    const uint64_t start_ns = clock_thread_cpu_ns();
    clone(do_nothing, stack + sizeof stack, AS_A_THREAD, NULL, &tid, NULL, &tid);
    const uint64_t created_ns = clock_thread_cpu_ns();
    for (pid_t living; (living = atomic_load(&tid)) != 0;)
        syscall(SYS_futex, &tid, FUTEX_WAIT, living, NULL);
    *creating_ns = created_ns - start_ns;
    *joining_ns = clock_thread_cpu_ns() - created_ns;
}

static int compare_times(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* Since a disturbance only ever adds. */
static uint64_t lower_quartile(uint64_t times_ns[TRIALS])
{
    qsort(times_ns, TRIALS, sizeof *times_ns, compare_times);
    return times_ns[TRIALS / 4];
}

static void time_threads(struct trial *result)
{
    uint64_t creating_ns[TRIALS], joining_ns[TRIALS];
    for (size_t i = 0; i < TRIALS; i++)
        create_and_join(&creating_ns[i], &joining_ns[i]);
    *result = (struct trial){lower_quartile(creating_ns), lower_quartile(joining_ns)};
}

static void time_with_events(const struct perf_event_attr *events, size_t count,
                             struct trial *result)
{
    int *descriptors = NULL;
    size_t opened = 0;
    const int cpu_count = (int)sysconf(_SC_NPROCESSORS_CONF);
    for (size_t i = 0; i < count; i++) {
        struct perf_event_attr event = events[i];
        event.disabled = event.enable_on_exec = 0;
        for (int cpu = 0; cpu < cpu_count; cpu++)
            *APPEND(descriptors, opened) = counter_open(&event, 0, cpu, -1);
    }
    time_threads(result);
    while (opened-- > 0)
        if (descriptors[opened] >= 0)
            close(descriptors[opened]);
    free(descriptors);
}

/* The median of pairs, since the machine's pace can change by more than the events cost. */
uint64_t creation_cost_ns(const struct perf_event_attr *events, size_t count)
{
    uint64_t costs_ns[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        struct trial bare, loaded;
        time_threads(&bare);
        time_with_events(events, count, &loaded);
        costs_ns[round] = amount_less(loaded.creating_ns, bare.creating_ns) +
                          amount_less(loaded.joining_ns, bare.joining_ns);
    }
    qsort(costs_ns, ROUNDS, sizeof *costs_ns, compare_times);
    return costs_ns[ROUNDS / 2];
}
