/* Chooses a chart's bars and series. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/order.h"
#include "core/util/text.h"
#include "pa-report/analyse/judge/absence.h"
#include "pa-report/document/parts/interval_lines.h"
#include "pa-report/document/parts/places.h"

enum {
    MOST_BARS = 64,
    MOST_INTERVAL_BARS = 100,
    MOST_TERMINAL_BARS = 16,
    MOST_SERIES = 60,
    LONGEST_NAME = 48
};
enum { SMALL_PARTS_COLOUR = 0xa9b2bd, PLAIN_SERIES_COLOUR = 0x2f6fb5 };

/* A part below this share of the tallest bar is too thin to see, and is merged with its like. */
static const double THINNEST = 0.002;
static const char SMALL_PARTS[] = "Parts that are each too thin to see.";

struct plotter {
    const struct composer *composer;
    const struct chart_plan *plan;
    struct chart *chart;
    uint32_t *rows; /* for each bar */
    enum basis basis;
    bool has_mean;
    bool by_job; /* its threads are of several processes */
};

/* Selected rows of a kind in the region; in one process, unless that is NO_INDEX. */
static size_t find_members(const struct composer *composer, uint32_t region, enum row_kind kind,
                           uint32_t process_row, uint32_t *rows)
{
    size_t count = 0;
    for (uint32_t row = composer->analysis->job_rows[region];
         row < analysis_region_end(composer->analysis, region); row++)
        if (composer->joined->rows[row].kind == kind && composer->selected[row] &&
            row_role(composer->joined, row) != ROLE_HELPER &&
            (process_row == NO_INDEX || composer->joined->rows[row].process_row == process_row))
            rows[count++] = row;
    return count;
}

/* Keeps `most` rows, evenly spaced from the slowest to the fastest. */
static void thin_out(const struct composer *composer, uint32_t *rows, size_t count, size_t most)
{
    sort_rows_by(composer, composer->model->roles.time, rows, count);
    for (size_t i = 0; i < most; i++)
        rows[i] = rows[i * (count - 1) / (most - 1)];
    qsort(rows, most, sizeof *rows, compare_indices);
}

/* A sum over threads would dwarf them. */
static bool totals_are_means(const struct plotter *plotter)
{
    for (size_t i = 0; i < plotter->plan->metrics.count; i++) {
        const struct metric *metric =
            &plotter->composer->model->metrics[plotter->plan->metrics.metrics[i]];
        if (metric->aggregate != AGGREGATE_TEAM_MEAN && !same_text(metric->unit, "%") &&
            !same_text(metric->unit, "ratio"))
            return false;
    }
    return true;
}

static const char *thread_axis(const struct composer *composer, uint32_t row)
{
    const char *kind = thread_kind_names[row_thread_kind(composer->joined, row)];
    return arena_format(composer->arena, "%c%s", toupper((unsigned char)*kind), kind + 1);
}

static void choose_bars(struct plotter *plotter, uint32_t region)
{
    const struct composer *composer = plotter->composer;
    const size_t most = composer->extent == EXTENT_TERMINAL ? MOST_TERMINAL_BARS : MOST_BARS;
    uint32_t total = composer->analysis->job_rows[region];
    uint32_t *rows = plotter->rows =
        allocate(analysis_region_end(composer->analysis, region) - total, sizeof *rows);
    size_t count = plotter->plan->bars == BARS_THREADS
                       ? find_members(composer, region, ROW_THREAD, NO_INDEX, rows + 1)
                       : 0;
    const bool of_threads = count > 0;
    if (!of_threads)
        count = find_members(composer, region, ROW_PROCESS, NO_INDEX, rows + 1);
    struct text subtitle = {0};
    char *name = shortened_copy(region_name(composer, region), LONGEST_NAME);
    text_add(&subtitle, "Region %s", name);
    free(name);
    const bool one_process = count && composer->joined->rows[rows[1]].process ==
                                          composer->joined->rows[rows[count]].process;
    if (of_threads && (count > most || one_process)) {
        total = slowest_process_row(composer, region);
        count = find_members(composer, region, ROW_THREAD, total, rows + 1);
        if (composer->joined->process_count > 1)
            text_add(&subtitle, ", %s%s", describe_row(composer, total),
                     one_process ? "" : " (the slowest)");
    }
    if (count > most) {
        text_add(&subtitle, "; %zu of %zu, from the slowest to the fastest", most, count);
        thin_out(composer, rows + 1, count, most);
        count = most;
    }
    /* One member is its own mean. */
    plotter->has_mean = count != 1 && totals_are_means(plotter);
    plotter->chart->first_bar_is_mean = plotter->has_mean;
    plotter->by_job = composer->joined->rows[total].kind == ROW_JOB && count != 1;
    plotter->chart->bar_count = count + plotter->has_mean;
    rows[0] = total;
    if (!plotter->has_mean)
        memmove(rows, rows + 1, count * sizeof *rows);
    plotter->chart->subtitle = arena_adopt(composer->arena, text_take(&subtitle));
    plotter->chart->bar_axis = !of_threads ? "Process"
                               : plotter->by_job
                                   ? "Process.thread"
                                   : thread_axis(composer, rows[plotter->chart->bar_count - 1]);
}

