/* What the simulation says of each block's misses. Times the block's exact count, that gives its
 * misses in the whole run, however the windows fell among the program's phases. */
#ifndef PA_COLLECT_EXACT_MISS_RATES_H
#define PA_COLLECT_EXACT_MISS_RATES_H

#include "pa-collect/census/census.h"
#include "pa-collect/census/simulator.h"

/* Starts as {.is_whole = ...}. */
struct miss_rates {
    bool is_whole; /* all of the run was simulated */
    struct simulated_block *items;
    size_t count;
    struct index_map places;
};

void miss_rates_gather(struct miss_rates *rates, const struct simulator *simulator,
                       struct census *census);
/* For the block that ends in this site: the group's own if they are enough, else those of all
 * groups, else NULL. */
const struct simulated_block *miss_rates_find(const struct miss_rates *rates, uint32_t group,
                                              uint32_t last_site);
void miss_rates_free(struct miss_rates *rates);

#endif
