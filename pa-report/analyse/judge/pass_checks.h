/* Compares the passes with each other: joining them is sound only if they did the same thing. */
#ifndef REPORT_ANALYSE_JUDGE_PASS_CHECKS_H
#define REPORT_ANALYSE_JUDGE_PASS_CHECKS_H

#include "pa-report/analyse/judge/analysis.h"

/* Drift above this, in percent, gets a warning. */
#define DRIFT_LIMIT 5.0

struct pass_checks;

/* Until their end the caller may evaluate metrics, but must not let the evaluation rest. */
struct pass_checks *pass_checks_begin(struct analysis *analysis);
/* Fills analysis->pass_figures, adds notes and frees the checks. Unless `same_job`, refuses
 * imported passes that differ too much to be of one job. */
bool pass_checks_end(struct pass_checks *checks, bool same_job, struct error *error);

/* A region's figures, one for each pass. */
const struct pass_figures *pass_checks_figures(const struct analysis *analysis, uint32_t region);

/* By how many percent `value` exceeds `reference`; NAN if either is unknown. */
double percent_change(double value, double reference);

#endif
