/* What the files that lay out a workbook share. */
#ifndef REPORT_WRITE_XLSX_XLSX_SHEETS_H
#define REPORT_WRITE_XLSX_XLSX_SHEETS_H

#include "pa-report/write/xlsx/xlsx_book.h"

/* The rows above a grid sheet's table. */
enum { GRID_SECTION_ROW = 2, GRID_SWATCH_ROW, GRID_HEADING_ROW, GRID_FIRST_ROW };

struct xlsx {
    struct book *book;
    lxw_worksheet *chart_data; /* charts read a copy, so that sorting a table leaves them alone */
    size_t chart_data_rows;
};

/* xlsx.c */
void xlsx_write_cell(struct xlsx *xlsx, struct area area, const struct cell *cell,
                     struct style style);
/* The widest cell of a column, without padding. */
size_t xlsx_column_pixels(const struct table *table, size_t column);

/* Code must not, and LibreOffice cuts a link off rather than wrap it. */
bool xlsx_may_wrap(const struct table *table, size_t column);
void xlsx_set_row_pixels(struct xlsx *xlsx, lxw_worksheet *sheet, size_t row, size_t pixels);
void xlsx_set_column_pixels(struct xlsx *xlsx, lxw_worksheet *sheet, size_t column, size_t pixels);

/* xlsx_grid.c */
size_t xlsx_grid_first_column(const struct sheet *sheet);
void xlsx_write_grid(struct xlsx *xlsx, lxw_worksheet *worksheet, const struct sheet *sheet);

/* xlsx_panel.c: the blocks beside a grid. Returns the row after the last. */
enum { PANEL_COLUMNS = 3, PANEL_PIXELS = 720 };
size_t xlsx_write_panel(struct xlsx *xlsx, lxw_worksheet *worksheet, const struct sheet *sheet);

/* xlsx_page.c */
void xlsx_write_page(struct xlsx *xlsx, lxw_worksheet *worksheet, const struct sheet *sheet);

/* xlsx_chart.c */
size_t xlsx_chart_rows(const struct chart *chart);
void xlsx_write_chart(struct xlsx *xlsx, struct area corner, const struct chart *chart,
                      size_t width);

#endif
