#include "pa-collect/perf/creation_cost.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/perf/counter.h"

enum { ROUNDS = 5, THREADS_A_ROUND = 20 };

static void *do_nothing(void *nothing)
{
    return nothing;
}

/* The best of a few rounds, since any one may be disturbed. */
static uint64_t time_creation_ns(void)
{
    uint64_t least_ns = FOREVER_NS;
    for (int round = 0; round < ROUNDS; round++) {
        const uint64_t start_ns = clock_thread_cpu_ns();
        pthread_t thread;
        for (int i = 0; i < THREADS_A_ROUND; i++)
            if (pthread_create(&thread, NULL, do_nothing, NULL) == 0)
                pthread_join(thread, NULL);
        least_ns = amount_min(least_ns, clock_thread_cpu_ns() - start_ns);
    }
    return least_ns / THREADS_A_ROUND;
}

uint64_t creation_cost_ns(const struct perf_event_attr *events, size_t count)
{
    const uint64_t bare_ns = time_creation_ns();
    int *descriptors = NULL;
    size_t opened = 0;
    const int cpu_count = (int)sysconf(_SC_NPROCESSORS_CONF);
    for (size_t i = 0; i < count; i++) {
        struct perf_event_attr event = events[i];
        event.disabled = event.enable_on_exec = 0;
        for (int cpu = 0; cpu < cpu_count; cpu++)
            *APPEND(descriptors, opened) = counter_open(&event, 0, cpu, -1);
    }
    const uint64_t loaded_ns = time_creation_ns();
    while (opened-- > 0)
        if (descriptors[opened] >= 0)
            close(descriptors[opened]);
    free(descriptors);
    return amount_less(loaded_ns, bare_ns);
}
