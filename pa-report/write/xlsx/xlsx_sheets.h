/* What the files that lay out a workbook share. */
#ifndef REPORT_WRITE_XLSX_XLSX_SHEETS_H
#define REPORT_WRITE_XLSX_XLSX_SHEETS_H

#include "pa-report/write/xlsx/xlsx_paging.h"

/* The rows above a grid sheet's table. */
enum { GRID_SECTION_ROW = 2, GRID_SWATCH_ROW, GRID_HEADING_ROW, GRID_FIRST_ROW };

enum { TITLE_PIXELS = 34 };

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

/* Each lays a sheet out on the paging's worksheet, and fills in the rest of the paging. */
void xlsx_write_grid(struct xlsx *xlsx, struct paging *paging);
void xlsx_write_page(struct xlsx *xlsx, struct paging *paging);
void xlsx_write_lookup(struct xlsx *xlsx, struct paging *paging);
/* The blocks under a grid. */
void xlsx_write_panel(struct xlsx *xlsx, struct paging *paging);

/* A grid's hidden columns are sorted with its rows. If it has places, the first holds this and
 * their ids: as text, which no script takes for a figure. */
#define XLSX_ROW_ID "row "
/* The one that holds 1 where a column's rule applies; 0 if it applies to all its numbers. */
size_t xlsx_guard_column(const struct table *table, size_t column);

/* xlsx_chart.c */
size_t xlsx_chart_rows(const struct chart *chart);
/* `formulas`, unless NULL, give the bars' labels, and then each series' values. */
void xlsx_write_chart(struct xlsx *xlsx, struct area corner, const struct chart *chart,
                      size_t width, const char *const *formulas);

#endif
