#include "pa-report/analyse/profile/access_patterns.h"

#include <math.h>

enum { LINE_BYTES = 64 };

const char *const access_pattern_names[] = {"",        "fixed",     "sequential",
                                            "strided", "irregular", NULL};

/* What bursts saw goes before what the registers suggest. */
static void add_bursts(struct site_walk *walks, const struct profile *profile)
{
    for (size_t i = 0; i < profile->burst_count; i++) {
        const struct burst_count *burst = &profile->bursts[i];
        struct site_walk *walk = &walks[burst->site];
        walk->stride_bytes = fmaxf(walk->stride_bytes, fabsf(burst->stride_bytes));
        if (!isnan(burst->l1d_misses))
            walk->pattern = PATTERN_IRREGULAR;
    }
}

struct site_walk *site_walks_find(const struct analysis *analysis)
{
    const struct run *run = analysis->run;
    const uint32_t count = run->code.site_keys.count;
    struct site_walk *walks = allocate(count, sizeof *walks);
    for (uint32_t i = 0; i < count; i++)
        walks[i] = (struct site_walk){PATTERN_UNKNOWN, NAN, NO_INDEX};
    for (size_t r = 0; r < run->recording_count; r++)
        add_bursts(walks, &run->recordings[r]->profile);
    struct number_set groups = {0};
    for (uint32_t i = 0; i < count; i++) {
        const struct site *site = &run->code.sites[i];
        struct site_walk *walk = &walks[i];
        if (isnan(walk->stride_bytes))
            walk->stride_bytes = fabsf(site->stride_bytes);
        if (isnan(walk->stride_bytes))
            continue;
        walk->pattern = walk->stride_bytes == 0            ? PATTERN_FIXED
                        : walk->stride_bytes <= LINE_BYTES ? PATTERN_SEQUENTIAL
                                                           : PATTERN_STRIDED;
        if (site->loop != NO_INDEX)
            walk->group = number_set_add(
                &groups, number_pair(site->loop, (uint32_t)fminf(walk->stride_bytes, 1e9F)));
    }
    number_set_free(&groups);
    return walks;
}

enum access_pattern site_walk_pattern(const struct site_walk *walk, double bytes)
{
    return walk->pattern == PATTERN_STRIDED && 2 * bytes >= walk->stride_bytes ? PATTERN_SEQUENTIAL
                                                                               : walk->pattern;
}
