#include "pa-collect/exact/columns.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/csv_text.h"
#include "pa-collect/exact/regions.h"
#include "pa-collect/os/amount.h"

enum column {
    COLUMN_INSTRUCTIONS,
    COLUMN_WAITING,
    COLUMN_FP_OPS,
    COLUMN_FP_OPS_DP,
    COLUMN_FP_OPS_SP,
    COLUMN_INT_OPS,
    COLUMN_SIMD,
    COLUMN_LOAD_STORES,
    COLUMN_SIMD_LOAD_STORES,
    COLUMN_MIX,
    COLUMN_L1I_MISSES = COLUMN_MIX + MIX_COUNT,
    COLUMN_L1D_MISSES,
    COLUMN_LLC_MISSES,
    COLUMN_BRANCH_MISSES,
    COLUMN_COUNT,
};

#define MIX_COLUMN(name) [COLUMN_MIX + MIX_##name] = "EXACT_MIX_" #name

static const char *const column_names[COLUMN_COUNT] = {
    [COLUMN_INSTRUCTIONS] = "EXACT_INSTRUCTIONS",
    [COLUMN_WAITING] = "EXACT_WAITING",
    [COLUMN_FP_OPS] = "EXACT_FP_OPS",
    [COLUMN_FP_OPS_DP] = "EXACT_FP_OPS_DP",
    [COLUMN_FP_OPS_SP] = "EXACT_FP_OPS_SP",
    [COLUMN_INT_OPS] = "EXACT_INT_OPS",
    [COLUMN_SIMD] = "EXACT_SIMD",
    [COLUMN_LOAD_STORES] = "EXACT_LOAD_STORES",
    [COLUMN_SIMD_LOAD_STORES] = "EXACT_SIMD_LOAD_STORES",
    MIX_COLUMN(LOAD_SIMD),
    MIX_COLUMN(LOAD_GATHER),
    MIX_COLUMN(LOAD_BROADCAST),
    MIX_COLUMN(LOAD_FP),
    MIX_COLUMN(LOAD_INT),
    MIX_COLUMN(STORE_SIMD),
    MIX_COLUMN(STORE_SCATTER),
    MIX_COLUMN(STORE_FP),
    MIX_COLUMN(STORE_INT),
    MIX_COLUMN(FMA_SIMD),
    MIX_COLUMN(FMA_SCALAR),
    MIX_COLUMN(FP_SIMD),
    MIX_COLUMN(FP_SCALAR),
    MIX_COLUMN(INT_SIMD),
    MIX_COLUMN(INT_SCALAR),
    MIX_COLUMN(PREFETCH),
    MIX_COLUMN(BRANCH),
    MIX_COLUMN(PERMUTE),
    MIX_COLUMN(MOVE),
    MIX_COLUMN(CONVERT),
    MIX_COLUMN(OTHER),
    [COLUMN_L1I_MISSES] = "SIM_L1I_MISSES",
    [COLUMN_L1D_MISSES] = "SIM_L1D_MISSES",
    [COLUMN_LLC_MISSES] = "SIM_LLC_MISSES",
    [COLUMN_BRANCH_MISSES] = "SIM_BRANCH_MISSES",
};

static void add_visit(uint64_t *row, const struct counted_site *site, const uint64_t *costs)
{
    const struct instruction_class *kind = &site->kind;
    const uint64_t times = site_executions(site, costs);
    if (site->is_waiting) {
        row[COLUMN_WAITING] += times;
        return;
    }
    const uint64_t accesses = times * ((uint64_t)kind->loads + kind->stores);
    row[COLUMN_INSTRUCTIONS] += times;
    row[COLUMN_MIX + kind->mix] += times;
    row[COLUMN_FP_OPS] += times * kind->fp_ops;
    row[COLUMN_FP_OPS_DP] += kind->precision == PRECISION_DOUBLE ? times * kind->fp_ops : 0;
    row[COLUMN_FP_OPS_SP] += kind->precision == PRECISION_SINGLE ? times * kind->fp_ops : 0;
    row[COLUMN_INT_OPS] += times * kind->int_ops;
    row[COLUMN_SIMD] += kind->is_simd ? times : 0;
    row[COLUMN_LOAD_STORES] += accesses;
    row[COLUMN_SIMD_LOAD_STORES] += kind->is_simd ? accesses : 0;
    row[COLUMN_L1I_MISSES] += costs[COST_L1I_MISSES];
    row[COLUMN_L1D_MISSES] += costs[COST_L1D_MISSES];
    row[COLUMN_LLC_MISSES] += costs[COST_LLC_MISSES];
    /* Valgrind makes branches of repeats and of atomic instructions. */
    row[COLUMN_BRANCH_MISSES] += kind->mix == MIX_BRANCH ? costs[COST_BRANCH_MISSES] : 0;
}

/* The rows so far, which are the output's. */
struct row_index {
    const struct exact_rows *rows;
    struct pass_output *output;
    struct names keys;
    bool has_exclusive; /* the columns come twice */
};

