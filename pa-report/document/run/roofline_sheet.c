/* Each region's and each loop's rate against the roofs that memory and the cores set for it. */
#include <math.h>

#include "core/util/text.h"
#include "pa-report/analyse/judge/absence.h"
#include "pa-report/document/run/loops_sheet.h"
#include "pa-report/document/run/sheets.h"

enum { MOST_CHARTS = 8, MOST_ROWS = 100, MOST_LOOPS = 8, ROOF_COLOUR = 0x3a3f47 };

/* The axes run at least this factor beyond the point and the ridge. */
static const double MARGIN = 2;
/* A loop that works in the caches is drawn at this many times the ridge's intensity. */
static const double FARTHEST = 30;
/* In percent. A loop is a point if it has this much time outside its inner loops. */
static const double LEAST_SHARE = 1;

struct position {
    double intensity;
    double rate;
    double peak;
    double ridge;
};

static struct position position_of(const struct composer *composer, const struct sheet_plan *plan,
                                   size_t row)
{
    const struct analysis *analysis = composer->analysis;
    return (struct position){analysis_value(analysis, plan->roofline[ROOFLINE_INTENSITY], row),
                             analysis_value(analysis, plan->roofline[ROOFLINE_RATE], row),
                             analysis_value(analysis, plan->roofline[ROOFLINE_PEAK], row),
                             analysis_value(analysis, plan->roofline[ROOFLINE_RIDGE], row)};
}

static bool can_be_drawn(const struct position *position)
{
    return position->intensity > 0 && position->rate > 0 && position->peak > 0 &&
           position->ridge > 0;
}

static double roof_at(const struct position *position, double intensity)
{
    return position->peak * fmin(1, intensity / position->ridge);
}

struct loop_point {
    const struct loop_line *line;
    struct position position;
};

/* The loops with the most time of their own, against one thread's roofs. */
struct loop_points {
    struct loop_point items[MOST_LOOPS + 1];
    size_t count;
};

static double own_share(const struct loop_line *line)
{
    return line->figures[LOOP_OWN_SHARE].number;
}

static struct loop_points choose_loops(const struct composer *composer,
                                       const struct sheet_plan *plan, uint32_t region)
{
    struct loop_points points = {0};
    const struct region_loops *loops = loops_of_region(composer, region);
    if (!loops || plan->roofline[ROOFLINE_CORE_PEAK] == NO_INDEX ||
        plan->roofline[ROOFLINE_CORE_RIDGE] == NO_INDEX)
        return points;
    const uint32_t row = total_row(composer, region);
    const double peak = analysis_value(composer->analysis, plan->roofline[ROOFLINE_CORE_PEAK], row);
    const double ridge =
        analysis_value(composer->analysis, plan->roofline[ROOFLINE_CORE_RIDGE], row);
    for (const struct loop_line *line = loops->lines; line < loops->lines + loops->count; line++) {
        const double intensity = line->figures[LOOP_MEMORY_BYTES].number == 0
                                     ? INFINITY
                                     : line->figures[LOOP_INTENSITY].number;
        const struct position position = {intensity > FARTHEST * ridge ? FARTHEST * ridge
                                                                       : intensity,
                                          line->figures[LOOP_MFLOPS].number, peak, ridge};
        if (!can_be_drawn(&position) ||
            own_share(line) < fmax(LEAST_SHARE, line->figures[LOOP_SHARE].number / 2))
            continue;
        size_t place = points.count;
        for (; place && own_share(points.items[place - 1].line) < own_share(line); place--)
            points.items[place] = points.items[place - 1];
        points.items[place] = (struct loop_point){line, position};
        points.count += points.count < MOST_LOOPS;
    }
    return points;
}

/* The plan with the first intensity that the input has, as where only one precision was counted. */
static struct sheet_plan fit_plan(const struct composer *composer, const struct sheet_plan *given)
{
    struct sheet_plan plan = *given;
    for (size_t i = 0; i < plan.other_intensities.count && i < plan.other_rates.count; i++) {
        if (absence_has_values(composer->analysis, plan.roofline[ROOFLINE_INTENSITY]))
            break;
        if (!absence_has_values(composer->analysis, plan.other_intensities.metrics[i]))
            continue;
        plan.roofline[ROOFLINE_INTENSITY] = plan.other_intensities.metrics[i];
        plan.roofline[ROOFLINE_RATE] = plan.other_rates.metrics[i];
    }
    struct metric_list *columns = &plan.region_columns;
    columns->metrics = arena_allocate(composer->arena, columns->count, sizeof *columns->metrics);
    for (size_t i = 0; i < columns->count; i++) {
        columns->metrics[i] = given->region_columns.metrics[i];
        for (size_t key = 0; key < ROOFLINE_METRIC_COUNT; key++)
            if (given->region_columns.metrics[i] == given->roofline[key])
                columns->metrics[i] = plan.roofline[key];
    }
    return plan;
}

