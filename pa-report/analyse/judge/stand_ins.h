/* A metric's stand-in takes the place of a formula that the input cannot feed. */
#ifndef REPORT_ANALYSE_JUDGE_STAND_INS_H
#define REPORT_ANALYSE_JUDGE_STAND_INS_H

#include "pa-report/analyse/judge/analysis.h"

/* Changes the analysis's model, so call it before its evaluation is made. It says which metrics
 * rest on figures that the input's tool printed. */
void stand_ins_apply(struct analysis *analysis);

#endif
