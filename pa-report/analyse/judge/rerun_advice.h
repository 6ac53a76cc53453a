/* What one run of the program could not give, and the pa-collect commands that would. */
#ifndef REPORT_ANALYSE_JUDGE_RERUN_ADVICE_H
#define REPORT_ANALYSE_JUDGE_RERUN_ADVICE_H

#include "pa-report/analyse/judge/analysis.h"

bool is_one_run(const struct joined *joined);

/* The first runs the program again for each pass, and the second adds an exact pass to this run's
 * folder. The caller frees them. */
char *rerun_command(const struct joined *joined);
char *rerun_exact_command(const struct joined *joined);
/* Whether an exact pass could be added to this one run. */
bool rerun_can_add_exact_pass(const struct analysis *analysis);

/* Warns of counts that took too few turns, and gives the commands as advice. */
void rerun_add_notes(const struct analysis *analysis);

#endif
