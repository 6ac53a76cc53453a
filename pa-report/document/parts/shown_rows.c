/* Which rows a workbook shows when a job has more than its budget. */
#include <math.h>
#include <stdlib.h>

#include "pa-report/document/parts/notable_ranks.h"

uint32_t total_row(const struct composer *composer, uint32_t region)
{
    const uint32_t job = composer->analysis->job_rows[region];
    const bool job_is_whole =
        !isnan(analysis_value(composer->analysis, composer->model->roles.time, job));
    return composer->joined->process_count > 1 && job_is_whole && !composer->budget->has_one_process
               ? job
               : slowest_process_row(composer, region);
}

/* A job of one process needs no row of its own, nor does a core group that is not known. */
static bool is_worth_a_row(const struct composer *composer, size_t row)
{
    const struct row *key = &composer->joined->rows[row];
    if (key->kind == ROW_GROUP && composer->joined->groups[key->item].number == NO_INDEX)
        return false;
    return composer->selected[row] && (key->kind != ROW_JOB || composer->joined->process_count > 1);
}

struct row_budget {
    struct composer *composer;
    size_t left;
    uint32_t *scratch;
};

/* Shows at most `most` more rows of a kind from [first, end), the slowest first. */
static void show_slowest(struct row_budget *budget, size_t first, size_t end, enum row_kind kind,
                         size_t most)
{
    struct composer *composer = budget->composer;
    size_t count = 0;
    for (size_t row = first; row < end && budget->left; row++) {
        const struct row *key = &composer->joined->rows[row];
        if (key->kind == kind && !composer->shown[row] && is_worth_a_row(composer, row) &&
            (kind != ROW_THREAD || composer->shown[key->process_row]))
            budget->scratch[count++] = (uint32_t)row;
    }
    if (count > most || count > budget->left)
        sort_slowest_first(composer, budget->scratch, count);
    for (size_t i = 0; i < count && i < most && budget->left; i++, budget->left--)
        composer->shown[budget->scratch[i]] = true;
}

static size_t process_end(const struct joined *joined, size_t process_row)
{
    size_t end = process_row + 1;
    while (end < joined->row_count && joined->rows[end].kind == ROW_THREAD)
        end++;
    return end;
}

/* Whole processes, so that none is shown with some of its threads missing. */
static void show_remaining_threads(struct row_budget *budget, size_t first, size_t end)
{
    struct composer *composer = budget->composer;
    AUTO_FREE uint32_t *processes = allocate(end - first, sizeof *processes);
    size_t count = 0;
    for (size_t row = first; row < end && budget->left; row++)
        if (composer->joined->rows[row].kind == ROW_PROCESS && composer->shown[row])
            processes[count++] = (uint32_t)row;
    sort_slowest_first(composer, processes, count);
    for (size_t i = 0; i < count; i++) {
        const size_t last = process_end(composer->joined, processes[i]);
        if (i == 0 || last - processes[i] - 1 <= budget->left)
            show_slowest(budget, processes[i], last, ROW_THREAD, SIZE_MAX);
    }
}

static void show_process(struct row_budget *budget, uint32_t row, size_t most_threads)
{
    show_slowest(budget, row, row + 1, ROW_PROCESS, 1);
    show_slowest(budget, row, process_end(budget->composer->joined, row), ROW_THREAD, most_threads);
}

/* Many ranks are much alike, so a few in full and the odd ones say more than hundreds of rows. */
static void show_notable_ranks(struct row_budget *budget, uint32_t region)
{
    const struct joined *joined = budget->composer->joined;
    const struct notable_ranks ranks = find_notable_ranks(budget->composer, region);
    for (size_t i = 0; i < ranks.outlier_count; i++)
        show_process(budget, ranks.outliers[i], 0);
    for (size_t i = 0; ranks.rank_count && i < TYPICAL_RANK_COUNT; i++) {
        const uint32_t row = ranks.typical[i];
        const size_t threads = process_end(joined, row) - row - 1;
        const uint32_t group = joined->rows[row + 1].group_row;
        show_process(budget, row, threads < budget->left ? threads : 0);
        show_slowest(budget, group, group + 1, ROW_GROUP, 1);
    }
}

