/* What each loop executed in a region, from the best source at hand: the exact pass, bursts, or
 * the rate of iterations that the samples' registers showed. */
#ifndef REPORT_ANALYSE_PROFILE_LOOP_WORK_H
#define REPORT_ANALYSE_PROFILE_LOOP_WORK_H

#include "pa-report/analyse/profile/hot_spots.h"

/* A number with half the width of its error range. */
struct amount {
    double number; /* NAN if it is unknown */
    double range;
    enum basis basis;
};

struct loop_time {
    double samples;
    double seconds;
    double own_seconds; /* outside its inner loops */
    double bands[MAX_SPOT_BANDS];
    uint32_t hottest_site;
};

enum work_kind {
    WORK_INSTRUCTIONS,
    WORK_FP_OPS,
    WORK_LOAD_BYTES,
    WORK_STORE_BYTES,
    WORK_L1D_MISSES, /* from here on they are simulated */
    WORK_L2_MISSES,
    WORK_MEMORY_BYTES,
    WORK_KIND_COUNT
};

struct loop_work {
    struct amount iterations;
    struct amount entries;
    struct amount totals[WORK_KIND_COUNT]; /* with its inner loops' */
    double time_error; /* of its time, as a part of it, unless the totals' ranges hold that */
};

/* One instruction's. NAN is unknown. */
struct site_work {
    double executions;
    double stride_bytes;
    bool is_watched; /* bursts saw its addresses, so with no stride it is irregular */
};

/* Valid until the finder's next call. */
struct region_work {
    const struct loop_work *loops; /* like the code map's */
    const struct site_work *sites;
    const uint32_t *loop_sites; /* those that lie in a loop: only these have their work */
    size_t loop_site_count;
};

struct work_finder;

struct work_finder *work_finder_new(const struct analysis *analysis, const bool *selected);
void work_finder_free(struct work_finder *finder);
/* `times` has an item for each loop. */
struct region_work work_finder_region(struct work_finder *finder, const struct hot_spots *spots,
                                      const struct loop_time *times);

#endif
