/* How long each region was open directly inside each other one. */
#ifndef CORE_COUNTS_REGION_NESTING_H
#define CORE_COUNTS_REGION_NESTING_H

#include "core/util/number_set.h"

struct nested_time {
    uint32_t region; /* these two in `regions` */
    uint32_t parent;
    double nanoseconds; /* summed over threads */
};

/* Starts as {0}. */
struct region_nesting {
    struct names regions;
    struct number_set pairs;
    struct nested_time *times; /* for each pair */
};

void region_nesting_add(struct region_nesting *nesting, const char *region, const char *parent,
                        double nanoseconds);
void region_nesting_free(struct region_nesting *nesting);

#endif
