/* The runs that a command's inputs hold, and those of them that --run picks. */
#ifndef REPORT_CLI_RUNS_H
#define REPORT_CLI_RUNS_H

#include "core/counts/counts.h"

struct run_request {
    bool compare;       /* each input is read on its own */
    const char **picks; /* labels, patterns, or places such as 1,3-5; none picks all */
    size_t pick_count;
};

/* Starts as {0}. */
struct runs {
    struct run *inputs; /* the first run of each */
    size_t input_count;
    struct run **picked; /* in the order of the picks, and with distinct labels */
    size_t count;
    const char *label;     /* of them all */
    const char *file_stem; /* for the default output's name */
};

/* The caller frees `runs` either way. */
bool runs_read(struct runs *runs, const char *const *paths, size_t path_count,
               const struct run_request *request, const struct read_options *reading,
               struct error *error);
/* Calls them run1, run2 and so on, or the only one "run". */
void runs_number(struct runs *runs);
void runs_free(struct runs *runs);

#endif
