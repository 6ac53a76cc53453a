#include "pa-report/read/fujitsu/fapp_clocks.h"

#include <inttypes.h>

/* False if it takes more than 64 bits. */
static bool ticks_to_nanoseconds(uint64_t *time, uint64_t hz)
{
    enum { GIGA = 1000000000 };
    if (GIGA % hz == 0) /* as usual, and far cheaper */
        return !__builtin_mul_overflow(*time, GIGA / hz, time);
    const long double nanoseconds = (long double)*time * GIGA / (long double)hz + 0.5L;
    *time = nanoseconds < 0x1p64L ? (uint64_t)nanoseconds : 0;
    return nanoseconds < 0x1p64L;
}

bool fapp_clocks_apply(const struct fapp_clocks *clocks, struct recording *recording,
                       struct error *error)
{
    if (!clocks->timer_hz)
        return FAIL(error,
                    "%s:1: no 'Timer clock frequency' is given, so times cannot be known; restore "
                    "the FAPP-info rows",
                    recording->path);
    struct count_column *mhz = &recording->columns[COLUMN_MHZ];
    uint64_t *elapsed = recording->columns[COLUMN_ELAPSED].counts;
    size_t range = 0;
    for (size_t row = 0; row < recording->row_count; row++) {
        if (!ticks_to_nanoseconds(&elapsed[row], clocks->timer_hz))
            return FAIL(error,
                        "%s:%" PRIu32 ": CNTVCT comes to centuries; restore the original file",
                        recording->path, recording->rows[row].line);
        const uint32_t process = recording->threads[recording->rows[row].thread].process;
        /* Processes come in the order of their ranges, so the search goes on from the last. */
        for (size_t tried = 0; tried < clocks->range_count; tried++) {
            if (process >= clocks->ranges[range].first && process <= clocks->ranges[range].last) {
                mhz->counts[row] = clocks->ranges[range].mhz;
                mhz->counted[row] = true;
                break;
            }
            range = (range + 1) % clocks->range_count;
        }
    }
    return true;
}
