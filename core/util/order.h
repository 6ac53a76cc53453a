/* Rising orders of numbers, for qsort() and bsearch(), and a search that bsearch() cannot do. */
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

/* The first `index` below `count` for which the expression `is_before` is false, or `count`. It
 * must be true of all earlier items and of no later one. */
#define LOWER_BOUND(index, count, is_before)                                                       \
    __extension__({                                                                                \
        size_t low_ = 0;                                                                           \
        for (size_t high_ = (count); low_ < high_;) {                                              \
            const size_t index = low_ + (high_ - low_) / 2;                                        \
            if (is_before)                                                                         \
                low_ = (index) + 1;                                                                \
            else                                                                                   \
                high_ = (index);                                                                   \
        }                                                                                          \
        low_;                                                                                      \
    })

#endif
