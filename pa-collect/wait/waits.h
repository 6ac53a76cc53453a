/* The instrument that preloads pa-wait/'s library, and writes the waits that it timed. See
 * docs/waits.md. */
#ifndef PA_COLLECT_WAIT_WAITS_H
#define PA_COLLECT_WAIT_WAITS_H

#include "pa-collect/instrument/instrument.h"

/* With `tells_cost` it warns if a thread waited so often that the timing slowed it down. */
struct instrument *waits_new(bool tells_cost, bool logs_blocks);

#endif
