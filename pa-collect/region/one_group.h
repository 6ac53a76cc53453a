/* With --one-run, the totals as a pass that counted just one of the groups would have them. */
#ifndef PA_COLLECT_REGION_ONE_GROUP_H
#define PA_COLLECT_REGION_ONE_GROUP_H

#include "pa-collect/marks/totals.h"

/* `threads` have that group's counts. The result borrows from `totals`, and has no waits. */
struct region_totals region_one_group(const struct region_totals *totals,
                                      const struct table_settings *settings, uint32_t group,
                                      const struct thread_table *threads);
void region_one_group_free(struct region_totals *selection);

#endif
