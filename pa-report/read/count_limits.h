/* Refuses an input that passes a limit of core/input_limits.h, before it costs much. */
#ifndef REPORT_READ_COUNT_LIMITS_H
#define REPORT_READ_COUNT_LIMITS_H

#include "core/counts/counts.h"

enum count_limit {
    LIMIT_EVENTS,
    LIMIT_THREADS,
    LIMIT_REGIONS,
    LIMIT_INTERVALS,
    LIMIT_PASSES,
    LIMIT_RUNS
};

bool limit_holds(enum count_limit limit, size_t count, const char *path, size_t line,
                 struct error *error);
/* Its events, threads and regions. Cheap enough to ask after each row. */
bool recording_within_limits(const struct recording *recording, size_t line, struct error *error);
/* Every limit, for this run and those that follow. */
bool runs_within_limits(const struct run *first, struct error *error);

#endif
