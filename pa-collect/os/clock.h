#ifndef PA_COLLECT_OS_CLOCK_H
#define PA_COLLECT_OS_CLOCK_H

#include <stdint.h>
#include <time.h>

#define MICROSECOND_NS UINT64_C(1000)
#define MILLISECOND_NS UINT64_C(1000000)
#define SECOND_NS UINT64_C(1000000000)
#define FOREVER_NS UINT64_MAX

static inline uint64_t clock_ns_of(struct timespec time)
{
    return (uint64_t)time.tv_sec * SECOND_NS + (uint64_t)time.tv_nsec;
}

static inline uint64_t clock_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return clock_ns_of(now);
}

static inline uint64_t clock_thread_cpu_ns(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return clock_ns_of(used);
}

static inline double clock_seconds(uint64_t duration_ns)
{
    return (double)duration_ns / (double)SECOND_NS;
}

#endif
