/* What executions of instructions add up to: the columns of docs/run-folder.md. */
#ifndef PA_COLLECT_CENSUS_QUANTITIES_H
#define PA_COLLECT_CENSUS_QUANTITIES_H

#include "pa-collect/census/census.h"
#include "pa-collect/census/simulator.h"

enum quantity {
    QUANTITY_INSTRUCTIONS,
    QUANTITY_WAITING,
    QUANTITY_FP_OPS,
    QUANTITY_FP_OPS_DP,
    QUANTITY_FP_OPS_SP,
    QUANTITY_INT_OPS,
    QUANTITY_SIMD,
    QUANTITY_LOAD_STORES,
    QUANTITY_SIMD_LOAD_STORES,
    QUANTITY_MIX,
    QUANTITY_FP_IDLE_OPS = QUANTITY_MIX + MIX_COUNT,
    QUANTITY_MISSES,
    QUANTITY_COUNT = QUANTITY_MISSES + MISS_COUNT,
};

/* A column's name is one of these after a prefix, which says where it is from. */
extern const char *const quantity_names[QUANTITY_COUNT];

/* Adds to those before QUANTITY_MISSES. A negative count wraps around. Returns the sites that it is
 * of, as census_sites() does. */
struct site_list quantities_add(uint64_t *sums, struct census *census,
                                const struct execution_count *count);

#endif
