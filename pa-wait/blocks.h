/* Keeps the block log. Nothing here locks or allocates, and errno stays as it was. */
#ifndef PA_WAIT_BLOCKS_H
#define PA_WAIT_BLOCKS_H

#include <stdbool.h>
#include <stddef.h>

#include "pa-wait/block_log.h"
#include "pa-wait/timing.h"

#pragma GCC visibility push(hidden)

enum { BLOCK_FILTER_SLOTS = 1 << 15 };

/* The two tests below are all that most calls of malloc() and free() pay. */
extern _Atomic size_t blocks_least_bytes;
extern PER_THREAD int32_t blocks_countdown;
extern _Atomic uint16_t blocks_filter[BLOCK_FILTER_SLOTS];

static inline bool blocks_pass_over(size_t bytes)
{
    return __builtin_expect(
        bytes < atomic_load_explicit(&blocks_least_bytes, memory_order_relaxed) &&
            --blocks_countdown >= 0,
        1);
}

static inline _Atomic uint16_t *blocks_filter_slot(uintptr_t start)
{
    return &blocks_filter[start / 16 % BLOCK_FILTER_SLOTS];
}

static inline bool blocks_may_hold(const void *start)
{
    return __builtin_expect(
        atomic_load_explicit(blocks_filter_slot((uintptr_t)start), memory_order_relaxed) != 0, 0);
}

void blocks_start(void);
/* From now on the log is not to be believed. */
void blocks_give_up(void);

/* The heap's blocks are no longer seen to come and go. */
void blocks_stop_watching_heap(void);

/* Call these two once the memory is there, from the function that `caller` called. The first
 * returns false if watching the heap costs too much. */
bool blocks_add(const void *start, size_t bytes, const void *caller);
void blocks_add_mapping(const void *start, size_t bytes);
/* And these before it goes. */
void blocks_drop(const void *start);
void blocks_drop_mappings(const void *start, size_t bytes);

#pragma GCC visibility pop

#endif