bool roofline_is_wanted(const struct composer *composer, const struct sheet_plan *given)
{
    for (size_t i = 0; i < ROOFLINE_CORE_PEAK; i++)
        if (given->roofline[i] == NO_INDEX)
            return false;
    const struct sheet_plan fitted = fit_plan(composer, given);
    const struct sheet_plan *plan = &fitted;
    for (size_t i = 0; i < composer->region_count; i++) {
        const struct position position =
            position_of(composer, plan, total_row(composer, composer->regions[i]));
        if (can_be_drawn(&position) || choose_loops(composer, plan, composer->regions[i]).count)
            return true;
    }
    return false;
}

static const char *axis_title(const struct composer *composer, uint32_t index, size_t row)
{
    const struct metric *metric = &composer->model->metrics[index];
    const uint8_t basis = analysis_metric(composer->analysis, index)->states[row];
    return arena_format(composer->arena, "%s (%s%s%s)", metric->title, metric->unit,
                        basis > BASIS_MEASURED ? ", " : "",
                        basis > BASIS_MEASURED ? basis_names[basis] : "");
}

static const char *describe_position(const struct composer *composer,
                                     const struct position *position)
{
    const double share = 100 * position->rate / roof_at(position, position->intensity);
    return arena_format(composer->arena, "%.*f%% of the %s roof", share < 10 ? 1 : 0, share,
                        position->intensity < position->ridge ? "memory" : "compute");
}

/* With the roof of `position`, over the intensities from `least` to `most`, and room for `count`
 * points. The caller gives the axes their titles. */
static struct chart *start_chart(const struct composer *composer, const struct position *position,
                                 double least, double most, bool is_estimated, size_t count)
{
    const double left = pow(10, floor(log10(fmin(least, position->ridge) / MARGIN)));
    const double right = pow(10, ceil(log10(fmax(most, position->ridge) * MARGIN)));
    struct point *points = arena_allocate(composer->arena, 3, sizeof *points);
    points[0] = (struct point){left, roof_at(position, left), NULL};
    points[1] = (struct point){position->ridge, position->peak, NULL};
    points[2] = (struct point){right, position->peak, NULL};
    struct chart *chart = arena_allocate(composer->arena, 1, sizeof *chart);
    *chart =
        (struct chart){.name = "roofline",
                       .title = "Roofline",
                       .x = {NULL, SCALE_LOG10, left, right},
                       .y = {NULL, SCALE_LOG10, 0, 0},
                       .traces = arena_allocate(composer->arena, 1 + count, sizeof *chart->traces),
                       .trace_count = 1};
    chart->traces[0] = (struct trace){.name = is_estimated ? "Roof (estimated)" : "Roof",
                                      .colour = ROOF_COLOUR,
                                      .style = TRACE_GUIDE,
                                      .points = points,
                                      .point_count = 3};
    return chart;
}

static void add_point(const struct composer *composer, struct chart *chart, const char *name,
                      const struct position *position, const char *label)
{
    struct point *point = arena_allocate(composer->arena, 1, sizeof *point);
    *point = (struct point){position->intensity, position->rate, label};
    chart->traces[chart->trace_count] =
        (struct trace){.name = name,
                       .colour = series_colour(chart->trace_count - 1),
                       .style = TRACE_POINTS,
                       .points = point,
                       .point_count = 1};
    chart->trace_count++;
}

static bool is_roof_estimated(const struct composer *composer, const struct sheet_plan *plan,
                              size_t row)
{
    return weaker(
               analysis_metric(composer->analysis, plan->roofline[ROOFLINE_PEAK])->states[row],
               analysis_metric(composer->analysis, plan->roofline[ROOFLINE_RIDGE])->states[row]) >
           BASIS_SCALED;
}

static const char *short_region_name(const struct composer *composer, uint32_t region)
{
    return arena_adopt(composer->arena, shortened_copy(region_name(composer, region), 48));
}

static void add_region_chart(const struct composer *composer, const struct sheet_plan *plan,
                             struct sheet *sheet, uint32_t region)
{
    const uint32_t row = total_row(composer, region);
    const struct position own = position_of(composer, plan, row);
    const char *name = short_region_name(composer, region);
    struct chart *chart = start_chart(composer, &own, own.intensity, own.intensity,
                                      is_roof_estimated(composer, plan, row), 1);
    chart->subtitle = arena_format(composer->arena, "Region %s", name);
    chart->x.title = axis_title(composer, plan->roofline[ROOFLINE_INTENSITY], row);
    chart->y.title = axis_title(composer, plan->roofline[ROOFLINE_RATE], row);
    add_point(composer, chart, name, &own, describe_position(composer, &own));
    sheet_add_chart(sheet, chart);
    if (own.rate > roof_at(&own, own.intensity))
        sheet_add_text(sheet, BLOCK_WARNING,
                       "This point lies above its roof, so a peak is set too low or the traffic "
                       "is overstated. The Quality sheet lists the peaks, and --set changes them.");
}

