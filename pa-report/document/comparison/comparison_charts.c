/* Charts with a bar, or a point, for each run. The first run's model and template name the series.
 */
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/document/comparison/comparer.h"

enum {
    MOST_BARS = 64,
    MOST_TERMINAL_BARS = 16,
    WIDEST_LINEAR_RANGE = 16,
    UNSHARED_COLOUR = 0xa9b2bd,
    IDEAL_COLOUR = 0x5b6470
};

struct run_plotter {
    const struct comparer *comparer;
    const struct chart_plan *plan;
    uint32_t region;
    struct chart *chart;
    size_t *runs; /* for each bar */
    enum basis basis;
};

static double value_on(const struct run_plotter *plotter, size_t bar, uint32_t metric)
{
    const struct comparer *comparer = plotter->comparer;
    return changes_read(comparer->comparison, plotter->region, plotter->runs[bar],
                        comparer->composers[0].model->metrics[metric].name)
        .number;
}

static struct series *new_series(const struct run_plotter *plotter, const char *name,
                                 uint32_t colour)
{
    struct chart *chart = plotter->chart;
    chart->series[chart->series_count] = (struct series){
        .name = name,
        .colour = colour == NO_COLOUR ? series_colour(chart->series_count) : colour,
        .values = arena_allocate(plotter->comparer->arena, chart->bar_count, sizeof(double))};
    return &chart->series[chart->series_count++];
}

static void add_series(struct run_plotter *plotter, uint32_t index)
{
    const struct comparer *comparer = plotter->comparer;
    const struct composer *first = &comparer->composers[0];
    const struct metric *metric = &first->model->metrics[index];
    if (!metric_with_value(comparer, plotter->region, metric->name))
        return;
    struct series *series = new_series(plotter, metric->title, first->template->colours[index]);
    series->meaning = metric->about;
    for (size_t bar = 0; bar < plotter->chart->bar_count; bar++) {
        const struct reading reading =
            changes_read(comparer->comparison, plotter->region, plotter->runs[bar], metric->name);
        series->values[bar] = reading.number;
        if (reading.number > 0 && reading.basis > plotter->basis)
            plotter->basis = reading.basis;
    }
}

/* Bars compare only as deep as every run goes. */
static bool is_split_in_all(const struct run_plotter *plotter, uint32_t node)
{
    const struct model *model = plotter->comparer->composers[0].model;
    for (size_t bar = 0; bar < plotter->chart->bar_count; bar++) {
        double children = 0;
        for (uint32_t i = 0; i < model->metric_count; i++)
            if (model->metrics[i].parent == node)
                children += fmax(0, value_on(plotter, bar, i));
        if (children < 0.999 * value_on(plotter, bar, node))
            return false;
    }
    return true;
}

static void add_leaves(struct run_plotter *plotter, uint32_t parent)
{
    const struct composer *first = &plotter->comparer->composers[0];
    for (size_t i = 0; i < first->model->metric_count; i++) {
        const uint32_t node = first->template->order[i];
        const struct metric *metric = &first->model->metrics[node];
        if (metric->tree != plotter->plan->tree || metric->parent != parent)
            continue;
        if (!plotter->comparer->for_terminal && is_split_in_all(plotter, node))
            add_leaves(plotter, node);
        else
            add_series(plotter, plotter->plan->shares ? metric->share : node);
    }
}

/* Another model may have top nodes of its own, and its bar must still reach its total. */
static void close_bars(const struct run_plotter *plotter, uint32_t total)
{
    struct series *rest = new_series(plotter, "Other models' parts", UNSHARED_COLOUR);
    for (size_t bar = 0; bar < plotter->chart->bar_count; bar++) {
        const double height = chart_bar_height(plotter->chart, bar);
        const double whole = plotter->plan->shares ? 100 : value_on(plotter, bar, total);
        rest->values[bar] = height > 0 && height < 0.999 * whole ? whole - height : 0;
    }
}

static void choose_runs(struct run_plotter *plotter)
{
    const struct comparer *comparer = plotter->comparer;
    const size_t most = comparer->for_terminal ? MOST_TERMINAL_BARS : MOST_BARS;
    struct chart *chart = plotter->chart;
    size_t count = 0;
    plotter->runs = arena_allocate(comparer->arena, comparer->run_count, sizeof *plotter->runs);
    for (size_t run = 0; run < comparer->run_count; run++)
        if (comparison_standing(comparer->comparison, plotter->region, run)->row != NO_INDEX)
            plotter->runs[count++] = run;
    chart->bar_count = count < most ? count : most;
    chart->bars = arena_allocate(comparer->arena, chart->bar_count, sizeof *chart->bars);
    for (size_t bar = 0; bar < chart->bar_count; bar++) {
        if (count > most)
            plotter->runs[bar] = plotter->runs[bar * (count - 1) / (most - 1)];
        chart->bars[bar] = brief_label(comparer, plotter->runs[bar]);
    }
    chart->subtitle = describe_region(comparer, plotter->region);
    if (count > most)
        chart->subtitle = arena_format(comparer->arena, "%s; %zu of %zu runs, evenly spaced",
                                       chart->subtitle, most, count);
}

static struct chart *compose_run_chart(const struct comparer *comparer,
                                       const struct chart_plan *plan, uint32_t region)
{
    const struct model *model = comparer->composers[0].model;
    const bool is_tree = plan->tree != NO_INDEX;
    struct chart *chart = arena_allocate(comparer->arena, 1, sizeof *chart);
    *chart = (struct chart){
        .name = plan->name,
        .title = plan->title,
        .bar_axis = "Run",
        .stacked = is_tree || plan->stacked,
        .series = arena_allocate(comparer->arena, model->metric_count + 1, sizeof *chart->series)};
    struct run_plotter plotter = {comparer, plan, region, chart, NULL, BASIS_EXACT};
    choose_runs(&plotter);
    if (is_tree) {
        add_leaves(&plotter, NO_INDEX);
        close_bars(&plotter, model->trees[plan->tree].total);
        merge_thin_series(&comparer->composers[0], chart);
    }
    for (size_t i = 0; i < plan->metrics.count; i++)
        add_series(&plotter, plan->metrics.metrics[i]);
    if (!(chart_tallest_bar(chart) > 0))
        return NULL;
    label_chart_values(&comparer->composers[0], plan, plotter.basis, chart);
    return chart;
}

void add_run_charts(const struct comparer *comparer, struct sheet *sheet, uint32_t region)
{
    const struct sheet_plan *plan = plan_of_run(comparer, 0, SHEET_COMPARISON);
    for (size_t i = 0; i < plan->chart_count; i++) {
        struct chart *chart = compose_run_chart(
            comparer, &comparer->set->items[0].template->charts[plan->charts[i]], region);
        if (chart)
            sheet_add_chart(sheet, chart);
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
    if (count < 2 || comparer->for_terminal)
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
