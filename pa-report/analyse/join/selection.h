/* The rows that --region and --process ask for. The job's row is always the whole job's. */
#ifndef REPORT_ANALYSE_JOIN_SELECTION_H
#define REPORT_ANALYSE_JOIN_SELECTION_H

#include "pa-report/analyse/join/joined.h"

struct rank_range {
    uint32_t first;
    uint32_t last;
};

/* An empty list selects everything. */
struct selection {
    const char **region_patterns;
    size_t pattern_count;
    struct rank_range *ranks;
    size_t range_count;
    struct names process_names;
};

/* Adds a list such as "0,4-7" or "SYSA,SYSB". */
bool selection_add_ranks(struct selection *selection, const char *list, struct error *error);

/* For each row, whether it is selected; the caller frees it. NULL if a pattern or the ranks match
 * nothing. */
bool *selection_apply(const struct selection *selection, const struct joined *joined,
                      struct error *error);

/* The patterns' texts stay. */
void selection_free(struct selection *selection);

#endif
