/* The instrument that adds what only regions have to each counting pass: their exclusive parts, the
 * durations of their calls, and their table. See docs/run-folder.md. */
#ifndef PA_COLLECT_REGION_REGIONS_H
#define PA_COLLECT_REGION_REGIONS_H

#include "pa-collect/instrument/instrument.h"

/* With `tells_misuse` it prints the program's mistakes in marking them. */
struct instrument *regions_new(bool tells_misuse);

#endif
