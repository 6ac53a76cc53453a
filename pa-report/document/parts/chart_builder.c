#include "pa-report/document/parts/chart_builder.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/document/letters.h"
#include "pa-report/document/parts/places.h"

enum { MOST_SERIES = 60, MOST_MARKED_POINTS = 40, GREY = 0xa9b2bd };

/* A part below this share of the tallest bar is too thin to see, and is merged with its like. */
static const double THINNEST = 0.002;
/* Parts that make up this much of their whole are all of it. */
static const double COMPLETE = 0.999;

void chart_add_row(struct chart_builder *builder, uint32_t row, const char *label)
{
    *APPEND(builder->rows, builder->row_count) = (struct chart_row){builder->composer, row, label};
}

/* NAN if it is absent. Weakens `basis`, unless that is NULL, to a visible value's. */
static double value_at(const struct chart_builder *builder, size_t index, uint32_t metric,
                       enum basis *basis)
{
    const struct chart_row *at = &builder->rows[index];
    if (at->run->model != builder->composer->model) {
        metric = model_find_metric(at->run->model, builder->composer->model->metrics[metric].name);
        if (metric == NO_INDEX || at->run->model->metrics[metric].internal)
            return NAN;
    }
    const double value = analysis_value(at->run->analysis, metric, at->row);
    if (basis && value > 0)
        *basis = weaker(*basis, analysis_metric(at->run->analysis, metric)->states[at->row]);
    return value;
}

static struct chart *chart_of(struct chart_builder *builder)
{
    if (!builder->chart) {
        builder->chart = arena_allocate(builder->composer->arena, 1, sizeof *builder->chart);
        *builder->chart = (struct chart){.name = builder->plan->name,
                                         .title = builder->plan->title,
                                         .subtitle = builder->subtitle};
    }
    return builder->chart;
}

static void drop_rows(struct chart_builder *builder)
{
    free(builder->rows);
    builder->rows = NULL;
    builder->row_count = 0;
}

struct series series_of_metric(const struct composer *composer, uint32_t metric, size_t position)
{
    const uint32_t colour = composer->template->colours[metric];
    return (struct series){.name = composer->model->metrics[metric].title,
                           .colour = colour == NO_COLOUR ? series_colour(position) : colour,
                           .meaning = meaning_of(composer, metric),
                           .metric = metric,
                           .letter = composer->template->letters[metric]};
}

struct series series_of_rest(const char *name, const char *meaning)
{
    return (struct series){name, GREY, NULL, meaning, NO_INDEX, LETTER_OF_REST};
}

static struct series with_values(const struct chart_builder *builder, struct series series)
{
    series.values = arena_allocate(builder->composer->arena, builder->row_count, sizeof(double));
    return series;
}

/* A survey's charts have many series that a machine lacks, which read 0. */
static void add_series(struct chart_builder *builder, uint32_t metric, size_t position)
{
    const struct composer *composer = builder->composer;
    struct chart *chart = builder->chart;
    const struct series series = with_values(builder, series_of_metric(composer, metric, position));
    bool any = false;
    for (size_t bar = 0; bar < chart->bar_count; bar++) {
        series.values[bar] = value_at(builder, bar, metric, &builder->basis);
        any = any || series.values[bar] > (composer->template->is_survey ? 0 : -INFINITY);
    }
    if (any && chart->series_count < MOST_SERIES)
        chart->series[chart->series_count++] = series;
}

/* Whether its children account for the node on every bar. */
static bool is_split(const struct chart_builder *builder, uint32_t node)
{
    const struct model *model = builder->composer->model;
    AUTO_FREE double *children = allocate(builder->row_count, sizeof *children);
    for (uint32_t i = 0; i < model->metric_count; i++)
        for (size_t bar = 0; model->metrics[i].parent == node && bar < builder->row_count; bar++)
            children[bar] += fmax(0, value_at(builder, bar, i, NULL));
    for (size_t bar = 0; bar < builder->row_count; bar++)
        if (children[bar] < COMPLETE * value_at(builder, bar, node, NULL))
            return false;
    return true;
}

