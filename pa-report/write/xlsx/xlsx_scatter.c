/* Native charts of lines and points. */
#include <math.h>
#include <stdlib.h>

#include "pa-report/write/xlsx/xlsx_chart.h"

enum { DAY = 86400, DAYS_BEFORE_1970 = 25569 };

/* A spreadsheet counts days from 1900. */
static double native_value(enum axis_scale scale, double value)
{
    return scale == SCALE_CLOCK ? DAYS_BEFORE_1970 + value / DAY : value;
}

/* A column of x and one of y. A point that cannot be drawn keeps its x, and leaves a gap. */
static void write_points(struct xlsx *xlsx, const struct chart *chart, const struct trace *trace,
                         struct area heading)
{
    const struct style plain = {.look = LOOK_PARAGRAPH, .decimals = 6};
    struct area x = heading;
    struct area y = heading;
    y.column++;
    book_write_text(xlsx->book, x, chart->x.title ? chart->x.title : "", plain);
    book_write_text(xlsx->book, y, trace->name ? trace->name : "", plain);
    for (size_t i = 0; i < trace->point_count; i++) {
        const struct point *point = &trace->points[i];
        y.row = ++x.row;
        if (point_is_drawn(chart, &(struct point){.x = point->x, .y = 1}))
            book_write_number(xlsx->book, x, native_value(chart->x.scale, point->x), plain);
        if (point_is_drawn(chart, point))
            book_write_number(xlsx->book, y, native_value(chart->y.scale, point->y), plain);
    }
}

static void label_points(struct xlsx *xlsx, lxw_chart_series *series, const struct trace *trace)
{
    AUTO_FREE lxw_chart_data_label *labels = allocate(trace->point_count, sizeof *labels);
    AUTO_FREE lxw_chart_data_label **list =
        allocate(trace->point_count + 1, sizeof(lxw_chart_data_label *));
    lxw_chart_font font = {.name = XLSX_FONT, .size = 9, .color = INK};
    bool any = false;
    for (size_t i = 0; i < trace->point_count; i++) {
        const char *label = trace->points[i].label;
        labels[i] = (lxw_chart_data_label){
            .value = label ? book_chart_text(xlsx->book, label) : NULL, .hide = !label};
        list[i] = &labels[i];
        any = any || label;
    }
    if (any) {
        chart_series_set_labels(series);
        chart_series_set_labels_font(series, &font);
        chart_series_set_labels_position(series, trace->style == TRACE_POINTS
                                                     ? LXW_CHART_LABEL_POSITION_RIGHT
                                                     : LXW_CHART_LABEL_POSITION_ABOVE);
        book_check(xlsx->book, chart_series_set_labels_custom(series, list));
    }
}

static void style_series(lxw_chart_series *series, const struct trace *trace, size_t variant)
{
    static const uint8_t dashes[] = {LXW_CHART_LINE_DASH_SOLID, LXW_CHART_LINE_DASH_DASH,
                                     LXW_CHART_LINE_DASH_SQUARE_DOT, LXW_CHART_LINE_DASH_DASH_DOT,
                                     LXW_CHART_LINE_DASH_LONG_DASH};
    static const uint8_t markers[] = {LXW_CHART_MARKER_CIRCLE, LXW_CHART_MARKER_SQUARE,
                                      LXW_CHART_MARKER_TRIANGLE, LXW_CHART_MARKER_DIAMOND};
    const lxw_color_t colour = xlsx_colour(trace->colour);
    const size_t dash = trace->style == TRACE_GUIDE  ? 1 + variant % (COUNT_OF(dashes) - 1)
                        : trace->style == TRACE_LINE ? variant % COUNT_OF(dashes)
                                                     : 0;
    chart_series_set_line(series, &(lxw_chart_line){.color = colour,
                                                    .none = trace->style == TRACE_POINTS,
                                                    .width = trace->style == TRACE_GUIDE ? 1 : 1.5F,
                                                    .dash_type = dashes[dash]});
    /* A line of one point would not show. */
    if (!trace_has_markers(trace) && trace->point_count > 1) {
        chart_series_set_marker_type(series, LXW_CHART_MARKER_NONE);
        return;
    }
    chart_series_set_marker_type(series, markers[variant % COUNT_OF(markers)]);
    chart_series_set_marker_size(series, 8);
    chart_series_set_marker_fill(series, &(lxw_chart_fill){.color = colour});
    chart_series_set_marker_line(series, &(lxw_chart_line){.color = colour});
}

