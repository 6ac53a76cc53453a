/* What of a workbook is printed, and where its pages end. */
#ifndef REPORT_WRITE_XLSX_XLSX_PAGING_H
#define REPORT_WRITE_XLSX_XLSX_PAGING_H

#include "pa-report/write/xlsx/xlsx_book.h"

struct row_span {
    size_t first;
    size_t end;
};

/* A sheet as it was laid out. */
struct paging {
    lxw_worksheet *worksheet;
    const struct sheet *sheet;
    size_t rows;
    size_t columns;
    size_t *widths; /* in pixels, and 0 if hidden; later columns have the default */
    size_t width_count;
    struct row_span repeated; /* on every page */
    size_t repeated_columns;
    size_t focus_row;  /* that a part of the sheet must have */
    size_t most_pages; /* if not 0, it is printed whole, and shrunk to as many if need be */
    struct row_span *unbroken;
    size_t unbroken_count;
};

/* Sets the next column's width. */
void paging_add_column(struct book *book, struct paging *paging, size_t pixels,
                       lxw_row_col_options options);
size_t paging_column_pixels(const struct paging *paging, size_t column);
/* Call it from the top down. */
void paging_keep_together(struct paging *paging, size_t first, size_t end);
void paging_free(struct paging *paging);

void xlsx_set_paper(lxw_worksheet *sheet);
/* Shares a few pages out among the sheets. Their footers say what is left out. */
void xlsx_set_up_printing(struct book *book, const struct paging *sheets, size_t count);

#endif
