/* The kernel's generic events, under the names that perf gives them. */
#ifndef PA_COLLECT_PLAN_PERF_NAMES_H
#define PA_COLLECT_PLAN_PERF_NAMES_H

#include "pa-collect/perf/counter.h"

/* Ends with an entry whose name is NULL. */
extern const struct counter perf_names[];

/* Sets the counter's type and config. Letter case does not matter. */
bool perf_names_find(const char *name, struct counter *counter);

#endif
