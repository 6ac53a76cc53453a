/* What timed waits cost, for each row, kind of wait, routine and message size. */
#ifndef REPORT_ANALYSE_PROFILE_WAITS_H
#define REPORT_ANALYSE_PROFILE_WAITS_H

#include "pa-report/analyse/judge/analysis.h"

enum wait_figure {
    WAIT_CALLS,
    WAIT_SECONDS,
    WAIT_MEAN_SECONDS,
    WAIT_CALLS_PER_MILLION,
    WAIT_INSTRUCTIONS_LOST,
    WAIT_SHARE,
    WAIT_SHARE_OF_TIME,
    WAIT_FOR_OTHERS, /* these two are estimated parts of the seconds */
    WAIT_TRANSFER,
    WAIT_TRANSFER_SHARE_OF_TIME,
    WAIT_FIGURE_COUNT,
};
/* Their names in CSV and JSON. */
extern const char *const wait_figure_names[];

struct wait_line {
    uint32_t row;
    enum wait_kind kind;
    const char *routine; /* "" on the line that totals the kind */
    double bytes;        /* the size class's upper bound, or NAN */
    bool measured;
    double figures[WAIT_FIGURE_COUNT]; /* NAN where unknown */
};

/* By row, kind, and then longest first. Each row has a total for each kind. */
struct waits {
    struct wait_line *lines;
    size_t count;
};

/* Empty for a run of another tool. The caller frees `lines`. */
struct waits waits_find(const struct analysis *analysis, const bool *selected);
/* The lines of the rows from `first` up to `end`. They point into `waits`. */
struct waits waits_of_rows(const struct waits *waits, size_t first, size_t end);

#endif
