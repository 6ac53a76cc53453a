/* A sheet that is one long table, with frozen headings and keys, filters, and its detail folded.
 * Its charts stand under it: above it or to its left, they would be frozen too. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/write/xlsx/text_metrics.h"
#include "pa-report/write/xlsx/xlsx_sheets.h"

enum { NARROWEST = 62, WIDEST = 340, MOST_HEADING_LINES = 4 };
enum { FILTER_BUTTON_PIXELS = 20, SWATCH_PIXELS = 7, ROWS_IN_VIEW = 20 };

struct grid {
    struct xlsx *xlsx;
    struct paging *paging;
    lxw_worksheet *worksheet;
    const struct table *table;
    char **headings;
    size_t *widths;
    bool *wraps;
};

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static struct area area_at(const struct grid *grid, size_t row, size_t column)
{
    return (struct area){.sheet = grid->worksheet, .row = row, .column = column};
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
        total += grid->table->columns[c].is_detail ? 0 : grid->widths[c];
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
        paging_add_column(grid->xlsx->book, grid->paging, grid->widths[c],
                          (lxw_row_col_options){.hidden = table->columns[c].is_detail,
                                                .level = table->columns[c].is_detail,
                                                .collapsed = !table->columns[c].is_detail &&
                                                             c + 1 < table->column_count &&
                                                             table->columns[c + 1].is_detail});
    /* The button that unfolds is over the column before the detail. */
    worksheet_outline_settings(grid->worksheet, LXW_TRUE, LXW_TRUE, LXW_FALSE, LXW_FALSE);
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

static const struct limit *limit_of_column(const struct table *table, size_t column,
                                           bool *needs_guard)
{
    const struct limit *limit = NULL;
    bool has_exempt = false;
    for (size_t row = 0; row < table->row_count; row++) {
        const struct cell *cell = table_cell(table, row, column);
        limit = cell->limit && !cell->holds_limit ? cell->limit : limit;
        has_exempt = has_exempt || (cell->kind == CELL_NUMBER && !cell->limit);
    }
    *needs_guard = limit && has_exempt;
    return limit;
}

size_t xlsx_guard_column(const struct table *table, size_t column)
{
    bool needs_guard;
    limit_of_column(table, column, &needs_guard);
    if (!needs_guard)
        return 0;
    size_t guard = table->column_count + (table->places != NULL);
    for (size_t c = 0; c < column; c++) {
        limit_of_column(table, c, &needs_guard);
        guard += needs_guard;
    }
    return guard;
}

static size_t add_hidden_column(const struct grid *grid, const char *heading)
{
    const size_t column = grid->paging->width_count;
    book_write_text(grid->xlsx->book, area_at(grid, GRID_HEADING_ROW, column), heading,
                    (struct style){.look = LOOK_COLUMN});
    paging_add_column(grid->xlsx->book, grid->paging, NARROWEST,
                      (lxw_row_col_options){.hidden = 1});
    return column;
}

static void write_row_ids(const struct grid *grid)
{
    const size_t column = add_hidden_column(grid, "Row id");
    for (size_t row = 0; row < grid->table->row_count; row++) {
        AUTO_FREE char *id = format_text(XLSX_ROW_ID "%" PRIu32, grid->table->places[row].id);
        book_write_text(grid->xlsx->book, area_at(grid, GRID_FIRST_ROW + row, column), id,
                        (struct style){0});
    }
}

/* Returns the condition for the first row. The caller frees it. */
static char *write_guard(const struct grid *grid, size_t column, size_t number)
{
    AUTO_FREE char *heading = format_text("Rule %zu applies", number);
    const size_t guard = add_hidden_column(grid, heading);
    for (size_t row = 0; row < grid->table->row_count; row++)
        book_write_number(grid->xlsx->book, area_at(grid, GRID_FIRST_ROW + row, guard),
                          table_cell(grid->table, row, column)->limit != NULL, (struct style){0});
    char cell[LXW_MAX_CELL_NAME_LENGTH];
    lxw_rowcol_to_cell_abs(cell, GRID_FIRST_ROW, (lxw_col_t)guard, 0, 1);
    return format_text("%s=1", cell);
}

