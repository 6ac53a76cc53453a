/* Runs the plan: the executions that are still to do, each saved as it ends, and then the report.
 */
#ifndef PA_COLLECT_RUN_DRIVER_H
#define PA_COLLECT_RUN_DRIVER_H

#include "pa-collect/plan/setup.h"

/* Prints its own errors, and returns the status to exit with. Under --launcher, `setup` takes on
 * the ranks' numbers of passes, if their nodes have others. */
int driver_run(struct setup *setup);

#endif
