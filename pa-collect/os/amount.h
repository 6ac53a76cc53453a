/* Arithmetic on counts and times. */
#ifndef PA_COLLECT_OS_AMOUNT_H
#define PA_COLLECT_OS_AMOUNT_H

#include <stdint.h>

/* Written as an empty cell. */
#define NOT_COUNTED UINT64_MAX

static inline uint64_t amount_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t amount_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* Never below zero, and not counted if `from` was not. */
static inline uint64_t amount_less(uint64_t from, uint64_t taken)
{
    return from == NOT_COUNTED ? from : from - amount_min(from, taken);
}

static inline uint64_t amount_or_zero(uint64_t amount)
{
    return amount == NOT_COUNTED ? 0 : amount;
}

#endif
