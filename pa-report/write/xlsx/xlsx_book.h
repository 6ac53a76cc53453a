/* The one door to libxlsxwriter's cells. The library accepts NaN and invalid text, and then writes
 * a damaged workbook, so everything is checked here, and the first failure is remembered. */
#ifndef REPORT_WRITE_XLSX_XLSX_BOOK_H
#define REPORT_WRITE_XLSX_XLSX_BOOK_H

#include <xlsxwriter.h>

#include "pa-report/document/document.h"
#include "pa-report/write/colours.h"

#define XLSX_FONT "Calibri"
#define XLSX_AXIS_NUMBERS "[>=1000]#,##0;General"

enum { ROW_PIXELS = 20, LINE_PIXELS = 17, CELL_PADDING = 18 };

enum look {
    LOOK_BODY,
    LOOK_CODE,
    LOOK_TITLE,
    LOOK_SUBTITLE,
    LOOK_LEAD,
    LOOK_HEADING,
    LOOK_FINDING,
    LOOK_LABEL,
    LOOK_PARAGRAPH,
    LOOK_WARNING,
    LOOK_SECTION,
    LOOK_COLUMN,
    LOOK_SWATCH,
    LOOK_TILE_NAME,
    LOOK_TILE_VALUE,
    LOOK_EDITABLE,
};

/* But for the first two, the decimals follow the size of whatever number the cell holds. */
enum digits {
    DIGITS_FIXED,
    DIGITS_NONE, /* what is typed or picked there stays text */
    DIGITS_FLOATING,
    DIGITS_OF_PERCENTAGE,
    DIGITS_PREFIXED, /* whole, or in M or G */
};

struct style {
    enum look look;
    enum row_weight weight;
    enum digits digits;
    uint32_t fill;     /* of a swatch or a heat map */
    const char *range; /* shown after a number; may be NULL */
    uint8_t decimals;
    uint8_t depth;
    bool numeric;
    bool approximate;
    bool right;
    bool bold;
    bool wrap;
    bool shrink;
    bool link;
    bool faint;
    bool starts_section;
    bool worse; /* looks like a breach, though no limit says so */
    bool good;
};

/* Where a value goes: one cell, or several merged. */
struct area {
    lxw_worksheet *sheet;
    size_t row;
    size_t column;
    size_t extra_columns;
    size_t extra_rows;
};

/* In the document's properties. It marks a workbook as ours, so it must stay as it is. */
#define BOOK_COMMENT "Made by Cyclebook"

struct book;

struct book *book_open(const char *path, const char *title);
/* Writes the file and frees the book. The error has no path. */
bool book_close(struct book *book, struct error *error);
lxw_workbook *book_workbook(const struct book *book);
void book_check(struct book *book, lxw_error result);

lxw_worksheet *book_add_sheet(struct book *book, const char *name);
/* Once its cells and rows are all written. It saves time. */
void book_end_sheet(struct book *book, lxw_worksheet *sheet);
void book_write_text(struct book *book, struct area area, const char *text, struct style style);
void book_write_number(struct book *book, struct area area, double number, struct style style);
/* With its result, since a viewer need not recalculate. @N is the cell N columns to the left. */
void book_write_formula(struct book *book, struct area area, const char *formula, double result,
                        struct style style);
void book_write_text_formula(struct book *book, struct area area, const char *formula,
                             const char *result, struct style style);
/* `range` is such as 'Cache'!$A:$A. */
void book_define_range(struct book *book, const char *name, const char *range);
void book_define_name(struct book *book, const char *name, const char *sheet, size_t row,
                      size_t column);
void book_write_link(struct book *book, struct area area, const char *sheet, size_t row,
                     size_t column);

/* Text for a chart's title or axis, which the library must not take for a reference. */
char *book_chart_text(struct book *book, const char *text);

/* Names the cell that holds a limit. Do it before the limit is used. */
void book_define_limit(struct book *book, const struct limit *limit, const char *sheet, size_t row,
                       size_t column);
/* Turns the area's numbers pink while they breach the limit and `condition`, unless NULL, holds. It
 * is written as for the area's first cell. */
void book_mark_breaches(struct book *book, struct area area, const struct limit *limit,
                        const char *condition);
/* The same for cells side by side, which are not merged. */
void book_mark_line(struct book *book, struct area area, const struct limit *limit,
                    const char *condition);

#endif
