/* The timer and the clock speeds that fapp states, which turn a row's ticks into times. */
#ifndef REPORT_READ_FAPP_CLOCKS_H
#define REPORT_READ_FAPP_CLOCKS_H

#include "core/counts/counts.h"

/* The recording's first columns; the events follow. */
enum { COLUMN_MHZ, COLUMN_CALLS, COLUMN_ELAPSED, COLUMN_CYCLES };

/* Of processes. */
struct clock_range {
    uint32_t first;
    uint32_t last;
    uint64_t mhz;
};

struct fapp_clocks {
    uint64_t timer_hz;
    struct clock_range *ranges;
    size_t range_count;
};

/* Makes nanoseconds of COLUMN_ELAPSED, and fills COLUMN_MHZ. */
bool fapp_clocks_apply(const struct fapp_clocks *clocks, struct recording *recording,
                       struct error *error);

#endif
