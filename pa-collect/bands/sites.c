#include "pa-collect/bands/sites.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/names.h"

static size_t *slot_of(const struct band_sites *sites, const struct code_object *object,
                       uint64_t address)
{
    const uint64_t key[] = {(uintptr_t)object, address};
    for (uint64_t hash = hash_bytes(HASH_START, key, sizeof key);; hash++) {
        size_t *slot = &sites->slots[hash & (sites->slot_count - 1)];
        if (!*slot || (sites->items[*slot - 1].object == object &&
                       sites->items[*slot - 1].address == address))
            return slot;
    }
}

static void index_items(struct band_sites *sites, size_t slot_count)
{
    free(sites->slots);
    sites->slots = allocate(slot_count, sizeof *sites->slots);
    sites->slot_count = slot_count;
    for (size_t i = 0; i < sites->count; i++)
        *slot_of(sites, sites->items[i].object, sites->items[i].address) = i + 1;
}

struct band_site *sites_add(struct band_sites *sites, struct code_object *object, uint64_t address)
{
    if (2 * sites->count >= sites->slot_count)
        index_items(sites, sites->slot_count ? 2 * sites->slot_count : 256);
    size_t *slot = slot_of(sites, object, address);
    if (!*slot) {
        *APPEND(sites->items, sites->count) =
            (struct band_site){.object = object, .address = address};
        *slot = sites->count;
    }
    return &sites->items[*slot - 1];
}

struct band_site *sites_find(const struct band_sites *sites, struct code_object *object,
                             uint64_t address)
{
    const size_t slot = sites->count ? *slot_of(sites, object, address) : 0;
    return slot ? &sites->items[slot - 1] : NULL;
}

int site_order(const struct code_object *a, uint64_t a_address, const struct code_object *b,
               uint64_t b_address)
{
    return a == b ? COMPARE(a_address, b_address) : COMPARE((uintptr_t)a, (uintptr_t)b);
}

static int compare_sites(const void *first, const void *second)
{
    const struct band_site *a = first, *b = second;
    return site_order(a->object, a->address, b->object, b->address);
}

void sites_sort(struct band_sites *sites)
{
    if (!sites->count)
        return;
    qsort(sites->items, sites->count, sizeof *sites->items, compare_sites);
    index_items(sites, sites->slot_count);
}

void sites_free(struct band_sites *sites)
{
    free(sites->items);
    free(sites->slots);
    *sites = (struct band_sites){0};
}