static uint64_t *row_of(struct row_index *index, uint32_t region, uint32_t thread)
{
    static const struct output_thread process = {NO_INDEX, NO_INDEX, NO_INDEX, NULL, ROLE_WORKER};
    const struct exact_rows *rows = index->rows;
    char key[32];
    snprintf(key, sizeof key, "%u %u", region, rows->threads ? thread : 0);
    const uint32_t place = names_add(&index->keys, key);
    if (place < index->output->row_count)
        return index->output->rows[place].values;
    uint64_t *row =
        pass_output_add_row(index->output, rows->threads ? rows->threads->items[thread] : process);
    if (region != NO_REGION)
        pass_output_name_region(index->output,
                                rows->run->execution->regions.catalogue.names.items[region], 0);
    const size_t bytes = (rows->was_simulated ? COLUMN_COUNT : COLUMN_L1I_MISSES) * sizeof *row;
    memset(row, 0, bytes);
    if (index->has_exclusive)
        memset(row + COLUMN_COUNT, 0, bytes);
    return row;
}

static bool is_counted(const struct exact_rows *rows, uint32_t region)
{
    return region == NO_REGION ||
           exact_regions_is_counted(rows->run, region, rows->threads_were_told);
}

static void add_counts(uint64_t *row, const uint64_t *counts)
{
    for (size_t i = 0; i < COLUMN_COUNT && row[i] != NOT_COUNTED; i++)
        row[i] += counts[i];
}

static void add_to_rows(struct row_index *index, const struct visit *visit, const uint64_t *counts)
{
    const struct supervised_run *run = index->rows->run;
    uint64_t *whole = row_of(index, NO_REGION, visit->thread);
    uint64_t *innermost = whole;
    add_counts(whole, counts);
    table_offset context = visit->context;
    for (table_offset offset;
         (offset = shared_table_next_region(&run->execution->marks.table, &context));) {
        const uint32_t region = region_catalogue_find(&run->execution->regions.catalogue, offset);
        if (region == NO_INDEX || !is_counted(index->rows, region))
            continue;
        uint64_t *row = row_of(index, region, visit->thread);
        add_counts(row, counts);
        innermost = innermost == whole ? row : innermost;
    }
    if (index->has_exclusive)
        add_counts(innermost + COLUMN_COUNT, counts);
}

/* A region that has no counts cannot be taken out of those around it. */
static bool can_be_exclusive(const struct exact_rows *rows)
{
    const uint32_t count = rows->run->execution->regions.catalogue.names.count;
    for (uint32_t region = 0; region < count; region++)
        if (!is_counted(rows, region))
            return false;
    return count > 0;
}

/* A thread that slept through a region has executed nothing there, which is not "not counted". */
static void add_empty_rows(struct row_index *index)
{
    const struct exact_rows *rows = index->rows;
    const struct region_totals *totals = &rows->run->execution->regions;
    for (uint32_t i = 0; i < (rows->threads ? rows->threads->count : 1); i++)
        row_of(index, NO_REGION, i);
    for (size_t i = 0; i < totals->count; i++)
        if (is_counted(rows, totals->items[i].region))
            row_of(index, totals->items[i].region,
                   rows->native_numbers[totals->items[i].thread->number]);
}

void columns_write_counts(const struct census *census, const struct exact_rows *rows,
                          struct pass_output *output)
{
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        pass_output_add_column(output, column_names[i]);
    struct row_index index = {
        .rows = rows, .output = output, .has_exclusive = can_be_exclusive(rows)};
    if (index.has_exclusive)
        pass_output_add_exclusive_columns(output);
    add_empty_rows(&index);
    const struct visit *end = census->visits + census->visit_count;
    for (const struct visit *visit = census->visits; visit < end;) {
        const struct visit *first = visit;
        uint64_t counts[COLUMN_COUNT] = {0};
        for (; visit < end && visit->thread == first->thread && visit->context == first->context;
             visit++)
            add_visit(counts, &census->sites[visit->site], visit->costs);
        add_to_rows(&index, first, counts);
    }
    names_free(&index.keys);
}

static void write_source(FILE *file, const struct counted_site *site)
{
    struct code_line line;
    struct code_function function;
    if (code_object_line(site->object, site->address, &line)) {
        csv_write_text(file, line.file);
        fprintf(file, ",%u,", line.line);
    } else {
        fputs(",,", file);
    }
    if (code_object_function(site->object, site->address, &function) && function.name)
        csv_write_text(file, function.name);
}

/* The table serves to give hot spots their CPI, so objects without samples are left out. */
void columns_write_executed(const struct census *census, const struct native_run *native,
                            struct pass_output *output)
{
    struct names sampled = {0};
    for (size_t i = 0; i < native->sample_count; i++)
        names_add(&sampled, code_object_path(native->samples[i].object));
    FILE *file = pass_output_add_table(output, "executed");
    fputs("object,address,executions,file,line,function\n", file);
    for (size_t i = 0; i < census->site_count; i++) {
        const struct counted_site *site = &census->sites[i];
        const char *path = code_object_path(site->object);
        if (site->is_waiting || !site->length || names_find(&sampled, path) == NO_INDEX)
            continue;
        csv_write_text(file, path);
        fprintf(file, ",0x%" PRIx64 ",%" PRIu64 ",", site->address,
                site_executions(site, site->costs));
        write_source(file, site);
        fputc('\n', file);
    }
    names_free(&sampled);
}