static bool has_many_ranks(const struct composer *composer, size_t first, size_t end)
{
    size_t count = 0;
    for (size_t row = first; row < end && count <= FEW_RANKS; row++)
        count += composer->joined->rows[row].kind == ROW_PROCESS && composer->selected[row];
    return count > FEW_RANKS;
}

enum step { REGION_TOTALS, SLOWEST_PROCESS, OTHER_PROCESSES, GROUPS, OTHER_THREADS, STEP_COUNT };

static void take_step(struct row_budget *budget, enum step step, uint32_t region)
{
    const struct composer *composer = budget->composer;
    const size_t first = composer->analysis->job_rows[region];
    const size_t end = analysis_region_end(composer->analysis, region);
    const size_t whole = composer->template->row_budget;
    if (step == REGION_TOTALS) {
        if (budget->left > whole / 4)
            show_slowest(budget, first, end,
                         composer->joined->process_count > 1 ? ROW_JOB : ROW_PROCESS, 1);
    } else if (step == SLOWEST_PROCESS) {
        show_process(budget, slowest_process_row(composer, region), whole / 2);
        /* Load balance names it. */
        const uint32_t busiest = composer->budget->has_place_details
                                     ? busiest_thread_row(composer, (uint32_t)first)
                                     : NO_INDEX;
        if (busiest != NO_INDEX)
            show_process(budget, composer->joined->rows[busiest].process_row, whole / 4);
    } else if (has_many_ranks(composer, first, end)) {
        if (step == OTHER_PROCESSES)
            show_notable_ranks(budget, region);
    } else if (step == OTHER_THREADS) {
        show_remaining_threads(budget, first, end);
    } else {
        show_slowest(budget, first, end, step == GROUPS ? ROW_GROUP : ROW_PROCESS,
                     step == GROUPS ? whole / 16 : FEW_RANKS);
    }
}

void choose_shown_rows(struct composer *composer)
{
    const size_t row_count = composer->joined->whole_row_count;
    composer->shown =
        arena_allocate(composer->arena, composer->joined->row_count, sizeof *composer->shown);
    size_t wanted = 0;
    for (size_t row = 0; row < row_count; row++)
        wanted += is_worth_a_row(composer, row);
    if (wanted <= composer->template->row_budget) {
        for (size_t row = 0; row < row_count; row++)
            composer->shown[row] = is_worth_a_row(composer, row);
        return;
    }
    struct row_budget budget = {composer, composer->template->row_budget,
                                allocate(row_count, sizeof(uint32_t))};
    for (enum step step = 0; step < STEP_COUNT; step++)
        for (size_t i = 0; i < composer->region_count && budget.left; i++)
            take_step(&budget, step, composer->regions[i]);
    composer->rows_left_out = wanted - (composer->template->row_budget - budget.left);
    free(budget.scratch);
}

uint32_t *list_shown_rows(const struct composer *composer, bool with_groups, size_t *count)
{
    uint32_t *rows = NULL;
    *count = 0;
    for (size_t i = 0; i < composer->region_count; i++) {
        const uint32_t region = composer->regions[i];
        const size_t end = analysis_region_end(composer->analysis, region);
        for (uint32_t row = composer->analysis->job_rows[region]; row < end; row++)
            if (composer->shown[row] &&
                (with_groups || composer->joined->rows[row].kind != ROW_GROUP))
                *APPEND(rows, *count) = row;
    }
    return arena_adopt(composer->arena, rows);
}

uint32_t *list_interval_rows(const struct composer *composer, size_t *count)
{
    const struct joined *joined = composer->joined;
    uint32_t *rows = NULL;
    *count = 0;
    for (size_t row = joined->whole_row_count; row < joined->row_count; row++)
        if (joined->rows[row].kind == ROW_JOB && composer->selected[row] &&
            !isnan(analysis_value(composer->analysis, composer->model->roles.time, row)))
            *APPEND(rows, *count) = (uint32_t)row;
    return arena_adopt(composer->arena, rows);
}
