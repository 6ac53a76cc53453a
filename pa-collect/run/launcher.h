/* --launcher: starts a collector for each rank, once for each pass. */
#ifndef PA_COLLECT_RUN_LAUNCHER_H
#define PA_COLLECT_RUN_LAUNCHER_H

#include "pa-collect/plan/setup.h"

/* Returns the exit status. `setup` takes on the ranks' plan, if their nodes have another. */
int launcher_run(struct setup *setup);

#endif
