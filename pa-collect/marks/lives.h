/* What the preloaded library tells of threads' starts and ends. */
#ifndef PA_COLLECT_MARKS_LIVES_H
#define PA_COLLECT_MARKS_LIVES_H

#include "pa-collect/marks/service.h"

/* Once the table is open, and before any process has it. */
void lives_open(struct region_service *service);
/* Takes the last words that have come, and returns the latest, or 0. */
table_offset lives_take(const struct region_service *service);
/* Gives them to the follower, and tells new threads whether to wait for it. */
void lives_pass_on(const struct region_service *service, table_offset latest);

#endif
