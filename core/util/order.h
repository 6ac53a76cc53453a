/* Rising orders of numbers, for qsort() and bsearch(). */
#ifndef CORE_UTIL_ORDER_H
#define CORE_UTIL_ORDER_H

#include <stdint.h>

#include "core/util/memory.h"

static inline int compare_reals(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

static inline int compare_wholes(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static inline int compare_indices(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

#endif
