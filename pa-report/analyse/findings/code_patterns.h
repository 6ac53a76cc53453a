/* Which sampled code a term's pattern matches. */
#ifndef REPORT_ANALYSE_FINDINGS_CODE_PATTERNS_H
#define REPORT_ANALYSE_FINDINGS_CODE_PATTERNS_H

#include "core/counts/profile.h"
#include "pa-report/analyse/judge/finding_rules.h"

/* For each site, how much of its time matches, from 0 to 1; NAN where the run does not hold the
 * text that the term looks at. The caller frees it. */
float *code_pattern_weights(const struct code_map *code, const struct term *term);

#endif
