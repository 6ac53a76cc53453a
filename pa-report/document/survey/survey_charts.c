/* Bars for each subject or over its time, lines over time, and one metric against another. */
#include <math.h>

#include "core/util/text.h"
#include "pa-report/document/parts/places.h"
#include "pa-report/document/survey/survey.h"

/* More bars than these are too thin to see, and become lines. */
enum { MOST_BARS = 400, MOST_CHARTS = 40, MOST_TRACES = 10 };

struct plot {
    const struct composer *composer;
    const struct chart_plan *plan;
    struct sheet *sheet;
};

static const char *axis_title(const struct plot *plot, const char *title, uint32_t metric)
{
    const char *unit = plot->composer->model->metrics[metric].unit;
    return !*unit || same_text(unit, "ratio")
               ? title
               : arena_format(plot->composer->arena, "%s (%s)", title, unit);
}

static enum basis weakest_basis(const struct plot *plot)
{
    enum basis weakest = BASIS_EXACT;
    for (size_t i = 0; i < plot->plan->metrics.count; i++) {
        const struct state_summary *summary = evaluation_summary(
            plot->composer->analysis->evaluation, plot->plan->metrics.metrics[i]);
        for (enum basis basis = weakest; basis <= BASIS_SIMULATED; basis++)
            weakest = summary->seen[basis] ? basis : weakest;
    }
    return weakest;
}

static const char *metric_axis(const struct plot *plot, uint32_t metric)
{
    return axis_title(plot, plot->composer->model->metrics[metric].title, metric);
}

static uint32_t colour_of(const struct plot *plot, size_t index)
{
    const uint32_t colour = plot->composer->template->colours[plot->plan->metrics.metrics[index]];
    return colour == NO_COLOUR ? series_colour(index) : colour;
}

static struct chart *new_chart(const struct plot *plot, const char *subtitle)
{
    const struct metric_list *metrics = &plot->plan->metrics;
    struct chart *chart = arena_allocate(plot->composer->arena, 1, sizeof *chart);
    *chart = (struct chart){
        .name = plot->plan->name,
        .title = plot->plan->title,
        .subtitle = subtitle,
        .unit = plot->composer->model->metrics[metrics->metrics[0]].unit,
        .value_axis = plot->plan->axis ? axis_title(plot, plot->plan->axis, metrics->metrics[0])
                                       : metric_axis(plot, metrics->metrics[0])};
    const enum basis basis = weakest_basis(plot);
    if (basis > BASIS_MEASURED)
        chart->value_axis = arena_format(plot->composer->arena, "%s, partly %s", chart->value_axis,
                                         basis_names[basis]);
    chart->y.title = chart->value_axis;
    return chart;
}

static void add_bars(const struct plot *plot, struct chart *chart, const uint32_t *rows)
{
    const struct composer *composer = plot->composer;
    const struct metric_list *metrics = &plot->plan->metrics;
    chart->stacked = plot->plan->stacked;
    chart->series = arena_allocate(composer->arena, metrics->count, sizeof *chart->series);
    for (size_t m = 0; m < metrics->count; m++) {
        double *values = arena_allocate(composer->arena, chart->bar_count, sizeof *values);
        bool any = false;
        for (size_t i = 0; i < chart->bar_count; i++) {
            values[i] = analysis_value(composer->analysis, metrics->metrics[m], rows[i]);
            any = any || values[i] > 0;
        }
        if (any)
            chart->series[chart->series_count++] =
                (struct series){.name = composer->model->metrics[metrics->metrics[m]].title,
                                .colour = colour_of(plot, m),
                                .meaning = meaning_of(composer, metrics->metrics[m]),
                                .values = values};
    }
    if (!chart->series_count)
        return;
    if (same_text(chart->unit, "%") && chart_tallest_bar(chart) > 50 &&
        chart_tallest_bar(chart) < 100.5)
        chart->axis_end = 100;
    sheet_add_chart(plot->sheet, chart);
}

