#include "pa-collect/translate/tally.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/translate/cache/code_cache.h"

enum { BLOCK_SHIFT = 1, LENGTH_SHIFT = 29, GROUP_SHIFT = 39 };

struct execution_count execution_count_of(const struct code_cache *cache, size_t counter,
                                          int64_t steps)
{
    const struct counter_meaning *meaning = &cache->counters[counter];
    if (meaning->runs == 0)
        return (struct execution_count){0, meaning->block, meaning->offset, true, steps};
    return (struct execution_count){0, meaning->block, cache->blocks->items[meaning->block].length,
                                    false, steps * meaning->runs};
}

uint32_t execution_tally_group(struct execution_tally *tally, struct tally_group group)
{
    const uint32_t place = index_map_add(
        &tally->group_places, (uint64_t)group.thread << 32 | group.context, tally->group_count);
    if (place == tally->group_count)
        *APPEND(tally->groups, tally->group_count) = group;
    return place;
}

void execution_tally_add(struct execution_tally *tally, struct execution_count count)
{
    const uint64_t key = (uint64_t)count.group << GROUP_SHIFT |
                         (uint64_t)count.block << BLOCK_SHIFT |
                         (uint64_t)count.length << LENGTH_SHIFT | (uint64_t)count.is_of_idle_lanes;
    const uint32_t place = index_map_add(&tally->places, key, tally->count);
    if (place == tally->count)
        *APPEND(tally->items, tally->count) = count;
    else
        tally->items[place].times += count.times;
}

void execution_tally_add_last(struct execution_tally *tally, struct execution_count count)
{
    *APPEND(tally->items, tally->count) = count;
}

void execution_tally_free(struct execution_tally *tally)
{
    free(tally->groups);
    free(tally->items);
    index_map_free(&tally->group_places);
    index_map_free(&tally->places);
}
