/* A run: the passes that are still to do, each saved as it ends, and then the report. */
#ifndef PA_COLLECT_RUN_RUN_H
#define PA_COLLECT_RUN_RUN_H

#include "pa-collect/plan/setup.h"

/* Prints its own errors, and returns the status to exit with. */
int collect_run(const struct setup *setup);

#endif
