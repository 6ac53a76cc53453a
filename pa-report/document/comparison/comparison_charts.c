/* Charts with a bar, or a point, for each run. The first run's model and template name the series.
 */
#include <math.h>
#include <stdlib.h>

#include "pa-report/document/comparison/comparer.h"
#include "pa-report/document/parts/chart_builder.h"

enum { WIDEST_LINEAR_RANGE = 16, IDEAL_COLOUR = 0x5b6470 };

void add_run_charts(const struct comparer *comparer, struct sheet *sheet, uint32_t region)
{
    const struct composer *first = &comparer->composers[0];
    const struct sheet_plan *plan = plan_of_run(comparer, 0, SHEET_COMPARISON);
    size_t *runs = arena_allocate(comparer->arena, comparer->run_count, sizeof *runs);
    size_t count = 0;
    for (size_t run = 0; run < comparer->run_count; run++)
        if (comparison_standing(comparer->comparison, region, run)->row != NO_INDEX)
            runs[count++] = run;
    const size_t bars = count < comparer->budget->room->bars ? count : comparer->budget->room->bars;
    const char *subtitle = describe_region(comparer, region);
    if (bars < count)
        subtitle = arena_format(comparer->arena, "%s; %zu of %zu runs, evenly spaced", subtitle,
                                bars, count);
    for (size_t i = 0; i < plan->chart_count; i++) {
        struct chart_builder builder = {.composer = first,
                                        .plan = &first->template->charts[plan->charts[i]],
                                        .subtitle = subtitle,
                                        .bar_axis = "Run"};
        for (size_t bar = 0; bar < bars; bar++) {
            const size_t run = runs[evenly_spaced(bar, bars, count)];
            *APPEND(builder.rows, builder.row_count) =
                (struct chart_row){&comparer->composers[run],
                                   comparison_standing(comparer->comparison, region, run)->row,
                                   brief_label(comparer, run)};
        }
        chart_finish_bars(&builder, sheet);
    }
}

static int fewest_threads_first(const void *left, const void *right)
{
    const struct point *a = left;
    const struct point *b = right;
    return a->x != b->x ? COMPARE(a->x, b->x) : COMPARE(a->y, b->y);
}

void add_scaling_chart(const struct comparer *comparer, struct sheet *sheet, uint32_t region)
{
    struct point *points = arena_allocate(comparer->arena, comparer->run_count, sizeof *points);
    size_t count = 0;
    for (size_t run = 0; run < comparer->run_count; run++) {
        const struct standing *own = comparison_standing(comparer->comparison, region, run);
        if (!isnan(own->efficiency))
            points[count++] =
                (struct point){(double)own->workers, own->speedup,
                               arena_format(comparer->arena, "%.0f%%", own->efficiency)};
    }
    if (count < 2 || !comparer->budget->room->has_traces)
        return;
    qsort(points, count, sizeof *points, fewest_threads_first);
    const double base = (double)comparison_standing(comparer->comparison, region, 0)->workers;
    struct point *ideal = arena_allocate(comparer->arena, 2, sizeof *ideal);
    ideal[0] = (struct point){points[0].x, points[0].x / base, NULL};
    ideal[1] = (struct point){points[count - 1].x, points[count - 1].x / base, NULL};
    const enum axis_scale scale =
        points[count - 1].x > WIDEST_LINEAR_RANGE * points[0].x ? SCALE_LOG10 : SCALE_LINEAR;
    struct chart *chart = arena_allocate(comparer->arena, 1, sizeof *chart);
    *chart = (struct chart){
        .name = "scaling",
        .title = "Scaling",
        .subtitle = arena_format(comparer->arena, "%s; each point is marked with its efficiency",
                                 describe_region(comparer, region)),
        .x = {.title = "Threads of all processes", .scale = scale},
        .y = {.title = arena_format(comparer->arena, "Speed-up over %s", short_label(comparer, 0)),
              .scale = scale},
        .traces = arena_allocate(comparer->arena, 2, sizeof *chart->traces),
        .trace_count = 2};
    chart->traces[0] = (struct trace){.name = "Measured",
                                      .colour = series_colour(0),
                                      .style = TRACE_MARKED_LINE,
                                      .points = points,
                                      .point_count = count};
    chart->traces[1] = (struct trace){.name = "Ideal",
                                      .colour = IDEAL_COLOUR,
                                      .style = TRACE_GUIDE,
                                      .points = ideal,
                                      .point_count = 2};
    sheet_add_chart(sheet, chart);
}
