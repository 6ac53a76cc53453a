/* The sampled loops of each region, with their time and their work: docs/profile.md. */
#ifndef REPORT_ANALYSE_PROFILE_LOOPS_H
#define REPORT_ANALYSE_PROFILE_LOOPS_H

#include "pa-report/analyse/profile/loop_work.h"

/* Times and counts include those of inner loops, and rates are over CPU time: one thread's. */
enum loop_figure {
    LOOP_SECONDS,
    LOOP_SHARE,
    LOOP_OWN_SHARE,
    LOOP_ITERATIONS,
    LOOP_TRIPS,
    LOOP_CYCLES,
    LOOP_LEAST_CYCLES,
    LOOP_INSTRUCTIONS,
    LOOP_IPC,
    LOOP_FP_OPS,
    LOOP_MFLOPS,
    LOOP_VECTOR_BITS, /* 0 if it is scalar */
    LOOP_LOAD_BYTES,
    LOOP_STORE_BYTES,
    LOOP_L1D_MISSES,
    LOOP_L2_MISSES,
    LOOP_MEMORY_BYTES,
    LOOP_MEMORY_THROUGHPUT,
    LOOP_INTENSITY,
    LOOP_FOOTPRINT,
    LOOP_FIGURE_COUNT
};

struct loop_figure_kind {
    const char *name; /* in CSV and JSON; a metric of this name has the same meaning */
    const char *unit;
    bool has_range;
};
extern const struct loop_figure_kind loop_figure_kinds[LOOP_FIGURE_COUNT];

/* Texts are "" where they are unknown. */
struct loop_line {
    const struct code_loop *loop;
    const char *object;
    const char *function;
    const char *file;
    uint64_t address;
    uint64_t parent_address; /* if it has a depth */
    uint32_t depth;          /* 0 for an outermost loop */
    uint32_t site;           /* its hottest */
    struct amount figures[LOOP_FIGURE_COUNT];
    double bands[MAX_SPOT_BANDS]; /* in percent; NAN if samples have none */
    const char *limit;            /* what sets the least cycles: "throughput" or "latency" */
    const char *strides;          /* of its own accesses, in bytes, such as "8 4096 irregular" */
    const char *remark;           /* why the compiler did not vectorise it */
};

struct region_loops {
    const struct hot_spots *spots;
    struct loop_line *lines; /* each before its inner loops, and the longest first */
    size_t count;
    bool has_withheld; /* some figure's range was too wide to act on */
};

struct loops {
    struct arena arena;
    struct region_loops *regions; /* those of the hot regions that have a loop, in their order */
    size_t count;
};

struct loops loops_find(const struct analysis *analysis, const bool *selected,
                        const struct hot_regions *hot_regions);
void loops_free(struct loops *loops);

/* One for each of the code map's loops. The caller frees them. */
struct loop_time *loop_times_find(const struct code_map *code, const struct hot_spots *spots);

/* Among the sampled bands, the loop's largest; SIZE_MAX if it has none. */
size_t loop_main_band(const struct region_loops *region, const struct loop_line *line);

#endif
