/* The data that each region's sampled loads and stores touch: docs/profile.md. */
#ifndef REPORT_ANALYSE_PROFILE_ARRAYS_H
#define REPORT_ANALYSE_PROFILE_ARRAYS_H

#include "pa-report/analyse/profile/hot_spots.h"

enum access_pattern {
    PATTERN_UNKNOWN,
    PATTERN_FIXED,      /* the same address again and again */
    PATTERN_SEQUENTIAL, /* every cache line in turn */
    PATTERN_STRIDED,    /* even steps that skip lines */
    PATTERN_IRREGULAR,
    PATTERN_COUNT
};
extern const char *const access_pattern_names[];

/* How an array is used, by one instruction or by all. Times are CPU time. */
struct array_usage {
    double seconds;
    double samples; /* whose registers showed the address: all the evidence that there is */
    double bands[MAX_SPOT_BANDS]; /* in percent; NAN if samples have none */
    /* The time on cache lines that another thread was seen to write meanwhile: elsewhere in the
     * line, or in the very bytes. Both are lower bounds, and near the truth only for few lines. */
    double false_sharing_seconds;
    double true_sharing_seconds;
    double span_bytes;           /* of the pages that one thread went over; NAN if unknown */
    enum access_pattern pattern; /* of all: the one with most time, if it has half */
    double stride_bytes;         /* in an iteration of the machine code; NAN if there is none */
};

struct array_line {
    const struct data_array *array; /* its kind, size, and where it is allocated or declared */
    const char *label;              /* its name, else FILE:LINE of its allocation; never "" */
    const char *place;              /* FILE:LINE without the folder; "" if unknown */
    double share;                   /* of the region's selected samples, in percent */
    uint32_t site;                  /* the instruction with most of its time */
    struct array_usage usage;
};

/* An instruction and an array that it touches. The instruction's time is divided among them. */
struct array_access {
    uint32_t site;
    uint32_t line; /* in `lines` */
    double part;   /* of the instruction's accesses; what its parts lack of 1 has no name */
    struct array_usage usage;
};

struct region_arrays {
    const struct hot_spots *spots;
    struct array_line *lines; /* the longest first */
    size_t count;
    /* By site, then the largest part first. An instruction of a hot loop may be here with no time.
     */
    struct array_access *accesses;
    size_t access_count;
    double unnamed_seconds; /* of loads and stores whose data has no name */
    struct arena arena;
};

struct array_finder;

/* `selected` picks the processes, and NULL takes all. The analysis must outlive the finder. */
struct array_finder *array_finder_new(const struct analysis *analysis, const bool *selected);
void array_finder_free(struct array_finder *finder);

/* `spots` must list instructions, as hot_spots_unfiltered()'s do, and outlive the result. */
struct region_arrays region_arrays_find(struct array_finder *finder, const struct hot_spots *spots);
void region_arrays_free(struct region_arrays *region);
/* How many arrays the instruction touches, and the first of those accesses. */
size_t region_arrays_at(const struct region_arrays *region, uint32_t site,
                        const struct array_access **first);

/* Those of the hot regions that have an array, in their order. */
struct arrays {
    struct region_arrays *regions;
    size_t count;
};

struct arrays arrays_find(const struct analysis *analysis, const bool *selected,
                          const struct hot_regions *hot_regions);
void arrays_free(struct arrays *arrays);

#endif
