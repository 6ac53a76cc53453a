/* One run of the program, as its instruments see it. */
#ifndef PA_COLLECT_INSTRUMENT_EXECUTION_H
#define PA_COLLECT_INSTRUMENT_EXECUTION_H

#include "pa-collect/marks/totals.h"
#include "pa-collect/threads/intervals.h"

struct execution {
    const char *path;
    char *const *arguments;
    char **settings; /* NAME=VALUE for its environment */
    size_t setting_count;
    struct arena texts;

    struct counter_set *counters;
    struct child child; /* still running at the end, if it is taking its time over SIGTERM */
    struct following following;
    struct thread_table threads;
    struct intervals intervals;
    struct region_service marks;
    struct region_totals regions;
    int failure;      /* its exit status, or 0 if that is one that the user accepts */
    int fatal_signal; /* that ended it, or asked us to end */
    struct warnings warnings;
};

/* `settings` ends with NULL, and must outlive the execution's start. */
void execution_add_settings(struct execution *execution, char *const *settings);
/* The rows that come before those of the intervals. */
size_t execution_whole_rows(const struct execution *execution);

#endif
