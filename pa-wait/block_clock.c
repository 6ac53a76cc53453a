#include "pa-wait/block_clock.h"

#include <errno.h>

#include "pa-region/link.h"
#include "pa-wait/loaded.h"

static __typeof__(&clock_gettime) own_clock_gettime;

static bool take_clock(const struct loaded *object, void *context)
{
    (void)context;
    if (loaded_defines(object, "__errno_location"))
        own_clock_gettime = (__typeof__(&clock_gettime))loaded_function(object, "clock_gettime");
    return own_clock_gettime != NULL;
}

bool block_clock_start(void)
{
    return loaded_search(take_clock, NULL);
}

uint64_t block_clock_read(clockid_t clock)
{
    const int saved_errno = errno;
    struct timespec now = {0};
    if (!atomic_load_explicit(&pa_engine_absent, memory_order_relaxed))
        own_clock_gettime(clock, &now);
    errno = saved_errno;
    return (uint64_t)now.tv_sec * UINT64_C(1000000000) + (uint64_t)now.tv_nsec;
}
