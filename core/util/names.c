#include "core/util/names.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static bool is_named(const struct names *names, uint32_t index, const char *name, size_t length)
{
    return strncmp(names->items[index], name, length) == 0 && !names->items[index][length];
}

static uint32_t *slot_of(const struct names *names, const char *name, size_t length)
{
    const uint64_t hash = hash_bytes(HASH_START, name, length);
    const size_t mask = names->slot_count - 1;
    size_t slot = (size_t)(hash ^ hash >> 32) & mask;
    while (names->slots[slot] != NO_INDEX && !is_named(names, names->slots[slot], name, length))
        slot = (slot + 1) & mask;
    return &names->slots[slot];
}

uint32_t names_find(const struct names *names, const char *name)
{
    return names->slot_count ? *slot_of(names, name, strlen(name)) : NO_INDEX;
}

static void grow(struct names *names)
{
    names->slot_count = names->slot_count ? 2 * names->slot_count : 16;
    names->slots = reallocate(names->slots, names->slot_count, sizeof *names->slots);
    memset(names->slots, 0xff, names->slot_count * sizeof *names->slots);
    for (uint32_t i = 0; i < names->count; i++)
        *slot_of(names, names->items[i], strlen(names->items[i])) = i;
}

uint32_t names_add_bytes(struct names *names, const char *name, size_t length)
{
    /* Files repeat a name, or a sequence of names, so this spares most hashing. */
    for (uint32_t i = names->last; i < names->count && i <= names->last + 1; i++)
        if (is_named(names, i, name, length))
            return names->last = i;
    if (2 * (size_t)names->count >= names->slot_count)
        grow(names);
    uint32_t *slot = slot_of(names, name, length);
    if (*slot == NO_INDEX) {
        *slot = names->count;
        *APPEND(names->items, names->count) = must_exist(strndup(name, length));
    }
    return names->last = *slot;
}

uint32_t names_add(struct names *names, const char *name)
{
    return names_add_bytes(names, name, strlen(name));
}

void names_free(struct names *names)
{
    for (uint32_t i = 0; i < names->count; i++)
        free(names->items[i]);
    free(names->items);
    free(names->slots);
    *names = (struct names){0};
}

uint32_t *name_map_at(struct name_map *map, const char *name)
{
    uint32_t count = map->keys.count;
    const uint32_t index = names_add(&map->keys, name);
    return index == count ? APPEND(map->values, count) : &map->values[index];
}

void name_map_free(struct name_map *map)
{
    names_free(&map->keys);
    free(map->values);
    map->values = NULL;
}
