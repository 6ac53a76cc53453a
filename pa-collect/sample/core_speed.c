#include "pa-collect/sample/core_speed.h"

#include <stddef.h>

#include "pa-collect/os/amount.h"

/* No core is this many times slower than another: a longer gap had a pause in it. */
enum { SLOWEST_RATIO = 5 };

/* Time in the kernel or off the CPU only lengthens a gap, so the short ones tell the speed. The
 * very shortest may follow a late interrupt. */
static uint64_t second_shortest(const uint64_t *gaps_ns, size_t count)
{
    uint64_t first = UINT64_MAX;
    uint64_t second = UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
        second = amount_min(second, amount_max(first, gaps_ns[i]));
        first = amount_min(first, gaps_ns[i]);
    }
    return second;
}

uint64_t core_speed_weigh(struct core_speed *speed, pid_t tid, uint64_t time_ns,
                          uint64_t nominal_ns)
{
    const uint64_t gap_ns = time_ns - speed->last_ns;
    if (tid == speed->last_tid && gap_ns < SLOWEST_RATIO * nominal_ns)
        speed->gaps_ns[speed->gap_count++ % CORE_SPEED_GAPS] = gap_ns;
    speed->last_tid = tid;
    speed->last_ns = time_ns;
    if (speed->gap_count < 2)
        return nominal_ns;
    return second_shortest(speed->gaps_ns, amount_min(speed->gap_count, CORE_SPEED_GAPS));
}