static void add_subject_bars(const struct plot *plot, const struct subjects *subjects)
{
    struct arena *arena = plot->composer->arena;
    struct chart *chart = new_chart(plot, "Over the whole time");
    uint32_t *rows = arena_allocate(arena, subjects->count, sizeof *rows);
    chart->bars = arena_allocate(arena, subjects->count, sizeof *chart->bars);
    chart->bar_axis = plot->composer->template->key_titles[KEY_PROCESS];
    for (size_t i = 0; i < subjects->count; i++) {
        if (subjects->items[i].is_sum)
            continue;
        rows[chart->bar_count] = subjects->items[i].row;
        chart->bars[chart->bar_count++] = subjects->items[i].name;
    }
    add_bars(plot, chart, rows);
}

static void add_thread_bars(const struct plot *plot, const struct subject *subject)
{
    const struct composer *composer = plot->composer;
    const struct joined *joined = composer->joined;
    struct chart *chart = new_chart(plot, subject->name);
    uint32_t *rows = arena_allocate(composer->arena, joined->thread_count, sizeof *rows);
    chart->bars = arena_allocate(composer->arena, joined->thread_count, sizeof *chart->bars);
    chart->bar_axis = composer->template->key_titles[KEY_THREAD];
    for (uint32_t row = subject->row + 1;
         row < joined->row_count && joined->rows[row].kind == ROW_THREAD; row++) {
        if (!composer->selected[row])
            continue;
        rows[chart->bar_count] = row;
        chart->bars[chart->bar_count++] = arena_format(
            composer->arena, "%u", (unsigned)joined->threads[joined->rows[row].item].number);
    }
    add_bars(plot, chart, rows);
}

static struct axis time_axis(const struct composer *composer)
{
    return composer->joined->has_clock_intervals
               ? (struct axis){.title = "End of the interval", .scale = SCALE_CLOCK}
               : (struct axis){.title = "End of the interval (s)"};
}

/* Over time, or against another metric; a subject without intervals is one point there. Traces
 * without a point are left out. */
static void add_trace(const struct plot *plot, struct chart *chart, const struct subject *subject,
                      uint32_t metric, struct trace trace)
{
    const struct composer *composer = plot->composer;
    const uint32_t against = plot->plan->against;
    const uint32_t *rows = subject->interval_count ? subject->intervals : &subject->row;
    trace.point_count = subject->interval_count ? subject->interval_count : 1;
    trace.points = arena_allocate(composer->arena, trace.point_count, sizeof *trace.points);
    trace.style = against == NO_INDEX ? TRACE_LINE : TRACE_POINTS;
    bool any = false;
    for (size_t i = 0; i < trace.point_count; i++) {
        trace.points[i] = (struct point){
            .x = against == NO_INDEX ? (double)composer->joined->rows[rows[i]].interval_ns / 1e9
                                     : analysis_value(composer->analysis, against, rows[i]),
            .y = analysis_value(composer->analysis, metric, rows[i])};
        any = any || !isnan(trace.points[i].x + trace.points[i].y);
    }
    if (any)
        chart->traces[chart->trace_count++] = trace;
}

/* Within one day, the date is said once; seconds are shown only where some are not 00. */
static void name_intervals(const struct composer *composer, const struct subject *subject,
                           struct chart *chart)
{
    enum { YEAR = 5, DATE = 11, MINUTES = 16, SECONDS = 19 };
    const uint64_t minute_ns = UINT64_C(60000000000);
    const struct row *rows = composer->joined->rows;
    const uint32_t *intervals = subject->intervals;
    int end = MINUTES;
    chart->bar_count = subject->interval_count;
    chart->bars = arena_allocate(composer->arena, chart->bar_count, sizeof *chart->bars);
    chart->bar_axis = time_axis(composer).title;
    for (size_t i = 0; i < chart->bar_count; i++) {
        chart->bars[i] = survey_interval_name(composer, intervals[i]);
        end = rows[intervals[i]].interval_ns % minute_ns ? SECONDS : end;
    }
    if (!composer->joined->has_clock_intervals)
        return;
    const uint64_t span_ns =
        rows[intervals[chart->bar_count - 1]].interval_ns - rows[intervals[0]].interval_ns;
    const int start = span_ns < minute_ns * 60 * 24 ? DATE : YEAR;
    chart->subtitle =
        arena_format(composer->arena, "%s, from %.*s", subject->name, DATE - 1, chart->bars[0]);
    for (size_t i = 0; i < chart->bar_count; i++)
        chart->bars[i] = arena_format(composer->arena, "%.*s", end - start, chart->bars[i] + start);
}

