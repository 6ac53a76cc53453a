#include "pa-collect/exact/miss_rates.h"

#include <stdlib.h>

#include "core/util/memory.h"

enum { ENOUGH_RUNS = 1000 };

static uint64_t key_of(uint32_t group, uint32_t last_site)
{
    return (uint64_t)group << 32 | last_site;
}

static void add(struct miss_rates *rates, uint64_t key, const struct simulated_block *seen)
{
    const uint32_t place = index_map_add(&rates->places, key, rates->count);
    struct simulated_block *sum =
        place == rates->count ? APPEND(rates->items, rates->count) : &rates->items[place];
    sum->runs += seen->runs;
    for (size_t miss = 0; miss < MISS_COUNT; miss++)
        sum->misses[miss] += seen->misses[miss];
}

/* The same code is translated several times, from different starts, but ends at the same branch. */
void miss_rates_gather(struct miss_rates *rates, const struct simulator *simulator,
                       struct census *census)
{
    size_t count;
    const struct simulated_block *all = simulator_results(simulator, &count);
    for (const struct simulated_block *seen = all; seen < all + count; seen++) {
        const struct site_list list =
            census_sites(census, seen->block, census->blocks->items[seen->block].length);
        add(rates, key_of(seen->group, list.items[list.count - 1]), seen);
        add(rates, key_of(NO_INDEX, list.items[list.count - 1]), seen);
    }
}

const struct simulated_block *miss_rates_find(const struct miss_rates *rates, uint32_t group,
                                              uint32_t last_site)
{
    uint32_t place = index_map_find(&rates->places, key_of(group, last_site));
    if (place == NO_INDEX || (!rates->is_whole && rates->items[place].runs < ENOUGH_RUNS))
        place = index_map_find(&rates->places, key_of(NO_INDEX, last_site));
    return place == NO_INDEX ? NULL : &rates->items[place];
}

void miss_rates_free(struct miss_rates *rates)
{
    free(rates->items);
    index_map_free(&rates->places);
}
