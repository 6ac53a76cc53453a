#include "pa-collect/sample/block_list.h"

#include <stdlib.h>

#include "core/util/order.h"
#include "pa-collect/os/amount.h"

/* Sampled blocks lie unevenly, and an allocator adds a little to each. */
enum { WIDEST_GAP = 4, BLOCK_OVERHEAD_BYTES = 16, MOST_LOOKS = 64 };

static int by_start(const void *left, const void *right)
{
    return COMPARE(((const struct listed_block *)left)->start,
                   ((const struct listed_block *)right)->start);
}

static void put_in_order(struct listed_block *blocks, size_t count)
{
    qsort(blocks, count, sizeof *blocks, by_start);
    for (size_t i = 0; i < count; i++)
        blocks[i].reach = amount_max(i ? blocks[i - 1].reach : 0, blocks[i].end);
}

void block_list_fill(struct block_list *list, const struct logged_block *records, size_t count,
                     uint64_t from_ns)
{
    *list = (struct block_list){.items = reallocate(list->items, count + 1, sizeof *list->items)};
    for (uint32_t i = 0; i < count; i++) {
        const struct logged_block *record = &records[i];
        if (record->seal != block_seal(record) || record->died_ns <= from_ns)
            continue;
        list->mapping_count += i < LOGGED_MAPPINGS;
        list->items[list->count++] =
            (struct listed_block){.start = ~record->inverted_start,
                                  .end = ~record->inverted_start + record->bytes,
                                  .born_ns = record->born_ns,
                                  .died_ns = record->died_ns,
                                  .weight = record->weight,
                                  .record = i};
    }
    put_in_order(list->items, list->mapping_count);
    put_in_order(list->items + list->mapping_count, list->count - list->mapping_count);
}

void block_list_free(struct block_list *list)
{
    free(list->items);
}

static size_t count_starting_by(const struct listed_block *blocks, size_t count, uint64_t address)
{
    return LOWER_BOUND(i, count, blocks[i].start <= address);
}

/* If two overlap, the older one's release was missed. */
static const struct listed_block *find_in(const struct listed_block *blocks, size_t count,
                                          uint64_t address, uint64_t time_ns)
{
    const struct listed_block *found = NULL;
    for (size_t i = count_starting_by(blocks, count, address);
         i-- > 0 && blocks[i].reach > address;)
        if (address < blocks[i].end && block_lives_at(&blocks[i], time_ns) &&
            (!found || blocks[i].born_ns > found->born_ns))
            found = &blocks[i];
    return found;
}

const struct listed_block *block_list_find(const struct block_list *list, uint64_t address,
                                           uint64_t time_ns)
{
    if (!list->count)
        return NULL;
    const struct listed_block *block = find_in(list->items + list->mapping_count,
                                               list->count - list->mapping_count, address, time_ns);
    return block ? block : find_in(list->items, list->mapping_count, address, time_ns);
}

size_t block_list_neighbours(const struct block_list *list, uint64_t address, uint64_t time_ns,
                             const struct listed_block *neighbours[NEIGHBOURS])
{
    if (!list->count)
        return 0;
    const struct listed_block *blocks = list->items + list->mapping_count;
    const size_t count = list->count - list->mapping_count;
    const size_t after = count_starting_by(blocks, count, address);
    size_t found = 0;
    for (size_t side = 0; side < 2; side++) {
        const size_t before = found;
        for (size_t look = 0; look < MOST_LOOKS && found < before + NEIGHBOURS / 2; look++) {
            const size_t i = side ? after + look : after - 1 - look;
            if (i >= count)
                break;
            const uint64_t distance = side ? blocks[i].start - address : address - blocks[i].start;
            const uint64_t spacing =
                blocks[i].weight * (blocks[i].end - blocks[i].start + BLOCK_OVERHEAD_BYTES);
            if (blocks[i].weight > 1 && block_lives_at(&blocks[i], time_ns) &&
                distance / WIDEST_GAP <= spacing)
                neighbours[found++] = &blocks[i];
        }
        if (found == before)
            return 0;
    }
    return found;
}
