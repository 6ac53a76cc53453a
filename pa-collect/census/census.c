#include "pa-collect/census/census.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/census/spin.h"

enum { LEAST_SPINS = 1000, LONGEST_SPIN_BYTES = 256, OBJECT_SHIFT = 47 };

static uint64_t key_of(uint32_t object_number, uint64_t address)
{
    return (uint64_t)object_number << OBJECT_SHIFT ^ address;
}

static struct counted_site *find_site(const struct census *census, const struct code_object *object,
                                      uint64_t address)
{
    const uint32_t number = index_map_find(&census->object_numbers, (uintptr_t)object);
    const uint32_t place = index_map_find(&census->site_places, key_of(number, address));
    return place != NO_INDEX && census->sites[place].executions ? &census->sites[place] : NULL;
}

const struct counted_site *census_find(const struct census *census,
                                       const struct code_object *object, uint64_t address)
{
    return find_site(census, object, address);
}

uint64_t census_stretch(struct code_object *object, uint64_t address)
{
    enum { PAGE_BYTES = 4096 };
    struct code_function function;
    return code_object_function(object, address, &function) ? function.start
                                                            : address / PAGE_BYTES * PAGE_BYTES;
}

/* What all sites of a block share. Most blocks are in the same function as the last. */
static struct counted_site pattern_of(struct census *census, struct code_object *object,
                                      uint64_t start)
{
    const uint64_t stretch = census_stretch(object, start);
    if (object != census->latest.object || stretch != census->latest.stretch)
        census->latest = (struct counted_site){
            .object = object, .stretch = stretch, .is_waiting = code_is_waiting(object, start)};
    return census->latest;
}

static void add_members(struct census *census, const struct block *block)
{
    const uint8_t *bytes = census->blocks->bytes + block->first_byte;
    const uint64_t start = block->address - block->bias;
    const uint32_t object = index_map_add(&census->object_numbers, (uintptr_t)block->object,
                                          census->object_numbers.count);
    /* Code that is made at run time can differ from one time to the next. */
    const bool is_made = same_text(code_object_path(block->object), CODE_OBJECT_ANONYMOUS);
    const uint64_t salt =
        is_made ? hash_bytes(hash_bytes(HASH_START, &start, sizeof start), bytes, block->length)
                : 0;
    const struct counted_site pattern = pattern_of(census, block->object, start);
    uint32_t place = NO_INDEX;
    for (size_t offset = 0; offset < block->length;) {
        const uint32_t previous = place;
        place = offset ? census->sites[previous].next - 1 : NO_INDEX;
        if (place == NO_INDEX)
            place = index_map_add(&census->site_places, key_of(object, start + offset) ^ salt,
                                  census->site_count);
        if (offset)
            census->sites[previous].next = place + 1;
        if (place == census->site_count) {
            struct counted_site *site = APPEND(census->sites, census->site_count);
            *site = pattern;
            site->address = start + offset;
            site->length = (uint8_t)class_memo_classify(&census->classes, bytes + offset,
                                                        block->length - offset, &site->kind);
            site->is_pause = spin_is_pause(bytes + offset, site->length);
        }
        *APPEND(census->members, census->member_count) = place;
        offset += census->sites[place].length ? census->sites[place].length : block->length;
    }
}

struct site_list census_sites(struct census *census, uint32_t block, size_t length)
{
    if (!census->first_members[block]) {
        census->first_members[block] = (uint32_t)census->member_count + 1;
        add_members(census, &census->blocks->items[block]);
    }
    struct site_list list = {census->members + census->first_members[block] - 1, 0};
    for (size_t offset = 0; offset < length; list.count++)
        offset += census->sites[list.items[list.count]].length
                      ? census->sites[list.items[list.count]].length
                      : length;
    return list;
}

/* The program's own spin loops are waiting too. */
static void find_spinning_around(const struct census *census, const struct counted_site *pause)
{
    for (uint64_t address = pause->address - LONGEST_SPIN_BYTES;
         address != pause->address + LONGEST_SPIN_BYTES; address++) {
        struct counted_site *site = find_site(census, pause->object, address);
        if (site && !site->is_waiting && site->executions >= LEAST_SPINS)
            site->is_waiting = spin_includes(site->object, site->address);
    }
}

void census_take(struct census *census)
{
    const struct execution_tally *tally = census->tally;
    census->first_members = allocate(census->blocks->count, sizeof *census->first_members);
    for (const struct execution_count *count = tally->items; count < tally->items + tally->count;
         count++) {
        const struct site_list list = census_sites(census, count->block, count->length);
        for (size_t i = 0; !count->is_of_idle_lanes && i < list.count; i++)
            census->sites[list.items[i]].executions += (uint64_t)count->times;
    }
    for (size_t i = 0; i < census->site_count; i++)
        if (census->sites[i].is_pause && census->sites[i].executions >= LEAST_SPINS)
            find_spinning_around(census, &census->sites[i]);
}

void census_free(struct census *census)
{
    index_map_free(&census->site_places);
    index_map_free(&census->object_numbers);
    class_memo_free(&census->classes);
    free(census->sites);
    free(census->members);
    free(census->first_members);
}
