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

static uint32_t *slot_of(const struct names *names, const char *name)
{
    const uint64_t hash = hash_bytes(HASH_START, name, strlen(name));
    const size_t mask = names->slot_count - 1;
    size_t slot = (size_t)(hash ^ hash >> 32) & mask;
    while (names->slots[slot] != NO_INDEX && strcmp(names->items[names->slots[slot]], name) != 0)
        slot = (slot + 1) & mask;
    return &names->slots[slot];
}

uint32_t names_find(const struct names *names, const char *name)
{
    return names->slot_count ? *slot_of(names, name) : NO_INDEX;
}

static void grow(struct names *names)
{
    names->slot_count = names->slot_count ? 2 * names->slot_count : 16;
    names->slots = reallocate(names->slots, names->slot_count, sizeof *names->slots);
    memset(names->slots, 0xff, names->slot_count * sizeof *names->slots);
    for (uint32_t i = 0; i < names->count; i++)
        *slot_of(names, names->items[i]) = i;
}

uint32_t names_add(struct names *names, const char *name)
{
    if (2 * (size_t)names->count >= names->slot_count)
        grow(names);
    uint32_t *slot = slot_of(names, name);
    if (*slot == NO_INDEX) {
        *slot = names->count;
        *APPEND(names->items, names->count) = copy_text(name);
    }
    return *slot;
}

void names_free(struct names *names)
{
    for (uint32_t i = 0; i < names->count; i++)
        free(names->items[i]);
    free(names->items);
    free(names->slots);
    *names = (struct names){0};
}
