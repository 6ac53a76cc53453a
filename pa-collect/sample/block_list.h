/* The records of one reading of a block log, in order of address. */
#ifndef PA_COLLECT_SAMPLE_BLOCK_LIST_H
#define PA_COLLECT_SAMPLE_BLOCK_LIST_H

#include <stdbool.h>
#include <stddef.h>

#include "pa-wait/block_log.h"

enum { NEIGHBOURS = 4 };

struct listed_block {
    uint64_t start;
    uint64_t end;
    uint64_t reach; /* the highest end of this and all earlier blocks of its kind */
    uint64_t born_ns;
    uint64_t died_ns;
    uint32_t weight;
    uint32_t record;
};

/* Mappings come first. Starts as {0}. */
struct block_list {
    struct listed_block *items;
    size_t mapping_count;
    size_t count;
};

/* Leaves out records that are torn, and blocks that had died by `from_ns`. */
void block_list_fill(struct block_list *list, const struct logged_block *records, size_t count,
                     uint64_t from_ns);
void block_list_free(struct block_list *list);

static inline bool block_lives_at(const struct listed_block *block, uint64_t time_ns)
{
    return block->born_ns <= time_ns && time_ns < block->died_ns;
}

/* A heap block if there is one, else a mapping, else NULL. */
const struct listed_block *block_list_find(const struct block_list *list, uint64_t address,
                                           uint64_t time_ns);
/* The sampled blocks around an address, if it has them on both sides and as near as their rate of
 * sampling leads one to expect. Returns how many. */
size_t block_list_neighbours(const struct block_list *list, uint64_t address, uint64_t time_ns,
                             const struct listed_block *neighbours[NEIGHBOURS]);

#endif