static void add_leaves(struct chart_builder *builder, uint32_t parent)
{
    const struct composer *composer = builder->composer;
    for (size_t i = 0; i < composer->model->metric_count; i++) {
        const uint32_t node = composer->template->order[i];
        const struct metric *metric = &composer->model->metrics[node];
        if (metric->tree != builder->plan->tree || metric->parent != parent)
            continue;
        if (composer->budget->room->has_leaves && is_split(builder, node))
            add_leaves(builder, node);
        else
            add_series(builder, builder->plan->shares ? metric->share : node,
                       builder->chart->series_count);
    }
}

/* Another model may have top nodes of its own, and its bar must still reach its total. */
static void close_bars(const struct chart_builder *builder)
{
    const uint32_t total = builder->composer->model->trees[builder->plan->tree].total;
    struct chart *chart = builder->chart;
    struct series rest = with_values(builder, series_of_rest("Other models' parts", NULL));
    rest.letter = LETTER_OF_OTHER_MODELS;
    for (size_t bar = 0; bar < chart->bar_count; bar++) {
        const double height = chart_bar_height(chart, bar);
        const double whole = builder->plan->shares ? 100 : value_at(builder, bar, total, NULL);
        if (builder->rows[bar].run != builder->composer && height > 0 && height < COMPLETE * whole)
            rest.values[bar] = whole - height;
    }
    chart->series[chart->series_count++] = rest;
}

static double thickest_part(const struct chart *chart, size_t series)
{
    double thickest = 0;
    for (size_t bar = 0; bar < chart->bar_count; bar++)
        thickest = fmax(thickest, chart->series[series].values[bar]);
    return thickest;
}

/* A lone thin one keeps its name, and its place in the stack. */
static void merge_thin_series(const struct chart_builder *builder)
{
    struct chart *chart = builder->chart;
    const double least = builder->keeps_thin_series ? 0 : THINNEST * chart_tallest_bar(chart);
    const struct series merged = with_values(
        builder, series_of_rest("Smaller parts", "Parts that are each too thin to see."));
    size_t thin_count = 0;
    for (size_t s = 0; s < chart->series_count; s++)
        thin_count += thickest_part(chart, s) > 0 && thickest_part(chart, s) < least;
    size_t kept = 0;
    for (size_t s = 0; s < chart->series_count; s++) {
        const double thickest = thickest_part(chart, s);
        if (thickest > 0 && (thickest >= least || thin_count == 1))
            chart->series[kept++] = chart->series[s];
        else
            for (size_t bar = 0; bar < chart->bar_count; bar++)
                merged.values[bar] += fmax(0, chart->series[s].values[bar]);
    }
    chart->series_count = kept;
    if (thin_count > 1)
        chart->series[chart->series_count++] = merged;
}

/* Such as "Time (s, partly estimated)". A survey's ratios are named by their titles alone. */
static const char *axis_title(const struct composer *composer, const char *title, const char *unit,
                              enum basis basis)
{
    AUTO(text_free) struct text notes = {0};
    if (*unit && !(composer->template->is_survey && same_text(unit, "ratio")))
        text_add(&notes, "%s", unit);
    if (basis > BASIS_MEASURED)
        text_add(&notes, "%spartly %s", notes.length ? ", " : "", basis_names[basis]);
    return notes.length ? arena_format(composer->arena, "%s (%s)", title, notes.data) : title;
}

static void add_to_sheet(struct chart_builder *builder, struct sheet *sheet, bool has_content)
{
    const struct chart_plan *plan = builder->plan;
    const struct model *model = builder->composer->model;
    struct chart *chart = builder->chart;
    builder->chart = NULL;
    drop_rows(builder);
    if (!has_content)
        return;
    const bool is_tree = plan->tree != NO_INDEX;
    const struct metric *measure =
        &model->metrics[is_tree ? model->trees[plan->tree].total : plan->metrics.metrics[0]];
    const char *title = is_tree || plan->metrics.count == 1 ? measure->title : plan->title;
    chart->unit = is_tree && plan->shares ? "%" : measure->unit;
    chart->y.title = chart->value_axis =
        axis_title(builder->composer, plan->axis ? plan->axis : title, chart->unit, builder->basis);
    const double tallest = chart_tallest_bar(chart);
    if (same_text(chart->unit, "%") && tallest > 50 && tallest < 100.5)
        chart->axis_end = 100;
    sheet_add_chart(sheet, chart);
}