static void add_interval_bars(const struct plot *plot, const struct subject *subject)
{
    const struct metric_list *metrics = &plot->plan->metrics;
    struct chart *chart = new_chart(plot, subject->name);
    if (subject->interval_count <= MOST_BARS) {
        name_intervals(plot->composer, subject, chart);
        add_bars(plot, chart, subject->intervals);
        return;
    }
    chart->x = time_axis(plot->composer);
    chart->traces = arena_allocate(plot->composer->arena, metrics->count, sizeof *chart->traces);
    for (size_t m = 0; m < metrics->count; m++)
        add_trace(plot, chart, subject, metrics->metrics[m],
                  (struct trace){.name = plot->composer->model->metrics[metrics->metrics[m]].title,
                                 .colour = colour_of(plot, m)});
    if (chart->trace_count)
        sheet_add_chart(plot->sheet, chart);
}

/* A trace for each subject, in as many charts as it takes to tell their colours apart. */
static void add_subject_traces(const struct plot *plot, const struct subjects *subjects)
{
    const uint32_t against = plot->plan->against;
    for (size_t i = 0; i < subjects->count;) {
        struct chart *chart =
            new_chart(plot, against == NO_INDEX ? "" : "A point for each interval");
        chart->x = against == NO_INDEX ? time_axis(plot->composer)
                                       : (struct axis){.title = metric_axis(plot, against)};
        chart->traces = arena_allocate(plot->composer->arena, MOST_TRACES, sizeof *chart->traces);
        for (size_t shown = 0; i < subjects->count && shown < MOST_TRACES; i++) {
            const struct subject *subject = &subjects->items[i];
            if (!subject->is_sum && (against != NO_INDEX || subject->interval_count > 1))
                add_trace(plot, chart, subject, plot->plan->metrics.metrics[0],
                          (struct trace){.name = subject->name, .colour = series_colour(shown++)});
        }
        if (chart->trace_count > 1 || (chart->trace_count && chart->traces[0].point_count > 1))
            sheet_add_chart(plot->sheet, chart);
    }
}

static void add_for_each_subject(const struct plot *plot, const struct subjects *subjects)
{
    const size_t most_blocks = plot->sheet->block_count + MOST_CHARTS;
    for (size_t i = 0; i < subjects->count; i++) {
        const struct subject *subject = &subjects->items[i];
        if (subject->is_sum)
            continue;
        if (plot->sheet->block_count == most_blocks) {
            sheet_add_text(plot->sheet, BLOCK_TEXT,
                           "There is no room for more charts; --process chooses others.");
            return;
        }
        if (plot->plan->bars == BARS_THREADS)
            add_thread_bars(plot, subject);
        else if (subject->interval_count > 1)
            add_interval_bars(plot, subject);
    }
}

void add_survey_charts(const struct composer *composer, const struct subjects *subjects,
                       const struct sheet_plan *plan, struct sheet *sheet)
{
    for (size_t i = 0; i < plan->chart_count; i++) {
        const struct plot plot = {composer, &composer->template->charts[plan->charts[i]], sheet};
        const bool has_traces = plot.plan->has_lines || plot.plan->against != NO_INDEX;
        if (!plot.plan->metrics.count || (has_traces && composer->extent == EXTENT_TERMINAL))
            continue;
        if (has_traces)
            add_subject_traces(&plot, subjects);
        else if (plot.plan->bars == BARS_PROCESSES)
            add_subject_bars(&plot, subjects);
        else
            add_for_each_subject(&plot, subjects);
    }
}
