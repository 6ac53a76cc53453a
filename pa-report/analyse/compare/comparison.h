/* Several runs, region by region: how each stands against the first. */
#ifndef REPORT_ANALYSE_COMPARE_COMPARISON_H
#define REPORT_ANALYSE_COMPARE_COMPARISON_H

#include "pa-report/analyse/compare/region_aliases.h"
#include "pa-report/analyse/findings/findings.h"
#include "pa-report/analyse/profile/loops.h"

enum comparison_kind {
    COMPARISON_SIDE_BY_SIDE, /* no run is a baseline */
    COMPARISON_OF_FIGURES,   /* their times are no measure of speed, as for two days of a system */
    COMPARISON_OF_SPEED,
};

enum significance { SIGNIFICANCE_UNKNOWN, SIGNIFICANCE_NOISE, SIGNIFICANCE_REAL };
extern const char *const significance_names[];

struct compared_run {
    const struct analysis *analysis;
    const bool *selected; /* for each row */
    const struct hot_regions *hot_regions;
    const struct loops *loops;
};

struct compared_subject {
    const char *region;
    const char *process; /* NULL for the whole job */
};

/* One region of one run. A number is NAN where it is unknown or does not apply. */
struct standing {
    uint32_t region; /* in that run; NO_INDEX if it has none of the name */
    uint32_t row;    /* the job's, or the named process's */
    size_t workers;  /* 0 if the input does not say */
    double time;
    double shortest; /* over the passes that were timed */
    double longest;
    size_t timed_passes;
    double clock;

    /* Against the baseline. */
    double speedup;
    enum basis basis;
    double noise; /* both runs' drift, in percent of the baseline's time */
    enum significance significance;
    double speedup_at_equal_clock; /* only if the clocks differ */
    double efficiency;             /* in percent; only if some run has other workers */
};

struct comparison {
    enum comparison_kind kind;
    struct compared_run *runs;
    size_t run_count;
    /* Those selected in any run: the one in focus, then by time. Each named process, such as a
     * system, follows as a region of its own: "CP of SYSA". */
    struct names regions;
    struct region_aliases aliases;
    struct compared_subject *subjects; /* for each of those */
    size_t subject_count;
    struct findings *findings; /* for each run, if there is a baseline */
    struct standing *standings;
};

/* Copies `runs`, but not what they point to. */
struct comparison *comparison_new(const struct compared_run *runs, size_t count,
                                  enum comparison_kind kind);
/* Accepts NULL. */
void comparison_free(struct comparison *comparison);

const struct standing *comparison_standing(const struct comparison *comparison, uint32_t region,
                                           size_t run);
/* The region that a job's or a named process's row stands for; else NO_INDEX. */
uint32_t comparison_region_of_row(const struct comparison *comparison, size_t run, size_t row);
/* Whether this run and the baseline both have the region. */
bool comparison_shares(const struct comparison *comparison, uint32_t region, size_t run);
bool comparison_has_alone(const struct comparison *comparison, uint32_t region, size_t run,
                          size_t other_run);
const char *comparison_label(const struct comparison *comparison, size_t run);

#endif
