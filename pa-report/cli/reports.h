/* Analyses each run, and gathers what the outputs draw on. */
#ifndef REPORT_CLI_REPORTS_H
#define REPORT_CLI_REPORTS_H

#include "pa-report/cli/options.h"
#include "pa-report/document/comparison/report_set.h"

/* Starts as {0}. */
struct reports {
    struct report_set set;
    struct report_parts *parts; /* what the set points into, for each run */
    size_t part_count;
    struct rulebooks *rulebooks;
    struct template *templates; /* for each rulebook */
};

/* Unless the runs are compared, one in which nothing is selected is left out. The caller frees
 * `reports` either way. */
enum analysis_result reports_make(struct reports *reports, const struct runs *runs,
                                  const struct options *options, struct error *error);
void reports_free(struct reports *reports);

#endif
