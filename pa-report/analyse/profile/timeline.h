/* A region's samples over time, by band. */
#ifndef REPORT_ANALYSE_PROFILE_TIMELINE_H
#define REPORT_ANALYSE_PROFILE_TIMELINE_H

#include "pa-report/analyse/profile/hot_spots.h"

struct time_slice {
    double start; /* in seconds from the program's */
    /* The mean number of CPUs in each sampled band, and then in none. */
    double cpus[MAX_SPOT_BANDS + 1];
};

struct timeline {
    struct time_slice *slices; /* the caller frees them */
    size_t count;
    double slice_seconds;
};

/* Of the selected threads, whatever the filters, in at most `most` whole slices. */
struct timeline timeline_find(const struct analysis *analysis, const struct spot_finder *finder,
                              const bool *selected, uint32_t region, size_t most);

#endif