static void add_loop_table(const struct composer *composer, struct sheet *sheet,
                           const struct loop_points *loops)
{
    static const enum loop_figure figures[] = {LOOP_SHARE, LOOP_INTENSITY, LOOP_MFLOPS,
                                               LOOP_MEMORY_THROUGHPUT};
    struct table *table = document_new_table(composer->document);
    table_add_column(table, "Loop", "");
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        add_loop_column(table, figures[i]);
    table_add_column(table, "It reaches", "");
    for (const struct loop_point *loop = loops->items; loop < loops->items + loops->count; loop++) {
        struct cell *cell = table_add_row(table, WEIGHT_PLAIN);
        *cell++ = loop_place_cell(composer, loop->line);
        for (size_t i = 0; i < COUNT_OF(figures); i++)
            *cell++ = loop_figure_cell(loop->line, figures[i]);
        *cell = text_cell(describe_position(composer, &loop->position));
    }
    sheet_add_table(sheet, BLOCK_TABLE, table);
}

static void add_loop_chart(const struct composer *composer, const struct sheet_plan *plan,
                           struct sheet *sheet, uint32_t region, const struct loop_points *loops)
{
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < loops->count; i++) {
        least = fmin(least, loops->items[i].position.intensity);
        most = fmax(most, loops->items[i].position.intensity);
    }
    struct chart *chart =
        start_chart(composer, &loops->items->position, least, most,
                    is_roof_estimated(composer, plan, total_row(composer, region)), loops->count);
    chart->subtitle = arena_format(composer->arena, "The loops of region %s, for one thread",
                                   short_region_name(composer, region));
    chart->x.title = "Arithmetic intensity (op/B, simulated)";
    chart->y.title = "FP rate (MFLOPS, estimated)";
    for (const struct loop_point *loop = loops->items; loop < loops->items + loops->count; loop++)
        add_point(composer, chart,
                  arena_format(composer->arena, "%s (%.0f%%)",
                               loop_place_cell(composer, loop->line).text,
                               loop->line->figures[LOOP_SHARE].number),
                  &loop->position, NULL);
    sheet_add_chart(sheet, chart);
    add_loop_table(composer, sheet, loops);
}

static void add_table(const struct composer *composer, const struct sheet_plan *plan,
                      struct sheet *sheet)
{
    struct table *table = document_new_table(composer->document);
    table_add_column(table, "Region", "");
    for (size_t i = 0; i < plan->region_columns.count; i++)
        add_metric_column(composer, table, plan->region_columns.metrics[i]);
    table_add_column(table, "Its roof", "");
    for (size_t r = 0; r < composer->region_count && r < MOST_ROWS; r++) {
        const uint32_t row = total_row(composer, composer->regions[r]);
        const struct position own = position_of(composer, plan, row);
        struct cell *cell = table_add_row(table, WEIGHT_PLAIN);
        *cell++ = text_cell(region_name(composer, composer->regions[r]));
        for (size_t i = 0; i < plan->region_columns.count; i++)
            *cell++ = metric_cell(composer, plan->region_columns.metrics[i], row, NAN);
        *cell = text_cell(!can_be_drawn(&own)         ? ""
                          : own.intensity < own.ridge ? "memory"
                                                      : "compute");
    }
    sheet_add_table(sheet, BLOCK_TABLE, table);
}

void compose_roofline_sheet(struct composer *composer, const struct sheet_plan *given,
                            struct sheet *sheet)
{
    const struct sheet_plan fitted = fit_plan(composer, given);
    const struct sheet_plan *plan = &fitted;
    add_table(composer, plan, sheet);
    size_t drawn = 0;
    for (size_t i = 0; i < composer->region_count; i++) {
        const uint32_t region = composer->regions[i];
        const struct position own = position_of(composer, plan, total_row(composer, region));
        const struct loop_points loops = choose_loops(composer, plan, region);
        if (!(loops.count || can_be_drawn(&own)) || drawn++ >= MOST_CHARTS)
            continue;
        const size_t first = sheet->block_count;
        if (loops.count)
            add_loop_chart(composer, plan, sheet, region, &loops);
        else
            add_region_chart(composer, plan, sheet, region);
        for (size_t b = first; b < sheet->block_count; b++)
            sheet->blocks[b].region = region_name(composer, region);
    }
    if (drawn > MOST_CHARTS || composer->region_count > MOST_ROWS)
        sheet_add_text(sheet, BLOCK_TEXT,
                       "Only the longest regions are shown; choose others with --region.");
}
