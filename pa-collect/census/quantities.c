#include "pa-collect/census/quantities.h"

#define MIX_QUANTITY(name) [QUANTITY_MIX + MIX_##name] = "MIX_" #name

const char *const quantity_names[QUANTITY_COUNT] = {
    [QUANTITY_INSTRUCTIONS] = "INSTRUCTIONS",
    [QUANTITY_WAITING] = "WAITING",
    [QUANTITY_FP_OPS] = "FP_OPS",
    [QUANTITY_FP_OPS_DP] = "FP_OPS_DP",
    [QUANTITY_FP_OPS_SP] = "FP_OPS_SP",
    [QUANTITY_INT_OPS] = "INT_OPS",
    [QUANTITY_SIMD] = "SIMD",
    [QUANTITY_LOAD_STORES] = "LOAD_STORES",
    [QUANTITY_SIMD_LOAD_STORES] = "SIMD_LOAD_STORES",
    MIX_QUANTITY(LOAD_SIMD),
    MIX_QUANTITY(LOAD_GATHER),
    MIX_QUANTITY(LOAD_BROADCAST),
    MIX_QUANTITY(LOAD_FP),
    MIX_QUANTITY(LOAD_INT),
    MIX_QUANTITY(STORE_SIMD),
    MIX_QUANTITY(STORE_SCATTER),
    MIX_QUANTITY(STORE_FP),
    MIX_QUANTITY(STORE_INT),
    MIX_QUANTITY(FMA_SIMD),
    MIX_QUANTITY(FMA_SCALAR),
    MIX_QUANTITY(FP_SIMD),
    MIX_QUANTITY(FP_SCALAR),
    MIX_QUANTITY(INT_SIMD),
    MIX_QUANTITY(INT_SCALAR),
    MIX_QUANTITY(PREFETCH),
    MIX_QUANTITY(BRANCH),
    MIX_QUANTITY(PERMUTE),
    MIX_QUANTITY(MOVE),
    MIX_QUANTITY(CONVERT),
    MIX_QUANTITY(OTHER),
    [QUANTITY_FP_IDLE_OPS] = "FP_IDLE_OPS",
    [QUANTITY_MISSES + MISS_L1I] = "L1I_MISSES",
    [QUANTITY_MISSES + MISS_L1D] = "L1D_MISSES",
    [QUANTITY_MISSES + MISS_L2] = "L2_MISSES",
    [QUANTITY_MISSES + MISS_BRANCH] = "BRANCH_MISSES",
    [QUANTITY_MISSES + MISS_LAST_LEVEL] = "LLC_MISSES",
    [QUANTITY_MISSES + MISS_WRITE_BACK] = "LLC_WRITE_BACKS",
};

static void add_operations(uint64_t *row, const struct instruction_class *kind, uint64_t operations)
{
    row[QUANTITY_FP_OPS] += operations;
    row[QUANTITY_FP_OPS_DP] += kind->precision == PRECISION_DOUBLE ? operations : 0;
    row[QUANTITY_FP_OPS_SP] += kind->precision == PRECISION_SINGLE ? operations : 0;
}

static void add_site(uint64_t *row, const struct counted_site *site, uint64_t times)
{
    const struct instruction_class *kind = &site->kind;
    if (site->is_waiting) {
        row[QUANTITY_WAITING] += times;
        return;
    }
    const uint64_t accesses = times * ((uint64_t)kind->loads + kind->stores);
    row[QUANTITY_INSTRUCTIONS] += times;
    row[QUANTITY_MIX + kind->mix] += times;
    add_operations(row, kind, times * kind->fp_ops);
    row[QUANTITY_INT_OPS] += times * kind->int_ops;
    row[QUANTITY_SIMD] += kind->is_simd ? times : 0;
    row[QUANTITY_LOAD_STORES] += accesses;
    row[QUANTITY_SIMD_LOAD_STORES] += kind->is_simd ? accesses : 0;
}

static void add_idle_lanes(uint64_t *row, const struct counted_site *site, uint64_t lanes)
{
    const uint64_t operations =
        site->is_waiting ? 0 : lanes * (site->kind.fp_ops / site->kind.masked_lanes);
    row[QUANTITY_FP_IDLE_OPS] += operations;
    add_operations(row, &site->kind, 0 - operations);
}

struct site_list quantities_add(uint64_t *sums, struct census *census,
                                const struct execution_count *count)
{
    const struct site_list list =
        census_sites(census, count->block, count->length + (size_t)count->is_of_idle_lanes);
    if (count->is_of_idle_lanes)
        add_idle_lanes(sums, &census->sites[list.items[list.count - 1]], (uint64_t)count->times);
    for (size_t i = 0; !count->is_of_idle_lanes && i < list.count; i++)
        add_site(sums, &census->sites[list.items[i]], (uint64_t)count->times);
    return list;
}
