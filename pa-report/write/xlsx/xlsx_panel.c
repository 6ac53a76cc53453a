/* The charts, outlines and notes to the left of a grid sheet's table. */
#include <stdlib.h>

#include "pa-report/write/xlsx/text_metrics.h"
#include "pa-report/write/xlsx/xlsx_sheets.h"

enum { SHARE_PIXELS = 170, AMOUNT_PIXELS = 260, GUTTER_PIXELS = 12 };
/* A printed page holds a few more rows than this. */
enum { PAGE_ROWS = 45, MOST_BREAKS = 32 };

static size_t rows_of(const struct block *block)
{
    if (block->chart)
        return xlsx_chart_rows(block->chart);
    return block->table ? block->table->row_count + 2
                        : wrapped_lines(block->text, PANEL_PIXELS) + 1;
}

static void write_table(struct xlsx *xlsx, struct area corner, const struct sheet *sheet,
                        const struct table *table)
{
    for (size_t c = 0; c < table->column_count && c < PANEL_COLUMNS; c++) {
        struct area area = {.sheet = corner.sheet, .row = corner.row, .column = c};
        char *heading = table_column_heading(table, c);
        book_write_text(xlsx->book, area, heading,
                        (struct style){.look = LOOK_SECTION, .right = c > 0});
        free(heading);
        for (size_t row = 0; row < table->row_count; row++) {
            const struct cell *cell = table_cell(table, row, c);
            area.row++;
            xlsx_write_cell(xlsx, area, cell,
                            (struct style){.right = c > 0,
                                           .weight = table->weights[row],
                                           .bold = table->weights[row] != WEIGHT_PLAIN,
                                           .depth = cell->depth});
            if (cell->defines)
                book_define_name(xlsx->book, cell->defines, sheet->name, area.row, area.column);
            if (cell->limit)
                book_mark_breaches(xlsx->book, area, cell->limit, 0);
        }
    }
}

size_t xlsx_write_panel(struct xlsx *xlsx, lxw_worksheet *worksheet, const struct sheet *sheet)
{
    const size_t widths[PANEL_COLUMNS + 1] = {PANEL_PIXELS - SHARE_PIXELS - AMOUNT_PIXELS,
                                              SHARE_PIXELS, AMOUNT_PIXELS, GUTTER_PIXELS};
    for (size_t c = 0; c < COUNT_OF(widths); c++)
        xlsx_set_column_pixels(xlsx, worksheet, c, widths[c]);
    lxw_row_t breaks[MOST_BREAKS + 1] = {0};
    size_t break_count = 0;
    size_t row = GRID_FIRST_ROW;
    for (size_t i = 0, page_top = row; i < sheet->block_count; i++) {
        const struct block *block = &sheet->blocks[i];
        const size_t rows = rows_of(block);
        if (row + rows > page_top + PAGE_ROWS && break_count < MOST_BREAKS) {
            page_top = row;
            breaks[break_count++] = (lxw_row_t)row;
        }
        const struct area area = {.sheet = worksheet,
                                  .row = row,
                                  .extra_columns = PANEL_COLUMNS - 1,
                                  .extra_rows = rows - 1};
        if (block->chart)
            xlsx_write_chart(xlsx, area, block->chart, PANEL_PIXELS - 2);
        else if (block->table)
            write_table(xlsx, area, sheet, block->table);
        else
            book_write_text(xlsx->book, area, block->text,
                            (struct style){.look = LOOK_PARAGRAPH, .wrap = true});
        row += rows;
    }
    for (size_t spare = GRID_FIRST_ROW + sheet->grid->row_count; spare < row; spare++)
        xlsx_set_row_pixels(xlsx, worksheet, spare, ROW_PIXELS);
    if (break_count)
        book_check(xlsx->book, worksheet_set_h_pagebreaks(worksheet, breaks));
    return row;
}
