/* Native charts, which stay editable in the spreadsheet. */
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/write/xlsx/xlsx_chart.h"

#include "core/util/memory.h"

enum {
    FEWEST_ROWS = 17,
    FEWEST_SCATTER_ROWS = 21,
    LEGEND_LINE_PIXELS = 18,
    FRAME_PIXELS = 90,
    DEFAULT_WIDTH = 480,
    DEFAULT_HEIGHT = 288
};
enum {
    LEGEND_PIXELS = 220,
    WIDEST_BAR = 70,
    LABEL_PIXELS = 34,
    TURNED_LABEL_PIXELS = 13,
    WIDEST_GAP = 500
};

size_t xlsx_chart_rows(const struct chart *chart)
{
    const size_t entries = chart->series_count + chart->trace_count;
    const size_t rows = (FRAME_PIXELS + LEGEND_LINE_PIXELS * entries) / ROW_PIXELS + 1;
    const size_t fewest = chart->trace_count ? FEWEST_SCATTER_ROWS : FEWEST_ROWS;
    return rows > fewest ? rows : fewest;
}

/* A heading row of series names, then a row for each bar. Returns the heading's row. */
static lxw_row_t write_data(struct xlsx *xlsx, const struct chart *chart, const char *title,
                            const char *const *formulas)
{
    const size_t top = xlsx->chart_data_rows;
    const struct style plain = {.look = LOOK_PARAGRAPH, .decimals = 6};
    xlsx->chart_data_rows += chart->bar_count + 2;
    book_write_text(xlsx->book, (struct area){.sheet = xlsx->chart_data, .row = top}, title, plain);
    for (size_t bar = 0; bar < chart->bar_count; bar++) {
        const struct area area = {.sheet = xlsx->chart_data, .row = top + 1 + bar};
        if (formulas)
            book_write_text_formula(xlsx->book, area, *formulas++, chart->bars[bar], plain);
        else
            book_write_text(xlsx->book, area, chart->bars[bar], plain);
    }
    for (size_t s = 0; s < chart->series_count; s++) {
        struct area area = {.sheet = xlsx->chart_data, .row = top, .column = 1 + s};
        book_write_text(xlsx->book, area, chart->series[s].name, plain);
        for (size_t bar = 0; bar < chart->bar_count; bar++) {
            area.row++;
            const double value = chart->series[s].values[bar];
            if (formulas)
                book_write_formula(xlsx->book, area, *formulas++, isnan(value) ? 0 : value, plain);
            else
                book_write_number(xlsx->book, area, value, plain);
        }
    }
    return (lxw_row_t)top;
}

/* A chart keeps a copy of its cells, for viewers that do not calculate. The library would copy them
 * too late, when the sheet has given up its rows, and a formula's result as 0. */
static void fill_cache(lxw_series_range *range, lxw_worksheet *data, lxw_row_t first,
                       lxw_row_t last, lxw_col_t column)
{
    for (lxw_row_t row = first; row <= last; row++) {
        const lxw_cell *cell =
            lxw_worksheet_find_cell_in_row(lxw_worksheet_find_row(data, row), column);
        lxw_series_data_point *point = allocate(1, sizeof *point);
        STAILQ_INSERT_TAIL(range->data_cache, point, list_pointers);
        range->num_data_points++;
        point->no_data = !cell;
        if (!cell || cell->type == BLANK_CELL)
            continue;
        const char *text = cell->type == STRING_CELL ? cell->sst_string : cell->user_data2;
        if (text) {
            point->string = copy_text(text);
            point->is_string = range->has_string_cache = LXW_TRUE;
        } else {
            point->number = cell->type == NUMBER_CELL ? cell->u.number : cell->formula_result;
        }
    }
}

lxw_chart_series *xlsx_add_series(struct xlsx *xlsx, lxw_chart *native, struct series_cells cells)
{
    lxw_chart_series *series = must_exist(chart_add_series(native, NULL, NULL));
    const lxw_row_t first = cells.heading + 1;
    chart_series_set_name_range(series, CHART_DATA_SHEET, cells.heading, cells.y);
    chart_series_set_categories(series, CHART_DATA_SHEET, first, cells.x, cells.last, cells.x);
    chart_series_set_values(series, CHART_DATA_SHEET, first, cells.y, cells.last, cells.y);
    series->title.range->ignore_cache = LXW_TRUE;
    series->categories->ignore_cache = LXW_TRUE;
    series->values->ignore_cache = LXW_TRUE;
    fill_cache(series->title.range, xlsx->chart_data, cells.heading, cells.heading, cells.y);
    /* Bars share their labels, which viewers take from the first series. */
    const lxw_chart_series *leader = STAILQ_FIRST(native->series_list);
    if (series == leader || native->chart_group == LXW_CHART_SCATTER)
        fill_cache(series->categories, xlsx->chart_data, first, cells.last, cells.x);
    else
        series->categories->has_string_cache = leader->categories->has_string_cache;
    fill_cache(series->values, xlsx->chart_data, first, cells.last, cells.y);
    return series;
}

