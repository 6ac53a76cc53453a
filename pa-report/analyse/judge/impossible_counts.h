/* Finds the counts of another tool that their thread's own cycles rule out, as after a counter's
 * false overflow. */
#ifndef REPORT_ANALYSE_JUDGE_IMPOSSIBLE_COUNTS_H
#define REPORT_ANALYSE_JUDGE_IMPOSSIBLE_COUNTS_H

#include "pa-report/analyse/judge/analysis.h"

/* Marks them as doubtful, and warns. Call it before any evaluation. */
void impossible_counts_mark(struct analysis *analysis);

#endif
