/* Finds passes in which the program did other work than in the first, as after a checkpoint. */
#ifndef REPORT_ANALYSE_JUDGE_OTHER_WORK_H
#define REPORT_ANALYSE_JUDGE_OTHER_WORK_H

#include "pa-report/analyse/judge/analysis.h"

/* Sets each recording's `other_work`, and makes such a pass's exact counts estimates. It needs the
 * counts, so it comes before the join. */
void other_work_mark(struct run *run);

/* What shows that the pass did other work in the region, as a clause that lives as long as the
 * run; NULL if nothing does. */
const char *other_work_evidence(const struct analysis *analysis, size_t pass, uint32_t region);

#endif
