/* Why a metric has no value, and what would give it one. The caller frees each text. */
#ifndef REPORT_ANALYSE_JUDGE_ABSENCE_H
#define REPORT_ANALYSE_JUDGE_ABSENCE_H

#include "pa-report/analyse/judge/analysis.h"

/* Whether any row has a value. */
bool absence_has_values(const struct analysis *analysis, uint32_t metric);

/* A sentence; NULL if the metric has a value on every row that it applies to. */
char *absence_reason(const struct analysis *analysis, uint32_t index);

/* The titles of at most `most` metrics that need the missing pass. */
char *absence_pass_would_add(const struct analysis *analysis, const struct event_set *pass,
                             size_t most);

#endif
