/* How the sampled time of a region's functions and loops changed from the baseline. */
#ifndef REPORT_ANALYSE_COMPARE_CODE_CHANGES_H
#define REPORT_ANALYSE_COMPARE_CODE_CHANGES_H

#include "pa-report/analyse/compare/comparison.h"

enum code_kind { CODE_FUNCTION, CODE_LOOP };

/* In one run. A loop's time is without its inner loops', so that nothing counts twice. */
struct code_time {
    const char *function; /* NULL if the run has no sample of it; "" for unnamed code */
    const char *file;     /* a loop's source, if it has a line; else the object */
    uint32_t line;
    double seconds; /* of CPU time, summed over threads */
    double samples;
};

struct code_change {
    struct code_time before;
    struct code_time after;
    double range; /* half the width of the difference's sampling error */
};

struct code_changes {
    struct code_change *items; /* the caller frees them; the greatest change first */
    size_t count;
    bool is_known; /* both runs have samples of the whole region */
};

/* Those that changed by more than sampling explains, and by enough to matter. */
struct code_changes code_changes_find(const struct comparison *comparison, uint32_t region,
                                      size_t run, enum code_kind kind);

/* NULL if the run has no samples in the region. */
const struct hot_spots *compared_spots(const struct comparison *comparison, uint32_t region,
                                       size_t run);

static inline const struct code_time *code_change_place(const struct code_change *change)
{
    return change->after.function ? &change->after : &change->before;
}

#endif
