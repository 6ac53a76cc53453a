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

/* Writes the points to the sheet of chart data, under `title`, and makes a chart of them. */
lxw_chart *xlsx_scatter_chart(struct xlsx *xlsx, const struct chart *chart, const char *title);

#endif