void chart_finish_bars(struct chart_builder *builder, struct sheet *sheet)
{
    const struct chart_plan *plan = builder->plan;
    struct arena *arena = builder->composer->arena;
    struct chart *chart = chart_of(builder);
    chart->stacked = plan->tree != NO_INDEX || plan->stacked;
    chart->bar_axis = builder->bar_axis;
    chart->first_bar_is_mean = builder->first_is_mean;
    chart->series = arena_allocate(arena, MOST_SERIES + 1, sizeof *chart->series);
    chart->bars = arena_allocate(arena, builder->row_count, sizeof *chart->bars);
    for (; chart->bar_count < builder->row_count; chart->bar_count++)
        chart->bars[chart->bar_count] = builder->rows[chart->bar_count].label;
    if (plan->tree != NO_INDEX) {
        add_leaves(builder, NO_INDEX);
        close_bars(builder);
        merge_thin_series(builder);
    }
    for (size_t i = 0; i < plan->metrics.count; i++)
        add_series(builder, plan->metrics.metrics[i], i);
    add_to_sheet(builder, sheet, chart_tallest_bar(chart) > 0);
}

struct axis chart_time_axis(const struct composer *composer)
{
    return composer->joined->has_clock_intervals
               ? (struct axis){.title = "End of the interval", .scale = SCALE_CLOCK}
               : (struct axis){.title = "End of the interval (s)"};
}

/* It is left out unless some point is above `least`. */
static void add_trace(struct chart_builder *builder, uint32_t metric, struct trace trace,
                      double least)
{
    const uint32_t against = builder->plan->against;
    struct chart *chart = chart_of(builder);
    trace.point_count = builder->row_count;
    trace.points =
        arena_allocate(builder->composer->arena, trace.point_count, sizeof *trace.points);
    bool any = false;
    for (size_t i = 0; i < trace.point_count; i++) {
        const struct row *key = &builder->rows[i].run->joined->rows[builder->rows[i].row];
        trace.points[i].x = against == NO_INDEX ? (double)key->interval_ns / 1e9
                                                : value_at(builder, i, against, NULL);
        trace.points[i].y = value_at(builder, i, metric, &builder->basis);
        any = any || (trace.points[i].y > least && !isnan(trace.points[i].x));
    }
    if (any)
        *APPEND(chart->traces, chart->trace_count) = trace;
}

void chart_add_trace(struct chart_builder *builder, const char *name, uint32_t colour)
{
    const enum trace_style style = builder->plan->against == NO_INDEX ? TRACE_LINE : TRACE_POINTS;
    add_trace(builder, builder->plan->metrics.metrics[0],
              (struct trace){.name = name, .colour = colour, .style = style}, -INFINITY);
    drop_rows(builder);
}

static struct chart *end_traces(struct chart_builder *builder)
{
    const struct composer *composer = builder->composer;
    const uint32_t against = builder->plan->against;
    struct chart *chart = chart_of(builder);
    arena_adopt(composer->arena, chart->traces);
    if (against == NO_INDEX)
        chart->x = chart_time_axis(composer);
    else
        chart->x.title = axis_title(composer, composer->model->metrics[against].title,
                                    composer->model->metrics[against].unit, BASIS_EXACT);
    return chart;
}

/* A lone point shows nothing. */
void chart_finish_traces(struct chart_builder *builder, struct sheet *sheet)
{
    const struct chart *chart = end_traces(builder);
    add_to_sheet(builder, sheet,
                 chart->trace_count > 1 || (chart->trace_count && chart->traces->point_count > 1));
}

void chart_finish_lines(struct chart_builder *builder, struct sheet *sheet)
{
    const struct metric_list *metrics = &builder->plan->metrics;
    for (size_t i = 0; builder->composer->budget->room->has_traces && i < metrics->count; i++) {
        const struct trace trace = {
            .name = builder->composer->model->metrics[metrics->metrics[i]].title,
            .colour = series_of_metric(builder->composer, metrics->metrics[i], i).colour,
            .style = builder->row_count > MOST_MARKED_POINTS ? TRACE_LINE : TRACE_MARKED_LINE};
        add_trace(builder, metrics->metrics[i], trace, 0);
    }
    add_to_sheet(builder, sheet, end_traces(builder)->trace_count);
}