/* Every Nth interval, where there are too many to draw. */
static void choose_intervals(struct plotter *plotter, uint32_t region)
{
    const struct composer *composer = plotter->composer;
    struct chart *chart = plotter->chart;
    size_t count;
    const uint32_t *rows = list_interval_rows(composer, &count);
    const size_t stride = count / (MOST_INTERVAL_BARS + 1) + 1;
    plotter->rows = allocate(count, sizeof *plotter->rows);
    chart->bars = arena_allocate(composer->arena, count, sizeof *chart->bars);
    for (size_t i = 0; i < count; i += stride) {
        if (composer->joined->rows[rows[i]].region != region)
            continue;
        chart->bars[chart->bar_count] = arena_format(
            composer->arena, "%.9g", (double)composer->joined->rows[rows[i]].interval_ns / 1e9);
        plotter->rows[chart->bar_count++] = rows[i];
    }
    chart->bar_axis = "End of the interval (s)";
    chart->subtitle =
        stride > 1 ? arena_format(composer->arena, "Mean over threads; one interval in %zu", stride)
                   : "Mean over threads";
}

static void name_bars(const struct plotter *plotter)
{
    const struct composer *composer = plotter->composer;
    struct chart *chart = plotter->chart;

    chart->bars = arena_allocate(composer->arena, chart->bar_count, sizeof *chart->bars);
    for (size_t i = 0; i < chart->bar_count; i++) {
        const struct row *key = &composer->joined->rows[plotter->rows[i]];
        if (i == 0 && plotter->has_mean)
            chart->bars[i] = "mean";
        else if (key->kind != ROW_THREAD)
            chart->bars[i] = arena_format(composer->arena, "%" PRIu32, key->process);
        else if (plotter->by_job)
            chart->bars[i] = arena_format(composer->arena, "%" PRIu32 ".%" PRIu32, key->process,
                                          composer->joined->threads[key->item].number);
        else
            chart->bars[i] = arena_format(composer->arena, "%" PRIu32,
                                          composer->joined->threads[key->item].number);
    }
}

static void add_series(struct plotter *plotter, uint32_t metric)
{
    const struct composer *composer = plotter->composer;
    struct chart *chart = plotter->chart;
    const uint32_t colour = composer->template->colours[metric];
    struct series series = {composer->model->metrics[metric].title,
                            colour == NO_COLOUR ? PLAIN_SERIES_COLOUR : colour,
                            arena_allocate(composer->arena, chart->bar_count, sizeof(double)),
                            meaning_of(composer, metric)};
    const struct values *values = analysis_metric(composer->analysis, metric);
    bool any = false;
    for (size_t i = 0; i < chart->bar_count; i++) {
        const uint32_t row = plotter->rows[i];
        series.values[i] = analysis_value(composer->analysis, metric, row);
        any = any || is_present(values->states[row]);
        if (series.values[i] > 0 && values->states[row] > plotter->basis)
            plotter->basis = (enum basis)values->states[row];
    }
    if (any && chart->series_count < MOST_SERIES)
        chart->series[chart->series_count++] = series;
}

/* Whether its children account for the node on every bar. */
static bool is_split(const struct plotter *plotter, uint32_t node)
{
    const struct composer *composer = plotter->composer;
    for (size_t bar = 0; bar < plotter->chart->bar_count; bar++) {
        bool split = !(analysis_value(composer->analysis, node, plotter->rows[bar]) > 0);
        for (uint32_t i = 0; !split && i < composer->model->metric_count; i++)
            split = composer->model->metrics[i].parent == node &&
                    !isnan(analysis_value(composer->analysis, i, plotter->rows[bar]));
        if (!split)
            return false;
    }
    return true;
}

static void add_leaves(struct plotter *plotter, uint32_t parent)
{
    const struct model *model = plotter->composer->model;
    for (size_t i = 0; i < model->metric_count; i++) {
        const uint32_t node = plotter->composer->template->order[i];
        if (model->metrics[node].tree != plotter->plan->tree ||
            model->metrics[node].parent != parent)
            continue;
        /* A terminal has too few colours and cells for the leaves. */
        if (plotter->composer->extent != EXTENT_TERMINAL && is_split(plotter, node))
            add_leaves(plotter, node);
        else
            add_series(plotter, plotter->plan->shares ? model->metrics[node].share : node);
    }
}

