#include "pa-collect/os/index_map.h"

#include <stdlib.h>

#include "core/util/memory.h"

/* Keys that differ only in their last bits get neighbouring slots, which spares cache misses. */
enum { LEAST_CAPACITY = 64, NEAR_BITS = 5 };

struct index_slot {
    uint64_t key;
    uint32_t place; /* the index plus one, so that 0 is empty */
};

static struct index_slot *slot_of(const struct index_map *map, uint64_t key)
{
    const uint64_t far = key >> NEAR_BITS;
    const uint64_t hash = (far ^ far >> 29) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    size_t i = (hash + key % (1U << NEAR_BITS) / 2) & (map->capacity - 1);
    while (map->slots[i].place && map->slots[i].key != key)
        i = (i + 1) & (map->capacity - 1);
    return &map->slots[i];
}

static void grow(struct index_map *map)
{
    const struct index_map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : LEAST_CAPACITY;
    map->slots = allocate(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].place)
            *slot_of(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

uint32_t index_map_find(const struct index_map *map, uint64_t key)
{
    return map->capacity ? slot_of(map, key)->place - 1 : NO_INDEX;
}

uint32_t index_map_add(struct index_map *map, uint64_t key, size_t fresh)
{
    if (2 * map->count >= map->capacity)
        grow(map);
    struct index_slot *slot = slot_of(map, key);
    if (!slot->place) {
        *slot = (struct index_slot){key, (uint32_t)fresh + 1};
        map->count++;
    }
    return slot->place - 1;
}

void index_map_free(struct index_map *map)
{
    free(map->slots);
    *map = (struct index_map){0};
}
