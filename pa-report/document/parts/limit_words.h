/* Why a threshold did not judge a value, in words made from the rule's own conditions. */
#ifndef REPORT_DOCUMENT_PARTS_LIMIT_WORDS_H
#define REPORT_DOCUMENT_PARTS_LIMIT_WORDS_H

#include "pa-report/analyse/judge/analysis.h"

/* A sentence for each verdict that passes over a value; NULL for the others. */
const char *const *rule_exemptions(struct arena *arena, const struct analysis *analysis,
                                   const struct rule *rule);

#endif
