#include "pa-collect/translate/cache/code_cache.h"

#include <stdlib.h>

#include "core/util/memory.h"

enum { FIRST_OFFSET = 64, PARTS = 16, HOT_PARTS = 10, CODE_PARTS = 15 };
enum { MOST_FRAGMENT_BYTES = 1 << 20, MOST_FRAGMENT_COUNTERS = 1 << 12 };

void code_cache_init(struct code_cache *cache)
{
    const uint32_t cold = cache->bytes / PARTS * HOT_PARTS;
    const uint32_t literals = cache->bytes / PARTS * CODE_PARTS;
    cache->zones[ZONE_HOT] = (struct zone){.next = FIRST_OFFSET, .end = cold};
    cache->zones[ZONE_COLD] = (struct zone){.next = cold, .end = literals};
    cache->zones[ZONE_LITERALS] = (struct zone){.next = literals, .end = cache->bytes};
}

void code_cache_free(struct code_cache *cache)
{
    for (size_t i = 0; i < ZONE_COUNT; i++)
        free(cache->zones[i].points);
    for (size_t i = 0; i < FLAVOUR_COUNT; i++)
        index_map_free(&cache->fragments_by_address[i]);
    free(cache->fragments);
    free(cache->links);
    free(cache->traps);
    free(cache->counters);
}

bool code_cache_has_room(const struct code_cache *cache)
{
    for (size_t i = 0; i < ZONE_COUNT; i++)
        if (cache->zones[i].next + MOST_FRAGMENT_BYTES > cache->zones[i].end)
            return false;
    return cache->counter_count + MOST_FRAGMENT_COUNTERS <= MOST_COUNTERS_IN_AREA;
}

uint32_t code_cache_fragment(struct code_cache *cache, uint64_t address, enum flavour flavour)
{
    const uint32_t number =
        index_map_add(&cache->fragments_by_address[flavour], address, cache->fragment_count);
    if (number == cache->fragment_count)
        *APPEND(cache->fragments, cache->fragment_count) =
            (struct fragment){.address = address, .latest_link = NO_INDEX, .flavour = flavour};
    return number;
}

bool code_cache_is_translated(const struct code_cache *cache, uint64_t address,
                              enum flavour flavour)
{
    const uint32_t number = index_map_find(&cache->fragments_by_address[flavour], address);
    return number != NO_INDEX && cache->fragments[number].body;
}

bool code_cache_holds(const struct code_cache *cache, uint64_t address)
{
    return address - cache->address < cache->bytes / PARTS * CODE_PARTS;
}

const struct point *code_cache_point(const struct code_cache *cache, uint64_t address)
{
    const uint64_t offset = address - cache->address;
    const bool is_hot = offset < cache->bytes / PARTS * HOT_PARTS;
    const struct zone *zone = &cache->zones[is_hot ? ZONE_HOT : ZONE_COLD];
    size_t later = 1;
    for (size_t end = zone->point_count; later < end;) {
        const size_t middle = later + (end - later) / 2;
        if (zone->points[middle].offset <= offset)
            later = middle + 1;
        else
            end = middle;
    }
    return &zone->points[later - 1];
}
