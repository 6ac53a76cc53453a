#include "pa-report/analyse/evaluate/across_rows.h"

#include <math.h>

#include "pa-report/analyse/evaluate/rotation.h"

/* 1 on a row that may stand for several threads, and on those that it is a part of. */
static struct values merged_values(const struct joined *joined)
{
    struct values values = values_new(joined->row_count, 0, BASIS_EXACT);
    for (size_t row = 0; row < joined->row_count; row++)
        values.numbers[row] = row_thread_kind(joined, row) >= THREAD_CORE;
    values_aggregate(joined, &values, AGGREGATE_MAX, MEMBERS_ALL);
    return values;
}

static struct values size_values(const struct joined *joined, enum row_size size)
{
    struct values values = values_new(joined->row_count, 0, BASIS_EXACT);
    AUTO_FREE bool *seen = allocate(joined->row_count, sizeof *seen);
    for (size_t row = 0; row < joined->row_count; row++) {
        const struct row *key = &joined->rows[row];
        if (size == SIZE_PROCESSES)
            values.numbers[key->job_row] += key->kind == ROW_PROCESS;
        if (size == SIZE_PROCESSES || key->kind != ROW_THREAD)
            continue;
        values.numbers[row] = 1;
        if (row_role(joined, row) == ROLE_HELPER)
            continue;
        values.numbers[key->process_row] += size == SIZE_THREADS || !seen[key->group_peer];
        values.numbers[key->job_row] += size == SIZE_THREADS || !seen[key->group_row];
        values.numbers[key->group_row] += size == SIZE_THREADS || !seen[key->group_row];
        seen[key->group_peer] = seen[key->group_row] = true;
    }
    for (size_t row = 0; size == SIZE_PROCESSES && row < joined->row_count; row++)
        values.numbers[row] = values.numbers[joined->rows[row].job_row];
    return values;
}

struct values across_rows_size(const struct joined *joined, const struct model *model,
                               enum row_size size)
{
    if (size == SIZE_MERGED)
        return merged_values(joined);
    if (size == SIZE_TURN_COVERAGE || size == SIZE_TURN_ERROR)
        return size == SIZE_TURN_ERROR ? rotation_errors(joined) : rotation_coverages(joined);
    return size == SIZE_SOCKETS_READ ? values_of_sockets_read(joined, model)
                                     : size_values(joined, size);
}

static void take(struct values *values, size_t row, const struct values *source, size_t source_row)
{
    values->numbers[row] = source->numbers[source_row];
    values->states[row] = source->states[source_row];
}

static void set_absent(struct values *values, size_t row, uint8_t state)
{
    values->numbers[row] = 0;
    values->states[row] = state;
}

static void spread_max_of_threads(const struct joined *joined, struct values *values,
                                  bool whole_job)
{
    values_aggregate(joined, values, AGGREGATE_MAX, whole_job ? MEMBERS_ALL : MEMBERS_WORKERS);
    for (size_t row = 0; row < joined->row_count; row++) {
        const struct row *key = &joined->rows[row];
        if (whole_job)
            take(values, row, values, key->job_row);
        else if (row_role(joined, row) == ROLE_HELPER)
            set_absent(values, row, ABSENT_NOT_APPLICABLE);
        else if (key->kind == ROW_THREAD)
            take(values, row, values, key->process_row);
    }
}

static void spread_max_of_processes(const struct joined *joined, struct values *values)
{
    for (size_t row = 0; row < joined->row_count; row++) {
        const struct row *key = &joined->rows[row];
        if (key->kind != ROW_PROCESS) {
            set_absent(values, row, ABSENT_NOT_APPLICABLE);
        } else if (is_present(values->states[row]) && !is_present(values->states[key->job_row])) {
            take(values, key->job_row, values, row);
        } else if (is_present(values->states[row])) {
            values->numbers[key->job_row] =
                fmax(values->numbers[key->job_row], values->numbers[row]);
            values->states[key->job_row] =
                weaker(values->states[key->job_row], values->states[row]);
        }
    }
    for (size_t row = 0; row < joined->row_count; row++)
        if (joined->rows[row].kind == ROW_PROCESS)
            take(values, row, values, joined->rows[row].job_row);
}

static void spread_whole_over_intervals(const struct joined *joined, struct values *values)
{
    /* Backwards, since the whole run's rows come first and lose their values. */
    for (size_t row = joined->row_count; row-- > 0;) {
        if (joined->rows[row].whole_row == NO_INDEX)
            set_absent(values, row, ABSENT_NOT_APPLICABLE);
        else
            take(values, row, values, joined->rows[row].whole_row);
    }
}

void across_rows_apply(const struct joined *joined, enum formula_kind kind, struct values *values)
{
    if (kind == FORMULA_MAX_OF_THREADS || kind == FORMULA_MAX_OF_JOB)
        spread_max_of_threads(joined, values, kind == FORMULA_MAX_OF_JOB);
    else if (kind == FORMULA_MAX_OF_PROCESSES)
        spread_max_of_processes(joined, values);
    else if (kind == FORMULA_OF_WHOLE)
        spread_whole_over_intervals(joined, values);
    for (size_t row = 0; kind == FORMULA_OF_PROCESS && row < joined->row_count; row++)
        if (joined->rows[row].kind == ROW_THREAD)
            take(values, row, values, joined->rows[row].process_row);
}
