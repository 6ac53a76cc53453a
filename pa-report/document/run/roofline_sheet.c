/* Each region's rate against the roofs that memory and the cores set for it. */
#include <math.h>

#include "core/util/text.h"
#include "pa-report/document/run/views.h"

enum { MOST_CHARTS = 8, MOST_ROWS = 100, ROOF_COLOUR = 0x3a3f47 };

/* The axes run at least this factor beyond the point and the ridge. */
static const double MARGIN = 2;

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

bool roofline_is_wanted(const struct composer *composer, const struct sheet_plan *plan)
{
    for (size_t i = 0; i < ROOFLINE_METRIC_COUNT; i++)
        if (plan->roofline[i] == NO_INDEX)
            return false;
    for (size_t i = 0; i < composer->region_count; i++) {
        const struct position position =
            position_of(composer, plan, total_row(composer, composer->regions[i]));
        if (can_be_drawn(&position))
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

static struct chart *compose_roofline(const struct composer *composer,
                                      const struct sheet_plan *plan, uint32_t region)
{
    const uint32_t row = total_row(composer, region);
    const struct position own = position_of(composer, plan, row);
    const double left = pow(10, floor(log10(fmin(own.intensity, own.ridge) / MARGIN)));
    const double right = pow(10, ceil(log10(fmax(own.intensity, own.ridge) * MARGIN)));
    struct point *points = arena_allocate(composer->arena, 4, sizeof *points);
    points[0] = (struct point){left, roof_at(&own, left), NULL};
    points[1] = (struct point){own.ridge, own.peak, NULL};
    points[2] = (struct point){right, own.peak, NULL};
    points[3] = (struct point){own.intensity, own.rate, describe_position(composer, &own)};
    const uint8_t roof_basis =
        weaker(analysis_metric(composer->analysis, plan->roofline[ROOFLINE_PEAK])->states[row],
               analysis_metric(composer->analysis, plan->roofline[ROOFLINE_RIDGE])->states[row]);
    const char *name =
        arena_adopt(composer->arena, shortened_copy(region_name(composer, region), 48));
    struct chart *chart = arena_allocate(composer->arena, 1, sizeof *chart);
    *chart = (struct chart){
        .name = "roofline",
        .title = "Roofline",
        .subtitle = arena_format(composer->arena, "Region %s", name),
        .x = {axis_title(composer, plan->roofline[ROOFLINE_INTENSITY], row), SCALE_LOG10, left,
              right},
        .y = {axis_title(composer, plan->roofline[ROOFLINE_RATE], row), SCALE_LOG10, 0, 0},
        .traces = arena_allocate(composer->arena, 2, sizeof *chart->traces),
        .trace_count = 2};
    chart->traces[0] =
        (struct trace){.name = arena_format(composer->arena, "Roof%s",
                                            roof_basis > BASIS_SCALED ? " (estimated)" : ""),
                       .colour = ROOF_COLOUR,
                       .style = TRACE_GUIDE,
                       .points = points,
                       .point_count = 3};
    chart->traces[1] = (struct trace){.name = name,
                                      .colour = series_colour(0),
                                      .style = TRACE_POINTS,
                                      .points = points + 3,
                                      .point_count = 1};
    return chart;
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

void compose_roofline_sheet(struct composer *composer, const struct sheet_plan *plan,
                            struct sheet *sheet)
{
    add_table(composer, plan, sheet);
    size_t drawn = 0;
    for (size_t i = 0; i < composer->region_count; i++) {
        const uint32_t region = composer->regions[i];
        const struct position own = position_of(composer, plan, total_row(composer, region));
        if (!can_be_drawn(&own) || drawn++ >= MOST_CHARTS)
            continue;
        const size_t first = sheet->block_count;
        sheet_add_chart(sheet, compose_roofline(composer, plan, region));
        if (own.rate > roof_at(&own, own.intensity))
            sheet_add_text(
                sheet, BLOCK_WARNING,
                "This point lies above its roof, so a peak is set too low or the traffic "
                "is overstated. The Quality sheet lists the peaks, and --set changes them.");
        for (size_t b = first; b < sheet->block_count; b++)
            sheet->blocks[b].region = region_name(composer, region);
    }
    if (drawn > MOST_CHARTS || composer->region_count > MOST_ROWS)
        sheet_add_text(sheet, BLOCK_TEXT,
                       "Only the longest regions are shown; choose others with --region.");
}
