#include "core/util/number_set.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/order.h"

enum { FEWEST_SLOTS = 16 };

/* A slot holds its key's number plus 1, or 0 if it is empty. */
static uint32_t *slot_of(const struct number_set *set, uint64_t key)
{
    const uint64_t hash = (key ^ key >> 29) * UINT64_C(0x9e3779b97f4a7c15);
    size_t slot = (size_t)(hash >> 32) & (set->slot_count - 1);
    while (set->slots[slot] && set->keys[set->slots[slot] - 1] != key)
        slot = (slot + 1) & (set->slot_count - 1);
    return &set->slots[slot];
}

static void rebuild_slots(struct number_set *set)
{
    for (set->slot_count = FEWEST_SLOTS; set->slot_count <= 2 * (size_t)set->count;)
        set->slot_count *= 2;
    free(set->slots);
    set->slots = allocate(set->slot_count, sizeof *set->slots);
    for (uint32_t i = 0; i < set->count; i++)
        *slot_of(set, set->keys[i]) = i + 1;
}

uint32_t number_set_find(const struct number_set *set, uint64_t key)
{
    if (set->slots)
        return *slot_of(set, key) - 1;
    if (!set->count || key > set->keys[set->count - 1])
        return NO_INDEX;
    const uint64_t *known = bsearch(&key, set->keys, set->count, sizeof key, compare_wholes);
    return known ? (uint32_t)(known - set->keys) : NO_INDEX;
}

uint32_t number_set_add(struct number_set *set, uint64_t key)
{
    /* Files repeat a key, or a sequence of keys, so this spares most searches. */
    for (uint32_t i = set->last; i < set->count && i <= set->last + 1; i++)
        if (set->keys[i] == key)
            return set->last = i;
    const uint32_t known = number_set_find(set, key);
    if (known != NO_INDEX)
        return set->last = known;
    const bool ascends = !set->slots && (!set->count || key > set->keys[set->count - 1]);
    set->last = set->count;
    *APPEND(set->keys, set->count) = key;
    if (set->slots && 2 * (size_t)set->count < set->slot_count)
        *slot_of(set, key) = set->count;
    else if (!ascends)
        rebuild_slots(set);
    return set->last;
}

void number_set_free(struct number_set *set)
{
    free(set->keys);
    free(set->slots);
    *set = (struct number_set){0};
}
