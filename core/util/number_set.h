/* A set of 64-bit keys, each with a number: 0, 1, 2... in the order they were added. */
#ifndef CORE_UTIL_NUMBER_SET_H
#define CORE_UTIL_NUMBER_SET_H

#include "core/util/names.h"

/* Starts as {0}. */
struct number_set {
    uint64_t *keys;  /* by number */
    uint32_t *slots; /* NULL while the keys ascend, as ranks and threads mostly do */
    size_t slot_count;
    uint32_t count;
    uint32_t last; /* what number_set_add() last gave */
};

static inline uint64_t number_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/* The key's number, or NO_INDEX. */
uint32_t number_set_find(const struct number_set *set, uint64_t key);
/* The key's number, which is the old count if it was not there yet. */
uint32_t number_set_add(struct number_set *set, uint64_t key);
void number_set_free(struct number_set *set);

#endif
