/* A sheet that is one long table, with frozen headings and filters. Its charts stand to the left:
 * above the table they would be frozen too, and to the right nobody would find them. */
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/write/xlsx/text_metrics.h"
#include "pa-report/write/xlsx/xlsx_sheets.h"

enum {

    NARROWEST = 62,
    WIDEST = 340,
    MOST_HEADING_LINES = 3
};
enum { FILTER_BUTTON_PIXELS = 20, TITLE_PIXELS = 34, SWATCH_PIXELS = 7 };
/* A landscape A4 page at PRINT_SCALE percent holds this much. */
enum { PRINT_SCALE = 62, PAGE_WIDTH = 1680 };

struct grid {
    struct xlsx *xlsx;
    lxw_worksheet *worksheet;
    const struct table *table;
    size_t first_column;
    char **headings;
    size_t *widths;
    bool *wraps;
};

size_t xlsx_grid_first_column(const struct sheet *sheet)
{
    return sheet->block_count ? PANEL_COLUMNS + 1 : 0;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static struct area area_at(const struct grid *grid, size_t row, size_t column)
{
    return (struct area){
        .sheet = grid->worksheet, .row = row, .column = grid->first_column + column};
}

static bool starts_section(const struct table *table, size_t column)
{
    return column && !same_text(table->columns[column].section, table->columns[column - 1].section);
}

static size_t section_end(const struct table *table, size_t column)
{
    do
        column++;
    while (column < table->column_count && !starts_section(table, column));
    return column;
}

static size_t total_width(const struct grid *grid, size_t first, size_t end)
{
    size_t total = 0;
    for (size_t c = first; c < end; c++)
        total += grid->widths[c];
    return total;
}

/* Bold text is about a tenth wider. */
static size_t room_in(size_t width)
{
    return (width - CELL_PADDING) * 10 / 11;
}

static void size_columns(const struct grid *grid)
{
    const struct table *table = grid->table;
    for (size_t c = 0; c < table->column_count; c++) {
        grid->headings[c] = table_column_heading(table, c);
        const size_t content = xlsx_column_pixels(table, c);
        size_t width =
            larger(content, longest_word_pixels(grid->headings[c])) * 11 / 10 + CELL_PADDING + 2;
        grid->wraps[c] = width > WIDEST && xlsx_may_wrap(table, c);
        width = grid->wraps[c] ? WIDEST : larger(width, NARROWEST);
        while (width < WIDEST &&
               wrapped_lines(grid->headings[c], room_in(width)) > MOST_HEADING_LINES)
            width += 4;
        grid->widths[c] = width;
    }
    for (size_t c = 0; c < table->column_count; c = section_end(table, c)) {
        const size_t needed = text_pixels(table->columns[c].section) * 11 / 10 + CELL_PADDING;
        const size_t width = total_width(grid, c, section_end(table, c));
        grid->widths[c] += needed > width ? needed - width : 0;
    }
    for (size_t c = 0; c < table->column_count; c++)
        xlsx_set_column_pixels(grid->xlsx, grid->worksheet, grid->first_column + c,
                               grid->widths[c]);
}

static void write_headings(const struct grid *grid)
{
    const struct table *table = grid->table;
    struct book *book = grid->xlsx->book;
    size_t lines = 1;
    bool has_sections = false;
    bool has_swatches = false;
    for (size_t c = 0; c < table->column_count; c++) {
        const struct column *column = &table->columns[c];
        const bool starts = starts_section(table, c);
        book_write_text(book, area_at(grid, GRID_SECTION_ROW, c), starts ? column->section : "",
                        (struct style){.look = LOOK_SECTION, .starts_section = starts});
        book_write_text(book, area_at(grid, GRID_SWATCH_ROW, c), "",
                        (struct style){.look = LOOK_SWATCH,
                                       .starts_section = starts,
                                       .fill = column->colour == NO_COLOUR ? 0 : column->colour});
        book_write_text(
            book, area_at(grid, GRID_HEADING_ROW, c), grid->headings[c],
            (struct style){.look = LOOK_COLUMN,
                           .wrap = true,
                           .starts_section = starts,
                           .right = c >= table->key_columns && column_is_numeric(table, c),
                           .bold = column->strong || column->colour == NO_COLOUR});
        lines = larger(lines, wrapped_lines(grid->headings[c], room_in(grid->widths[c])));
        has_sections = has_sections || starts;
        has_swatches = has_swatches || column->colour != NO_COLOUR;
    }
    xlsx_set_row_pixels(grid->xlsx, grid->worksheet, GRID_SECTION_ROW,
                        has_sections ? ROW_PIXELS : 4);
    xlsx_set_row_pixels(grid->xlsx, grid->worksheet, GRID_SWATCH_ROW,
                        has_swatches ? SWATCH_PIXELS : 2);
    xlsx_set_row_pixels(grid->xlsx, grid->worksheet, GRID_HEADING_ROW,
                        lines * LINE_PIXELS + FILTER_BUTTON_PIXELS);
}

static void write_rows(const struct grid *grid)
{
    const struct table *table = grid->table;
    AUTO_FREE struct style *styles = allocate(table->column_count, sizeof *styles);
    for (size_t c = 0; c < table->column_count; c++)
        styles[c] = (struct style){.look = table->columns[c].is_code ? LOOK_CODE : LOOK_BODY,
                                   .right = c >= table->key_columns && column_is_numeric(table, c),
                                   .wrap = grid->wraps[c],
                                   .starts_section = starts_section(table, c)};
    for (size_t row = 0; row < table->row_count; row++) {
        size_t lines = 1;
        for (size_t c = 0; c < table->column_count; c++) {
            const struct cell *cell = table_cell(table, row, c);
            styles[c].depth = cell->depth;
            styles[c].weight = table->weights[row];
            styles[c].bold = table->columns[c].strong ||
                             (c < table->key_columns && table->weights[row] != WEIGHT_PLAIN);
            xlsx_write_cell(grid->xlsx, area_at(grid, GRID_FIRST_ROW + row, c), cell, styles[c]);
            if (grid->wraps[c] && cell->kind == CELL_TEXT)
                lines = larger(lines, wrapped_lines(cell->text, grid->widths[c] - CELL_PADDING));
        }
        xlsx_set_row_pixels(grid->xlsx, grid->worksheet, GRID_FIRST_ROW + row,
                            lines * LINE_PIXELS + ROW_PIXELS - LINE_PIXELS);
    }
}

/* Whether a rule applies to a row is kept in a hidden column, so that it is sorted with the row. */
static void write_guard(const struct grid *grid, size_t column, size_t guard)
{
    struct book *book = grid->xlsx->book;
    const lxw_col_t place = (lxw_col_t)(grid->first_column + guard);
    char *heading = format_text("Rule %zu applies", guard - grid->table->column_count + 1);
    book_write_text(book, area_at(grid, GRID_HEADING_ROW, guard), heading,
                    (struct style){.look = LOOK_COLUMN});
    free(heading);
    for (size_t row = 0; row < grid->table->row_count; row++)
        book_write_number(book, area_at(grid, GRID_FIRST_ROW + row, guard),
                          table_cell(grid->table, row, column)->limit != NULL, (struct style){0});
    book_check(book, worksheet_set_column_opt(grid->worksheet, place, place, LXW_DEF_COL_WIDTH,
                                              NULL, &(lxw_row_col_options){.hidden = 1}));
}

/* Returns the number of columns, with the hidden ones. */
static size_t mark_breaches(const struct grid *grid)
{
    const struct table *table = grid->table;
    size_t end = table->column_count;
    for (size_t c = 0; c < table->column_count; c++) {
        const struct limit *limit = NULL;
        bool has_exempt = false;
        for (size_t row = 0; row < table->row_count; row++) {
            const struct cell *cell = table_cell(table, row, c);
            limit = cell->limit && !cell->holds_limit ? cell->limit : limit;
            has_exempt = has_exempt || (cell->kind == CELL_NUMBER && !cell->limit);
        }
        if (!limit)
            continue;
        struct area area = area_at(grid, GRID_FIRST_ROW, c);
        area.extra_rows = table->row_count - 1;
        book_mark_breaches(grid->xlsx->book, area, limit,
                           has_exempt ? grid->first_column + end : 0);
        if (has_exempt)
            write_guard(grid, c, end++);
    }
    return end;
}

static void write_title(const struct grid *grid, const struct sheet *sheet)
{
    enum { SUBTITLE_PIXELS = 900 };
    struct area area = {.sheet = grid->worksheet};
    book_write_text(grid->xlsx->book, area, sheet->title, (struct style){.look = LOOK_TITLE});
    xlsx_set_row_pixels(grid->xlsx, grid->worksheet, 0, TITLE_PIXELS);
    size_t width = sheet->block_count ? PANEL_PIXELS : grid->widths[0];
    area.extra_columns = sheet->block_count ? PANEL_COLUMNS - 1 : 0;
    while (!sheet->block_count && width < SUBTITLE_PIXELS &&
           area.extra_columns + 1 < grid->table->column_count)
        width += grid->widths[++area.extra_columns];
    area.row = 1;
    book_write_text(grid->xlsx->book, area, sheet->subtitle,
                    (struct style){.look = LOOK_SUBTITLE, .wrap = true});
    xlsx_set_row_pixels(grid->xlsx, grid->worksheet, 1,
                        wrapped_lines(sheet->subtitle, width - CELL_PADDING) * LINE_PIXELS + 6);
}

static void set_up_pages(const struct grid *grid, size_t end_row)
{
    struct book *book = grid->xlsx->book;
    const size_t columns = grid->table->column_count;
    worksheet_set_landscape(grid->worksheet);
    book_check(book, worksheet_repeat_rows(grid->worksheet, GRID_SECTION_ROW, GRID_HEADING_ROW));
    book_check(book, worksheet_print_area(grid->worksheet, 0, 0, (lxw_row_t)end_row - 1,
                                          (lxw_col_t)(grid->first_column + columns - 1)));
    if (total_width(grid, 0, columns) + (grid->first_column ? PANEL_PIXELS : 0) <=
        PAGE_WIDTH + PAGE_WIDTH / 6) {
        worksheet_fit_to_pages(grid->worksheet, 1, 0);
        return;
    }
    worksheet_set_print_scale(grid->worksheet, PRINT_SCALE);
    /* The library cuts the print titles' reference at 128 bytes, and it would name the sheet twice.
     */
    if (strlen(grid->worksheet->name) > LXW_DEFINED_NAME_LENGTH / 2 - 14)
        return;
    book_check(book, worksheet_repeat_columns(
                         grid->worksheet, (lxw_col_t)grid->first_column,
                         (lxw_col_t)(grid->first_column + grid->table->key_columns - 1)));
}

void xlsx_write_grid(struct xlsx *xlsx, lxw_worksheet *worksheet, const struct sheet *sheet)
{
    const struct table *table = sheet->grid;
    const struct grid grid = {xlsx,
                              worksheet,
                              table,
                              xlsx_grid_first_column(sheet),
                              allocate(table->column_count, sizeof(char *)),
                              allocate(table->column_count, sizeof(size_t)),
                              allocate(table->column_count, sizeof(bool))};
    size_columns(&grid);
    write_title(&grid, sheet);
    write_headings(&grid);
    write_rows(&grid);
    const size_t end_column = grid.first_column + mark_breaches(&grid);
    const size_t end_row = GRID_FIRST_ROW + table->row_count;
    book_check(xlsx->book,
               worksheet_autofilter(worksheet, GRID_HEADING_ROW, (lxw_col_t)grid.first_column,
                                    (lxw_row_t)end_row - 1, (lxw_col_t)(end_column - 1)));
    worksheet_freeze_panes(worksheet, GRID_FIRST_ROW,
                           (lxw_col_t)(sheet->block_count ? 0 : table->key_columns));
    set_up_pages(
        &grid, larger(end_row, sheet->block_count ? xlsx_write_panel(xlsx, worksheet, sheet) : 0));
    for (size_t c = 0; c < table->column_count; c++)
        free(grid.headings[c]);
    free(grid.headings);
    free(grid.widths);
    free(grid.wraps);
}