static void mark_breaches(const struct grid *grid)
{
    const struct table *table = grid->table;
    for (size_t c = 0, guards = 0; c < table->column_count; c++) {
        bool needs_guard;
        const struct limit *limit = limit_of_column(table, c, &needs_guard);
        if (!limit)
            continue;
        struct area area = area_at(grid, GRID_FIRST_ROW, c);
        area.extra_rows = table->row_count - 1;
        AUTO_FREE char *condition = needs_guard ? write_guard(grid, c, ++guards) : NULL;
        book_mark_breaches(grid->xlsx->book, area, limit, condition);
    }
}

static void write_title(const struct grid *grid, const struct sheet *sheet)
{
    enum { SUBTITLE_PIXELS = 900 };
    const struct table *table = grid->table;
    struct book *book = grid->xlsx->book;
    struct area area = {.sheet = grid->worksheet};
    book_write_text(book, area, sheet->title, (struct style){.look = LOOK_TITLE});
    xlsx_set_row_pixels(grid->xlsx, grid->worksheet, 0, TITLE_PIXELS);
    if (sheet->block_count && table->row_count > ROWS_IN_VIEW) {
        struct area link = {.sheet = grid->worksheet, .row = GRID_SECTION_ROW};
        link.extra_columns = table->key_columns ? table->key_columns - 1 : 0;
        book_write_link(book, link, sheet->name, GRID_FIRST_ROW + table->row_count + 1, 0);
        book_write_text(book, link, "↓ Charts and notes",
                        (struct style){.look = LOOK_COLUMN, .link = true});
        xlsx_set_row_pixels(grid->xlsx, grid->worksheet, GRID_SECTION_ROW, ROW_PIXELS);
    }
    bool has_detail = false;
    for (size_t c = 0; c < table->column_count; c++)
        has_detail = has_detail || table->columns[c].is_detail;
    const char *answer = sheet->answer && table->row_count > ROWS_IN_VIEW ? sheet->answer : "";
    AUTO_FREE char *subtitle =
        format_text("%s%s%s%s", answer, *answer ? " " : "", sheet->subtitle,
                    has_detail ? " A + above the columns unfolds more." : "");
    area.row = 1;
    while (total_width(grid, 0, area.extra_columns + 1) < SUBTITLE_PIXELS &&
           area.extra_columns + 1 < table->column_count)
        area.extra_columns++;
    book_write_text(book, area, subtitle, (struct style){.look = LOOK_SUBTITLE, .wrap = true});
    const size_t room = total_width(grid, 0, area.extra_columns + 1) - CELL_PADDING;
    xlsx_set_row_pixels(grid->xlsx, grid->worksheet, 1,
                        wrapped_lines(subtitle, room) * LINE_PIXELS + 6);
}

void xlsx_write_grid(struct xlsx *xlsx, struct paging *paging)
{
    const struct sheet *sheet = paging->sheet;
    const struct table *table = sheet->grid;
    const struct grid grid = {xlsx,
                              paging,
                              paging->worksheet,
                              table,
                              allocate(table->column_count, sizeof(char *)),
                              allocate(table->column_count, sizeof(size_t)),
                              allocate(table->column_count, sizeof(bool))};
    size_columns(&grid);
    write_headings(&grid);
    write_title(&grid, sheet);
    write_rows(&grid);
    if (table->places)
        write_row_ids(&grid);
    mark_breaches(&grid);
    paging->rows = GRID_FIRST_ROW + table->row_count;
    paging->columns = table->column_count;
    paging->repeated = (struct row_span){GRID_SECTION_ROW, GRID_FIRST_ROW};
    paging->repeated_columns = table->key_columns;
    paging->focus_row = GRID_FIRST_ROW + sheet->focus_row;
    book_check(xlsx->book, worksheet_autofilter(grid.worksheet, GRID_HEADING_ROW, 0,
                                                (lxw_row_t)paging->rows - 1,
                                                (lxw_col_t)(paging->width_count - 1)));
    worksheet_freeze_panes(grid.worksheet, GRID_FIRST_ROW, (lxw_col_t)table->key_columns);
    if (sheet->block_count)
        xlsx_write_panel(xlsx, paging);
    for (size_t c = 0; c < table->column_count; c++)
        free(grid.headings[c]);
    free(grid.headings);
    free(grid.widths);
    free(grid.wraps);
}
