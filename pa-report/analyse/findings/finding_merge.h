/* Makes one finding of those that share a cause or may share their time, and ranks the rest. */
#ifndef REPORT_ANALYSE_FINDINGS_FINDING_MERGE_H
#define REPORT_ANALYSE_FINDINGS_FINDING_MERGE_H

#include "pa-report/analyse/findings/findings.h"

void findings_merge_and_rank(struct findings *findings);

#endif
