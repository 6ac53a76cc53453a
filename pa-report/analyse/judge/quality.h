/* Notes on how far a run's counts can be trusted, beyond what comparing passes shows. */
#ifndef REPORT_ANALYSE_JUDGE_QUALITY_H
#define REPORT_ANALYSE_JUDGE_QUALITY_H

#include "pa-report/analyse/judge/analysis.h"

/* A virtual PMU may accept events and read zero. Hides such columns from the formulas. */
void quality_drop_dead_counters(struct analysis *analysis);

void quality_add_notes(struct analysis *analysis);

/* The largest residual of a region's threads, as a share of that thread's total. */
struct residual {
    double percent; /* NAN if the tree is absent */
    size_t row;
};
struct residual quality_worst_residual(const struct analysis *analysis, const struct tree *tree,
                                       uint32_t region);

/* The least share, in percent, of a thread's time in which the pass counted, over some rows. */
double quality_lowest_coverage(const struct joined *joined, const struct pass *pass, size_t first,
                               size_t end);

/* The passes that lack a row, separated by commas; "" if none does. The caller frees it. */
char *quality_passes_lacking(const struct joined *joined, size_t row);

#endif
