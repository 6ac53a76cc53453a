/* Names the ranks that did not finish a pass. */
#ifndef PA_COLLECT_RUN_CASUALTIES_H
#define PA_COLLECT_RUN_CASUALTIES_H

#include "pa-collect/run/agreement.h"

/* As "rank 1 failed with status 3; ranks 0, 2-7 were stopped"; empty if all finished. The caller
 * frees it. */
char *casualties_describe(const struct job_pass *found);
/* The exit status of the first rank whose program failed, or 0. */
int casualties_exit_status(const struct job_pass *found);

#endif
