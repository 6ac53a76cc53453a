/* The charts, outlines and notes under a grid sheet's table, whose columns they share. A chart may
 * have the next chart or table to its right. */
#include <stdlib.h>

#include "pa-report/write/xlsx/text_metrics.h"
#include "pa-report/write/xlsx/xlsx_sheets.h"

enum { CHART_PIXELS = 720, NAME_PIXELS = 240, FIGURE_PIXELS = 110, GUTTER_PIXELS = 16 };

struct panel {
    struct xlsx *xlsx;
    struct paging *paging;
};

/* From a column on, as many as give that width. */
static struct area span(const struct panel *panel, size_t row, size_t column, size_t pixels)
{
    struct paging *paging = panel->paging;
    struct area area = {.sheet = paging->worksheet, .row = row, .column = column};
    for (size_t width = paging_column_pixels(paging, column); width < pixels;)
        width += paging_column_pixels(paging, column + ++area.extra_columns);
    if (column + area.extra_columns >= paging->columns)
        paging->columns = column + area.extra_columns + 1;
    return area;
}

static size_t end_of(struct area area)
{
    return area.column + area.extra_columns + 1;
}

static size_t write_table(const struct panel *panel, size_t top, size_t left,
                          const struct table *table)
{
    struct book *book = panel->xlsx->book;
    for (size_t c = 0; c < table->column_count; c++) {
        AUTO_FREE char *heading = table_column_heading(table, c);
        const size_t content = xlsx_column_pixels(table, c);
        const size_t text = text_pixels(heading) > content ? text_pixels(heading) : content;
        const size_t least = c ? FIGURE_PIXELS : NAME_PIXELS;
        const size_t needed = text * 11 / 10 + CELL_PADDING;
        struct area area = span(panel, top, left, needed > least ? needed : least);
        left = end_of(area);
        book_write_text(book, area, heading, (struct style){.look = LOOK_SECTION, .right = c > 0});
        for (size_t row = 0; row < table->row_count; row++) {
            const struct cell *cell = table_cell(table, row, c);
            area.row++;
            xlsx_write_cell(panel->xlsx, area, cell,
                            (struct style){.right = c > 0,
                                           .weight = table->weights[row],
                                           .bold = table->weights[row] != WEIGHT_PLAIN,
                                           .depth = cell->depth});
            if (cell->defines)
                book_define_name(book, cell->defines, panel->paging->sheet->name, area.row,
                                 area.column);
            if (cell->limit)
                book_mark_breaches(book, area, cell->limit, NULL);
        }
    }
    return table->row_count + 2;
}

/* Returns the number of rows that it takes. */
static size_t write_block(const struct panel *panel, size_t row, size_t column,
                          const struct block *block)
{
    if (block->table)
        return write_table(panel, row, column, block->table);
    struct area area = span(panel, row, column, CHART_PIXELS);
    if (block->chart) {
        xlsx_write_chart(panel->xlsx, area, block->chart, CHART_PIXELS - 2, NULL);
        return xlsx_chart_rows(block->chart);
    }
    area.extra_rows = wrapped_lines(block->text, CHART_PIXELS - CELL_PADDING) - 1;
    book_write_text(panel->xlsx->book, area, block->text,
                    (struct style){.look = LOOK_PARAGRAPH, .wrap = true});
    return area.extra_rows + 2;
}

void xlsx_write_panel(struct xlsx *xlsx, struct paging *paging)
{
    const struct sheet *sheet = paging->sheet;
    const struct panel panel = {xlsx, paging};
    const struct block *end = sheet->blocks + sheet->block_count;
    paging->rows++;
    for (const struct block *block = sheet->blocks; block < end; block++) {
        const size_t top = paging->rows;
        size_t rows = write_block(&panel, top, 0, block);
        if (block->chart && block + 1 < end && !block[1].text && block[1].region == block->region) {
            const size_t right = end_of(span(&panel, top, 0, CHART_PIXELS + GUTTER_PIXELS));
            const size_t beside = write_block(&panel, top, right, ++block);
            rows = beside > rows ? beside : rows;
        }
        paging->rows += rows;
        paging_keep_together(paging, top, paging->rows);
    }
}
