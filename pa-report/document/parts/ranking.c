/* Puts rows in order. Ranks that wait for one another all end together, and of those the slowest is
 * the one whose busiest thread works longest. */
#include <math.h>
#include <stdlib.h>

#include "pa-report/document/parts/composer.h"

/* A process that takes this much of the job's time ends with it. */
static const double WHOLE_TIME = 0.98;

enum { KEY_COUNT = 3 };

struct ranked_row {
    double keys[KEY_COUNT]; /* each settles a tie in the one before */
    uint32_t row;
};

static int highest_first(const void *left, const void *right)
{
    const struct ranked_row *a = left;
    const struct ranked_row *b = right;
    for (size_t i = 0; i < KEY_COUNT; i++)
        if (a->keys[i] != b->keys[i])
            return COMPARE(b->keys[i], a->keys[i]);
    return COMPARE(a->row, b->row);
}

static void sort_ranked(struct ranked_row *ranked, uint32_t *rows, size_t count)
{
    qsort(ranked, count, sizeof *ranked, highest_first);
    for (size_t i = 0; i < count; i++)
        rows[i] = ranked[i].row;
}

void sort_rows_by(const struct composer *composer, uint32_t metric, uint32_t *rows, size_t count)
{
    const double *numbers = analysis_metric(composer->analysis, metric)->numbers;
    AUTO_FREE struct ranked_row *ranked = allocate(count, sizeof *ranked);
    for (size_t i = 0; i < count; i++)
        ranked[i] = (struct ranked_row){{numbers[rows[i]]}, rows[i]};
    sort_ranked(ranked, rows, count);
}

uint32_t busiest_thread_row(const struct composer *composer, uint32_t row)
{
    const double *busy = analysis_metric(composer->analysis, composer->model->roles.busy)->numbers;
    const double *times = analysis_metric(composer->analysis, composer->model->roles.time)->numbers;
    const struct row *keys = composer->joined->rows;
    const size_t end =
        keys[row].kind == ROW_THREAD ? row + 1 : analysis_row_end(composer->analysis, row);
    uint32_t busiest = NO_INDEX;
    for (; row < end; row++) {
        if (keys[row].kind != ROW_THREAD || row_role(composer->joined, row) != ROLE_WORKER ||
            !(busy[row] > 0))
            continue;
        if (busiest == NO_INDEX || busy[row] > busy[busiest] ||
            (busy[row] == busy[busiest] &&
             times[keys[row].process_row] > times[keys[busiest].process_row]))
            busiest = row;
    }
    return busiest;
}

double seconds_early(const struct composer *composer, uint32_t row)
{
    const struct row *key = &composer->joined->rows[row];
    const double *times = analysis_metric(composer->analysis, composer->model->roles.time)->numbers;
    return key->kind == ROW_PROCESS
               ? fmax(0, WHOLE_TIME * times[key->job_row] - fmax(0, times[row]))
               : 0;
}

static struct ranked_row slowness_of(const struct composer *composer, uint32_t row)
{
    const struct model_roles *roles = &composer->model->roles;
    const uint32_t busiest = composer->joined->rows[row].kind == ROW_GROUP
                                 ? NO_INDEX
                                 : busiest_thread_row(composer, row);
    return (struct ranked_row){
        {-seconds_early(composer, row),
         busiest == NO_INDEX ? 0 : analysis_value(composer->analysis, roles->busy, busiest),
         fmax(0, analysis_value(composer->analysis, roles->time, row))},
        row};
}

void sort_slowest_first(const struct composer *composer, uint32_t *rows, size_t count)
{
    AUTO_FREE struct ranked_row *ranked = allocate(count, sizeof *ranked);
    for (size_t i = 0; i < count; i++)
        ranked[i] = slowness_of(composer, rows[i]);
    sort_ranked(ranked, rows, count);
}

uint32_t slowest_process_row(const struct composer *composer, uint32_t region)
{
    const struct row *keys = composer->joined->rows;
    struct ranked_row slowest = {{-INFINITY}, NO_INDEX};
    const size_t end = analysis_region_end(composer->analysis, region);
    for (uint32_t row = composer->analysis->job_rows[region]; row < end; row += keys[row].span) {
        if (keys[row].kind != ROW_PROCESS || !composer->selected[row])
            continue;
        if (composer->joined->process_count == 1)
            return row;
        const struct ranked_row own = slowness_of(composer, row);
        slowest = highest_first(&own, &slowest) < 0 ? own : slowest;
    }
    return slowest.row;
}
