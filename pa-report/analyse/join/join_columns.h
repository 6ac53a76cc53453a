/* Puts a recording's columns under the model's events. */
#ifndef REPORT_ANALYSE_JOIN_JOIN_COLUMNS_H
#define REPORT_ANALYSE_JOIN_JOIN_COLUMNS_H

#include "pa-report/analyse/join/joined.h"

/* `targets` has the joined row for each of the recording's, or NO_INDEX. */
void columns_copy(struct joined *joined, const struct model *model, struct pass *pass,
                  const struct recording *recording, const uint32_t *targets, bool with_times);

#endif
