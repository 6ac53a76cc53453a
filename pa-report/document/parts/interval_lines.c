#include "pa-report/document/parts/interval_lines.h"

enum { MOST_POINTS = 2000, MOST_MARKED_POINTS = 40 };

/* The job's rows in the region's intervals; every Nth, where there are too many to draw. */
static size_t choose_rows(const struct composer *composer, uint32_t region, uint32_t *rows,
                          size_t count, struct chart *chart)
{
    size_t own = 0;
    for (size_t i = 0; i < count; i++)
        if (composer->joined->rows[rows[i]].region == region)
            rows[own++] = rows[i];
    const size_t stride = own / (MOST_POINTS + 1) + 1;
    size_t kept = 0;
    for (size_t i = 0; i < own; i += stride)
        rows[kept++] = rows[i];
    chart->subtitle =
        stride > 1 ? arena_format(composer->arena, "All threads; one interval in %zu", stride)
                   : "All threads";
    return kept;
}

/* Raises *basis to the weakest of the points'. */
static void add_line(const struct composer *composer, struct chart *chart, uint32_t metric,
                     const uint32_t *rows, size_t count, enum basis *basis)
{
    const struct values *values = analysis_metric(composer->analysis, metric);
    struct point *points = arena_allocate(composer->arena, count, sizeof *points);
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        const uint8_t state = values->states[rows[i]];
        points[i] = (struct point){.x = (double)composer->joined->rows[rows[i]].interval_ns / 1e9,
                                   .y = analysis_value(composer->analysis, metric, rows[i])};
        any = any || points[i].y > 0;
        if (is_present(state) && state > *basis)
            *basis = (enum basis)state;
    }
    if (!any)
        return;
    chart->traces[chart->trace_count] =
        (struct trace){composer->model->metrics[metric].title, series_colour(chart->trace_count),
                       count > MOST_MARKED_POINTS ? TRACE_LINE : TRACE_MARKED_LINE, points, count};
    chart->trace_count++;
}

struct chart *compose_interval_lines(const struct composer *composer, const struct chart_plan *plan,
                                     uint32_t region)
{
    struct chart *chart = arena_allocate(composer->arena, 1, sizeof *chart);
    *chart = (struct chart){
        .name = plan->name,
        .title = plan->title,
        .x = {.title = "End of the interval (s)"},
        .traces = arena_allocate(composer->arena, plan->metrics.count, sizeof *chart->traces)};
    size_t count;
    uint32_t *rows = list_interval_rows(composer, &count);
    enum basis basis = BASIS_EXACT;
    count = choose_rows(composer, region, rows, count, chart);
    for (size_t i = 0; i < plan->metrics.count; i++)
        add_line(composer, chart, plan->metrics.metrics[i], rows, count, &basis);
    if (!chart->trace_count)
        return NULL;
    label_chart_values(composer, plan, basis, chart);
    chart->y.title = chart->value_axis;
    return chart;
}
