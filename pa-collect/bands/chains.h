/* The dependencies that a loop carries from one iteration to the next. */
#ifndef PA_COLLECT_BANDS_CHAINS_H
#define PA_COLLECT_BANDS_CHAINS_H

#include "pa-collect/bands/walk.h"

/* After a run of the walk: sets the chain of `facts`, and marks the loads that chase pointers. */
void chains_find(const struct loop *loop, const struct walk *walk,
                 const struct calibration *calibration, struct loop_facts *facts);

#endif
