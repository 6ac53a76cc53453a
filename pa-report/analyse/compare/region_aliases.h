/* fapp numbers its regions and other tools do not, so "solve:1" of one run is "solve" of another.
 */
#ifndef REPORT_ANALYSE_COMPARE_REGION_ALIASES_H
#define REPORT_ANALYSE_COMPARE_REGION_ALIASES_H

#include "core/util/names.h"

/* Starts as {0}. The two lists are in step. */
struct region_aliases {
    struct names plain;
    struct names numbered;
};

/* `regions` has each run's. Names are paired only where no run could mean another region. */
void region_aliases_find(struct region_aliases *aliases, const struct names *const *regions,
                         size_t run_count);
void region_aliases_free(struct region_aliases *aliases);

/* The name that all runs share: the plain one. */
const char *region_shared_name(const struct region_aliases *aliases, const char *name);
/* Where a run has the region of that shared name; NO_INDEX if it has not. */
uint32_t region_find_shared(const struct region_aliases *aliases, const struct names *regions,
                            const char *shared);

#endif
