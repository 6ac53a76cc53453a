/* What follows from the waits and roles that the preloaded library recorded. */
#ifndef PA_COLLECT_WAIT_TIMED_H
#define PA_COLLECT_WAIT_TIMED_H

#include "pa-collect/marks/totals.h"

/* The library labels only the first thread of a daemon that MPI_Init starts. */
void timed_waits_spread_roles(const struct thread_table *threads);
/* Warns if a thread waited so often that the timing slowed it down. */
void timed_waits_check_cost(const struct region_totals *totals, struct warnings *warnings);

#endif
