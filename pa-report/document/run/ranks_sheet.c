/* How a job's figures are spread over its ranks. */
#include <math.h>

#include "core/util/text.h"
#include "pa-report/document/palette.h"
#include "pa-report/document/parts/notable_ranks.h"
#include "pa-report/document/run/sheets.h"

enum { MOST_REGIONS = 6, MOST_POINTS = 101 };

/* Each is some rank's own value, never one between two. */
static const struct {
    const char *title;
    double share;
} QUANTILES[] = {{"Least", 0},  {"5%", 0.05},  {"25%", 0.25},  {"Median", 0.5},
                 {"75%", 0.75}, {"95%", 0.95}, {"Greatest", 1}};

bool ranks_sheet_is_wanted(const struct composer *composer, const struct sheet_plan *plan)
{
    (void)plan;
    return composer->joined->process_count > FEW_RANKS;
}

/* `rows` has the highest first. */
static uint32_t row_at(const uint32_t *rows, size_t count, double share)
{
    const size_t place = (size_t)ceil(share * (double)count - 1e-9);
    return rows[count - (place ? place : 1)];
}

static struct cell rank_cell(const struct composer *composer, uint32_t metric, uint32_t row)
{
    struct cell cell = number_cell(composer->joined->rows[row].process, 0);
    cell.link = link_to(composer, metric, row);
    return cell;
}

/* Its limit is left to the sheet that has the metric's column. */
static struct cell figure_cell(const struct composer *composer, uint32_t metric, uint32_t row,
                               double magnitude)
{
    struct cell cell = metric_cell(composer, metric, row, magnitude);
    if (composer->budget->has_hints)
        return cell;
    cell.limit = NULL;
    cell.breached = false;
    return cell;
}

static void add_spread(const struct composer *composer, struct table *table, uint32_t region,
                       uint32_t metric)
{
    size_t count;
    AUTO_FREE uint32_t *rows = list_ranks_by(composer, region, metric, &count);
    const double greatest = count ? analysis_value(composer->analysis, metric, rows[0]) : 0;
    if (greatest > 0) {
        struct cell *cell = table_add_row(table, WEIGHT_PLAIN);
        *cell++ = text_cell(metric_label(composer, metric));
        for (size_t i = 0; i < COUNT_OF(QUANTILES); i++)
            *cell++ =
                figure_cell(composer, metric, row_at(rows, count, QUANTILES[i].share), greatest);
        *cell++ = rank_cell(composer, metric, rows[count - 1]);
        *cell = rank_cell(composer, metric, rows[0]);
    }
}

static void add_spreads(const struct composer *composer, const struct sheet_plan *plan,
                        struct sheet *sheet, uint32_t region)
{
    struct table *table = document_new_table(composer->document);
    table_add_column(table, "Over the ranks", "");
    for (size_t i = 0; i < COUNT_OF(QUANTILES); i++)
        table_add_column(table, QUANTILES[i].title, "");
    table_add_titles(table, WORDS("Least on", "Greatest on"));
    for (size_t i = 0; i < plan->headline.count; i++)
        add_spread(composer, table, region, plan->headline.metrics[i]);
    if (table->row_count)
        sheet_add_table(sheet, BLOCK_TABLE, table);
}

static void add_curve(const struct composer *composer, struct chart *chart, uint32_t region,
                      uint32_t metric)
{
    size_t count;
    AUTO_FREE uint32_t *rows = list_ranks_by(composer, region, metric, &count);
    struct trace trace = {composer->model->metrics[metric].title, series_colour(chart->trace_count),
                          TRACE_LINE,
                          arena_allocate(composer->arena, MOST_POINTS, sizeof(struct point)),
                          count < MOST_POINTS ? count : MOST_POINTS};
    for (size_t i = 0; count > 1 && i < trace.point_count; i++) {
        const double share = (double)i / (double)(trace.point_count - 1);
        const size_t place = (size_t)round((1 - share) * (double)(count - 1));
        trace.points[i] = (struct point){
            100 * share, analysis_value(composer->analysis, metric, rows[place]), NULL};
    }
    if (count > 1)
        chart->traces[chart->trace_count++] = trace;
}

static void add_chart(const struct composer *composer, struct sheet *sheet, uint32_t region)
{
    const uint32_t metrics[] = {composer->model->roles.time, composer->model->roles.busy};
    const struct metric *time = &composer->model->metrics[metrics[0]];
    struct chart *chart = arena_allocate(composer->arena, 1, sizeof *chart);
    *chart = (struct chart){
        .name = "ranks",
        .title = "The ranks, from least to greatest",
        .subtitle = arena_format(composer->arena, "Region %s", region_name(composer, region)),
        .x = {"Share of the ranks (%)", SCALE_LINEAR, 0, 100},
        .y = {.title = arena_format(composer->arena, "%s (%s)", time->title, time->unit)},
        .traces = arena_allocate(composer->arena, COUNT_OF(metrics), sizeof *chart->traces)};
    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        add_curve(composer, chart, region, metrics[i]);
    if (chart->trace_count)
        sheet_add_chart(sheet, chart);
}

static void add_notable(const struct composer *composer, struct table *table, const char *what,
                        uint32_t row)
{
    const struct model_roles *roles = &composer->model->roles;
    const struct joined *joined = composer->joined;
    struct cell *cells = table_add_texts(table, WORDS(what));
    cells[1] = rank_cell(composer, roles->time, row);
    cells[2] = text_cell(joined->groups[joined->threads[joined->rows[row + 1].item].group].node);
    cells[3] = figure_cell(composer, roles->time, row, NAN);
    const uint32_t busiest = busiest_thread_row(composer, row);
    cells[4] = figure_cell(composer, roles->busy, busiest == NO_INDEX ? row : busiest, NAN);
}

static void add_notables(const struct composer *composer, struct sheet *sheet,
                         const struct notable_ranks *ranks)
{
    static const char *const names[] = {"Slowest", "Median", "Fastest"};
    struct table *table =
        document_new_titled_table(composer->document, WORDS("Ranks to look at", "Rank", "Node"));
    add_metric_column(composer, table, composer->model->roles.time);
    add_metric_column(composer, table, composer->model->roles.busy)->title = "Busiest thread";
    for (size_t i = 0; i < TYPICAL_RANK_COUNT; i++)
        add_notable(composer, table, names[i], ranks->typical[i]);
    for (size_t i = 0; i < ranks->outlier_count; i++)
        add_notable(composer, table, "Outlier", ranks->outliers[i]);
    sheet_add_table(sheet, BLOCK_TABLE, table);
}

void compose_ranks_sheet(struct composer *composer, const struct sheet_plan *plan,
                         struct sheet *sheet)
{
    for (size_t i = 0; i < composer->region_count && i < MOST_REGIONS; i++) {
        const uint32_t region = composer->regions[i];
        const struct notable_ranks ranks = find_notable_ranks(composer, region);
        if (!ranks.rank_count)
            continue;
        const size_t first = sheet->block_count;
        sheet_add_format(composer->arena, sheet, BLOCK_HEADING, "Region %s: %zu rank%s",
                         region_name(composer, region), ranks.rank_count,
                         ranks.rank_count == 1 ? "" : "s");
        add_notables(composer, sheet, &ranks);
        add_spreads(composer, plan, sheet, region);
        add_chart(composer, sheet, region);
        sheet_set_region(sheet, first, region_name(composer, region));
    }
    if (composer->region_count > MOST_REGIONS)
        sheet_add_text(sheet, BLOCK_TEXT,
                       "These are the longest regions; --region chooses others.");
}
