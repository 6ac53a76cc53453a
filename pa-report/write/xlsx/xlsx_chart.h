/* What the files that make native charts share. */
#ifndef REPORT_WRITE_XLSX_XLSX_CHART_H
#define REPORT_WRITE_XLSX_XLSX_CHART_H

#include "pa-report/write/scale.h"
#include "pa-report/write/xlsx/xlsx_sheets.h"

/* The library takes 0 for no colour. */
static inline lxw_color_t xlsx_colour(uint32_t colour)
{
    return colour ? colour : LXW_COLOR_BLACK;
}

/* On the sheet of chart data. The series' name is over its values. */
struct series_cells {
    lxw_row_t heading;
    lxw_row_t last;
    lxw_col_t x;
    lxw_col_t y;
};

/* Call it once the cells are written. */
lxw_chart_series *xlsx_add_series(struct xlsx *xlsx, lxw_chart *native, struct series_cells cells);

/* Writes the points to the sheet of chart data, under `title`, and makes a chart of them. */
lxw_chart *xlsx_scatter_chart(struct xlsx *xlsx, const struct chart *chart, const char *title);

#endif
