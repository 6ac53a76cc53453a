/* How often each block ran, by thread and by the regions that were open. */
#ifndef PA_COLLECT_TRANSLATE_TALLY_H
#define PA_COLLECT_TRANSLATE_TALLY_H

#include "pa-collect/os/index_map.h"
#include <stdbool.h>

struct tally_group {
    uint32_t thread;
    uint32_t context;
};

/* The first `length` bytes of the block ran `times` times. That is negative where a signal took a
 * thread out of a block that had been counted. */
struct execution_count {
    uint32_t group;
    uint32_t block;
    uint16_t length;
    bool is_of_idle_lanes; /* `times` counts those of the instruction that starts at `length` */
    int64_t times;
};

/* Starts as {0}. */
struct execution_tally {
    struct tally_group *groups;
    size_t group_count;
    struct index_map group_places;
    struct execution_count *items;
    size_t count;
    struct index_map places;
    uint64_t counter_steps; /* how often any counter was moved */
};

struct code_cache;

/* What so many steps of a counter stand for, in group 0. */
struct execution_count execution_count_of(const struct code_cache *cache, size_t counter,
                                          int64_t steps);

uint32_t execution_tally_group(struct execution_tally *tally, struct tally_group group);
void execution_tally_add(struct execution_tally *tally, struct execution_count count);
/* For a count that nothing more will be added to. It may repeat an earlier one's place. */
void execution_tally_add_last(struct execution_tally *tally, struct execution_count count);
void execution_tally_free(struct execution_tally *tally);

#endif
