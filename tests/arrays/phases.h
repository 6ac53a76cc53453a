/* Each phase keeps a CPU busy for a fixed time, with the data that its comment names. */
#ifndef TESTS_ARRAYS_PHASES_H
#define TESTS_ARRAYS_PHASES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

enum { WORDS = 1 << 19 };
#define BYTES (WORDS * sizeof(uint64_t))
#define PHASE for (const double end = cpu_seconds() + 0.08; cpu_seconds() < end;)

static volatile uint64_t sink;

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The collector reads a process's log only while it lives, and may be slow to. */
__attribute__((destructor)) static void linger(void)
{
    const struct timespec rest = {0, 300000000};
    nanosleep(&rest, NULL);
}

/* One function for all arrays, so that only the address can tell them apart. */
__attribute__((noinline)) static void gather(uint64_t *words)
{
    memset(words, 1, BYTES);
    uint64_t state = 1, sum = 0;
    PHASE
    for (int i = 0; i < 100000; i++) {
        state = state * 6364136223846793005U + 1;
        sum += words[(state >> 40) % WORDS];
    }
    sink = sum;
}

#endif
