/* The names that libpfm4 has for this CPU's events. */
#ifndef PA_COLLECT_PLAN_PFM_NAMES_H
#define PA_COLLECT_PLAN_PFM_NAMES_H

#include "pa-collect/perf/counter.h"

/* Sets the counter's type and codes. Otherwise `advice` is what to add to the refusal, or NULL. */
bool pfm_names_find(const char *name, struct counter *counter, const char **advice);

#endif
