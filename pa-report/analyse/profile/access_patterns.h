/* How each instruction walks through memory, from its stride and its loop's. */
#ifndef REPORT_ANALYSE_PROFILE_ACCESS_PATTERNS_H
#define REPORT_ANALYSE_PROFILE_ACCESS_PATTERNS_H

#include "pa-report/analyse/profile/arrays.h"

struct site_walk {
    enum access_pattern pattern;
    float stride_bytes; /* NAN if there is none */
    uint32_t group;     /* the same for a loop's accesses of one stride; else NO_INDEX */
};

/* One for each of the code map's sites, each judged alone. The caller frees them. */
struct site_walk *site_walks_find(const struct analysis *analysis);
/* An unrolled loop takes long steps, and still uses every line if its instructions together move
 * `bytes` of the array in an iteration. */
enum access_pattern site_walk_pattern(const struct site_walk *walk, double bytes);

#endif