static void set_scale(lxw_chart_axis *axis, const struct scale *scale)
{
    chart_axis_set_min(axis, native_value(scale->kind, scale->start));
    /* LibreOffice drops a point at the very end of a logarithmic axis. */
    chart_axis_set_max(axis, native_value(scale->kind, scale->end) *
                                 (scale_is_logarithmic(scale->kind) ? 1.001 : 1));
    chart_axis_set_label_position(axis, LXW_CHART_AXIS_LABEL_POSITION_LOW);
    chart_axis_set_crossing(axis, native_value(scale->kind, scale->start));
    chart_axis_major_gridlines_set_visible(axis, LXW_TRUE);
    chart_axis_major_gridlines_set_line(axis,
                                        &(lxw_chart_line){.color = DEEP_PANEL, .width = 0.5F});
    if (scale_is_logarithmic(scale->kind))
        chart_axis_set_log_base(axis, scale->kind == SCALE_LOG2 ? 2 : 10);
    else
        chart_axis_set_major_unit(axis, scale->step / (scale->kind == SCALE_CLOCK ? DAY : 1));
    chart_axis_set_num_format(axis, scale->kind != SCALE_CLOCK ? XLSX_AXIS_NUMBERS
                                    : scale->step < 60         ? "hh:mm:ss"
                                    : scale->step < DAY        ? "yyyy-mm-dd hh:mm"
                                                               : "yyyy-mm-dd");
}

lxw_chart *xlsx_scatter_chart(struct xlsx *xlsx, const struct chart *chart, const char *title)
{
    lxw_chart *native =
        workbook_add_chart(book_workbook(xlsx->book), LXW_CHART_SCATTER_STRAIGHT_WITH_MARKERS);
    const lxw_row_t top = (lxw_row_t)xlsx->chart_data_rows;
    int16_t *unnamed = allocate(chart->trace_count + 1, sizeof *unnamed);
    size_t unnamed_count = 0;
    lxw_row_t end = top;
    book_write_text(xlsx->book, (struct area){.sheet = xlsx->chart_data, .row = top}, title,
                    (struct style){.look = LOOK_PARAGRAPH});
    for (size_t t = 0; t < chart->trace_count; t++) {
        const struct trace *trace = &chart->traces[t];
        const lxw_col_t x = (lxw_col_t)(1 + 2 * t);
        const lxw_col_t y = (lxw_col_t)(x + 1);
        const lxw_row_t last = top + (lxw_row_t)(trace->point_count ? trace->point_count : 1);
        write_points(xlsx, chart, trace,
                     (struct area){.sheet = xlsx->chart_data, .row = top, .column = x});
        lxw_chart_series *series =
            xlsx_add_series(xlsx, native, (struct series_cells){top, last, x, y});
        style_series(series, trace, trace_variant(chart, t));
        label_points(xlsx, series, trace);
        if (!trace->name || !*trace->name)
            unnamed[unnamed_count++] = (int16_t)t;
        end = last > end ? last : end;
    }
    unnamed[unnamed_count] = -1;
    if (unnamed_count)
        book_check(xlsx->book, chart_legend_delete_series(native, unnamed));
    free(unnamed);
    xlsx->chart_data_rows = end + 2;
    const struct scale x_scale = scale_of_x(chart);
    const struct scale y_scale = scale_of_y(chart);
    set_scale(native->x_axis, &x_scale);
    set_scale(native->y_axis, &y_scale);
    return native;
}