static void add_series(struct xlsx *xlsx, lxw_chart *native, const struct chart *chart,
                       lxw_row_t top)
{
    for (size_t s = 0; s < chart->series_count; s++) {
        lxw_chart_series *series = xlsx_add_series(
            xlsx, native,
            (struct series_cells){top, top + (lxw_row_t)chart->bar_count, 0, (lxw_col_t)(1 + s)});
        chart_series_set_fill(series,
                              &(lxw_chart_fill){.color = xlsx_colour(chart->series[s].colour)});
        chart_series_set_line(series, &(lxw_chart_line){.none = LXW_TRUE});
    }
}

static lxw_chart_font axis_font(int32_t rotation, double size)
{
    return (lxw_chart_font){.name = XLSX_FONT,
                            .size = size,
                            .color = MUTED_INK,
                            .bold = LXW_EXPLICIT_FALSE,
                            .rotation = rotation};
}

static void set_up_bar_axes(lxw_chart *native, const struct chart *chart, size_t slot)
{
    const struct scale scale = scale_of_bars(chart);
    lxw_chart_font font = slot < LABEL_PIXELS ? axis_font(-90, 8) : axis_font(0, 9);
    chart_axis_set_num_font(native->x_axis, &font);
    chart_axis_set_interval_unit(
        native->x_axis,
        (uint16_t)(slot < TURNED_LABEL_PIXELS ? 1 + TURNED_LABEL_PIXELS / (slot + 1) : 1));
    chart_axis_set_label_position(native->x_axis, LXW_CHART_AXIS_LABEL_POSITION_LOW);
    chart_axis_major_gridlines_set_line(native->y_axis,
                                        &(lxw_chart_line){.color = DEEP_PANEL, .width = 0.5F});
    chart_axis_set_num_format(native->y_axis, XLSX_AXIS_NUMBERS);
    chart_axis_set_min(native->y_axis, scale.start);
    if (chart->axis_end > 0)
        chart_axis_set_max(native->y_axis, chart->axis_end);
}

static lxw_chart *bar_chart(struct xlsx *xlsx, const struct chart *chart, const char *title,
                            size_t width, const char *const *formulas)
{
    lxw_chart *native = workbook_add_chart(
        book_workbook(xlsx->book), chart->stacked ? LXW_CHART_COLUMN_STACKED : LXW_CHART_COLUMN);
    add_series(xlsx, native, chart, write_data(xlsx, chart, title, formulas));
    /* The gap is in percent of a bar, and keeps a lone bar from filling the plot. */
    const size_t slot = (width - LEGEND_PIXELS) / chart->bar_count;
    const size_t gap = slot > 3 * WIDEST_BAR / 2 ? 100 * (slot - WIDEST_BAR) / WIDEST_BAR : 40;
    chart_set_series_gap(native, (uint16_t)(gap < WIDEST_GAP ? gap : WIDEST_GAP));
    set_up_bar_axes(native, chart, slot);
    return native;
}

static void name_axes(struct xlsx *xlsx, lxw_chart *native, const struct chart *chart)
{
    lxw_chart_font level = axis_font(0, 9);
    lxw_chart_font turned = axis_font(-90, 9);
    const bool scatter = chart->trace_count;
    if (scatter || chart->bar_axis)
        chart_axis_set_name(native->x_axis, book_chart_text(xlsx->book, scatter ? chart->x.title
                                                                                : chart->bar_axis));
    chart_axis_set_name(native->y_axis,
                        book_chart_text(xlsx->book, scatter ? chart->y.title : chart->value_axis));
    chart_axis_set_name_font(native->x_axis, &level);
    chart_axis_set_name_font(native->y_axis, &turned);
    chart_axis_set_num_font(native->y_axis, &level);
    if (scatter)
        chart_axis_set_num_font(native->x_axis, &level);
    chart_legend_set_font(native, &level);
    chart_axis_set_line(native->x_axis, &(lxw_chart_line){.color = HAIRLINE});
    chart_axis_set_line(native->y_axis, &(lxw_chart_line){.none = LXW_TRUE});
}

void xlsx_write_chart(struct xlsx *xlsx, struct area corner, const struct chart *chart,
                      size_t width, const char *const *formulas)
{
    if (!chart->trace_count && !(chart->bar_count && chart->series_count))
        return;
    AUTO_FREE char *title = chart_caption(chart);
    lxw_chart *native = chart->trace_count ? xlsx_scatter_chart(xlsx, chart, title)
                                           : bar_chart(xlsx, chart, title, width, formulas);
    chart_title_set_name(native, book_chart_text(xlsx->book, title));
    chart_title_set_name_font(
        native, &(lxw_chart_font){.name = XLSX_FONT, .size = 11, .color = INK, .bold = LXW_TRUE});
    chart_chartarea_set_line(native, &(lxw_chart_line){.color = HAIRLINE});
    chart_legend_set_position(native, chart->stacked || chart->trace_count
                                          ? LXW_CHART_LEGEND_RIGHT
                                          : LXW_CHART_LEGEND_BOTTOM);
    name_axes(xlsx, native, chart);

    lxw_chart_options options = {.x_scale = (double)width / DEFAULT_WIDTH,
                                 .y_scale = (double)(xlsx_chart_rows(chart) * ROW_PIXELS - 8) /
                                            DEFAULT_HEIGHT,
                                 .y_offset = 4,
                                 .object_position = LXW_OBJECT_MOVE_DONT_SIZE};
    book_check(xlsx->book, worksheet_insert_chart_opt(corner.sheet, (lxw_row_t)corner.row,
                                                      (lxw_col_t)corner.column, native, &options));
}
