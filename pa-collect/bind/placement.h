/* The instrument of --bind: which core each thread gets.
 *
 * A process stays free within the cpuset until it creates a thread. Bound any earlier, it would
 * count one CPU when it decides how many threads to start. */
#ifndef PA_COLLECT_BIND_PLACEMENT_H
#define PA_COLLECT_BIND_PLACEMENT_H

#include "pa-collect/bind/cores.h"
#include "pa-collect/instrument/instrument.h"

/* Without `moves_threads` it only tells OpenMP. */
struct instrument *placement_new(const struct cores *cores, bool moves_threads);

#endif
