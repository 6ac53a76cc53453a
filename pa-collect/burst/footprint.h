/* Which misses of the second level go on to memory.
 *
 * No window warms the last level. But the more often windows meet the same lines, the smaller are
 * the data that the program goes round, and that size can be held against the cache's. */
#ifndef PA_COLLECT_BURST_FOOTPRINT_H
#define PA_COLLECT_BURST_FOOTPRINT_H

#include "pa-collect/burst/record.h"

struct memory_share {
    double least;
    double most;
};

/* One for each unit, for the caller to free. It sorts the windows' lines. */
struct memory_share *footprint_judge(const struct burst_record *record,
                                     const uint32_t *unit_of_block, uint32_t unit_count);

#endif