void merge_thin_series(const struct composer *composer, struct chart *chart)
{
    const double tallest = chart_tallest_bar(chart);
    struct series merged = {"Smaller parts", SMALL_PARTS_COLOUR,
                            arena_allocate(composer->arena, chart->bar_count, sizeof(double)),
                            SMALL_PARTS};
    size_t kept = 0;
    size_t merged_count = 0;
    for (size_t s = 0; s < chart->series_count; s++) {
        const struct series series = chart->series[s];
        double thickest = 0;
        for (size_t bar = 0; bar < chart->bar_count; bar++)
            thickest = fmax(thickest, series.values[bar]);
        if (thickest >= THINNEST * tallest && thickest > 0) {
            chart->series[kept++] = series;
        } else if (thickest > 0) {
            for (size_t bar = 0; bar < chart->bar_count; bar++)
                merged.values[bar] += fmax(0, series.values[bar]);
            merged.name = merged_count++ ? "Smaller parts" : series.name;
            merged.meaning = merged_count > 1 ? SMALL_PARTS : series.meaning;
            merged.colour = merged_count > 1 ? SMALL_PARTS_COLOUR : series.colour;
        }
    }
    chart->series_count = kept;
    if (merged_count)
        chart->series[chart->series_count++] = merged;
}

void label_chart_values(const struct composer *composer, const struct chart_plan *plan,
                        enum basis basis, struct chart *chart)
{
    const bool is_tree = plan->tree != NO_INDEX;
    const struct metric *measure =
        &composer->model->metrics[is_tree ? composer->model->trees[plan->tree].total
                                          : plan->metrics.metrics[0]];
    chart->unit = is_tree && plan->shares ? "%" : measure->unit;
    const char *title = is_tree || plan->metrics.count == 1 ? measure->title : plan->title;
    chart->value_axis =
        arena_format(composer->arena, "%s (%s%s%s)", plan->axis ? plan->axis : title, chart->unit,
                     basis > BASIS_MEASURED ? ", partly " : "",
                     basis > BASIS_MEASURED ? basis_names[basis] : "");
    if (same_text(chart->unit, "%") && chart_tallest_bar(chart) > 50 &&
        chart_tallest_bar(chart) < 100.001)
        chart->axis_end = 100;
}

static struct chart *compose_chart(const struct composer *composer, const struct chart_plan *plan,
                                   uint32_t region)
{
    if (plan->bars == BARS_PROCESSES &&
        (composer->joined->process_count == 1 || composer->extent == EXTENT_PRINT))
        return NULL;
    if (plan->unless != NO_INDEX && absence_has_values(composer->analysis, plan->unless))
        return NULL;
    if (plan->bars == BARS_INTERVALS && plan->tree == NO_INDEX && !plan->stacked)
        return compose_interval_lines(composer, plan, region);
    struct chart *chart = arena_allocate(composer->arena, 1, sizeof *chart);
    *chart = (struct chart){
        .name = plan->name,
        .title = plan->title,
        .stacked = plan->tree != NO_INDEX || plan->stacked,
        .series = arena_allocate(composer->arena, MOST_SERIES, sizeof *chart->series)};
    struct plotter plotter = {
        .composer = composer, .plan = plan, .chart = chart, .basis = BASIS_EXACT};
    if (plan->bars == BARS_INTERVALS) {
        choose_intervals(&plotter, region);
    } else {
        choose_bars(&plotter, region);
        name_bars(&plotter);
    }
    if (plan->tree != NO_INDEX) {
        add_leaves(&plotter, NO_INDEX);
        merge_thin_series(composer, chart);
    }
    for (size_t i = 0; i < plan->metrics.count; i++)
        add_series(&plotter, plan->metrics.metrics[i]);
    if (chart->series_count)
        label_chart_values(composer, plan, plotter.basis, chart);
    free(plotter.rows);
    return chart->series_count && chart_tallest_bar(chart) > 0 ? chart : NULL;
}

void add_charts(const struct composer *composer, const struct sheet_plan *plan, struct sheet *sheet,
                uint32_t region)
{
    for (size_t i = 0; i < plan->chart_count; i++) {
        struct chart *chart =
            compose_chart(composer, &composer->template->charts[plan->charts[i]], region);
        if (chart)
            sheet_add_chart(sheet, chart);
    }
}
