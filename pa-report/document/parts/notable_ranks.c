#include "pa-report/document/parts/notable_ranks.h"

#include "pa-report/analyse/judge/outliers.h"

uint32_t *list_ranks_by(const struct composer *composer, uint32_t region, uint32_t metric,
                        size_t *count)
{
    const uint8_t *states = analysis_metric(composer->analysis, metric)->states;
    const size_t end = analysis_region_end(composer->analysis, region);
    uint32_t *rows = allocate(composer->joined->process_count, sizeof *rows);
    *count = 0;
    for (uint32_t row = composer->analysis->job_rows[region]; row < end; row++)
        if (composer->joined->rows[row].kind == ROW_PROCESS && composer->selected[row] &&
            is_present(states[row]))
            rows[(*count)++] = row;
    sort_rows_by(composer, metric, rows, *count);
    return rows;
}

static void add_outliers(const struct composer *composer, uint32_t region, uint32_t metric,
                         size_t most, struct notable_ranks *ranks)
{
    AUTO(spread_free)
    struct spread spread = spread_find(composer->analysis, composer->selected, region, metric);
    for (size_t i = 0; i < spread.outlier_count && ranks->outlier_count < most; i++) {
        const uint32_t row = composer->joined->rows[spread.outliers[i].first->row].process_row;
        /* The same thread of every rank makes no rank special. */
        bool is_new = spread.outliers[i].scope != OUTLIER_THREAD_NUMBER;
        for (size_t known = 0; known < ranks->outlier_count; known++)
            is_new = is_new && ranks->outliers[known] != row;
        if (is_new)
            ranks->outliers[ranks->outlier_count++] = row;
    }
}

struct notable_ranks find_notable_ranks(const struct composer *composer, uint32_t region)
{
    const struct model_roles *roles = &composer->model->roles;
    struct notable_ranks ranks = {0};
    AUTO_FREE uint32_t *rows = list_ranks_by(composer, region, roles->time, &ranks.rank_count);
    if (ranks.rank_count) {
        sort_slowest_first(composer, rows, ranks.rank_count);
        ranks.typical[RANK_SLOWEST] = rows[0];
        ranks.typical[RANK_MEDIAN] = rows[ranks.rank_count / 2];
        ranks.typical[RANK_FASTEST] = rows[ranks.rank_count - 1];
    }
    /* Ranks that wait for one another all take the same time, and only their busy times differ. */
    add_outliers(composer, region, roles->busy, MOST_OUTLYING_RANKS - 2, &ranks);
    add_outliers(composer, region, roles->time, MOST_OUTLYING_RANKS, &ranks);
    return ranks;
}
