#include "pa-collect/translate/history.h"

#include <stdlib.h>

#include "core/util/memory.h"

/* A trap costs as much as translating several fragments in vain. */
enum { DISTRICT_BITS = 15, SPACES_PER_RUN = 4 };

/* Two keys that meet only spoil a guess. */
static uint64_t district_key(const struct code_object *object, uint64_t address)
{
    return (uintptr_t)object * UINT64_C(0x9e3779b97f4a7c15) + (address >> DISTRICT_BITS);
}

static void note_run(struct history *history, const struct block *block, bool is_looked_up,
                     uint64_t space)
{
    const uint64_t address = block->address - block->bias;
    const uint32_t number = index_map_add(
        &history->district_places, district_key(block->object, address), history->district_count);
    if (number == history->district_count)
        (void)APPEND(history->districts, history->district_count);
    struct district *district = &history->districts[number];
    district->spaces += district->spaces == 0 || district->latest_space != space;
    district->latest_space = space;
    const uint32_t place = index_map_add(
        &history->start_places, (uint64_t)number << DISTRICT_BITS | address % (1 << DISTRICT_BITS),
        district->start_count);
    if (place == district->start_count)
        APPEND(district->starts, district->start_count)->address = address;
    district->starts[place].spaces++;
    district->starts[place].is_looked_up |= is_looked_up;
}

void history_learn(struct history *history, struct code_cache *cache, uint64_t space)
{
    for (struct fragment *fragment = cache->fragments;
         fragment < cache->fragments + cache->fragment_count; fragment++) {
        if (!fragment->unlearnt_block)
            continue;
        const struct block *block = &cache->blocks->items[fragment->unlearnt_block - 1];
        if (!block->has_run)
            continue;
        note_run(history, block, fragment->entry != 0, space);
        fragment->unlearnt_block = 0;
    }
}

uint32_t history_find(const struct history *history, const struct code_object *object,
                      uint64_t address)
{
    return index_map_find(&history->district_places, district_key(object, address));
}

bool history_expects(const struct district *district, const struct known_start *start)
{
    return start->spaces * SPACES_PER_RUN >= district->spaces;
}

void history_free(struct history *history)
{
    for (size_t i = 0; i < history->district_count; i++)
        free(history->districts[i].starts);
    free(history->districts);
    index_map_free(&history->district_places);
    index_map_free(&history->start_places);
}
