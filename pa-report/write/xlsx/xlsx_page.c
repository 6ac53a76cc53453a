/* A sheet read from the top down. Its blocks share a grid of equal columns, and span several. */
#include <stdlib.h>
#include <string.h>

#include "pa-report/write/xlsx/text_metrics.h"
#include "pa-report/write/xlsx/xlsx_sheets.h"

enum {
    MARGIN_PIXELS = 14,
    LONGEST_UNBROKEN = 32, /* rows */
    COLUMNS = 12,
    COLUMN_PIXELS = 96,
    PAGE_PIXELS = COLUMNS * COLUMN_PIXELS
};

struct page {
    struct xlsx *xlsx;
    lxw_worksheet *worksheet;
    size_t row;
};

static struct area span(const struct page *page, size_t first, size_t count)
{
    return (struct area){.sheet = page->worksheet,
                         .row = page->row,
                         .column = 1 + first,
                         .extra_columns = count - 1};
}

static void end_row(struct page *page, size_t pixels)
{
    xlsx_set_row_pixels(page->xlsx, page->worksheet, page->row++, pixels);
}

static void write_line(struct page *page, const char *text, enum look look)
{
    const double scale = look == LOOK_TITLE     ? 1.85
                         : look == LOOK_LEAD    ? 1.3
                         : look == LOOK_HEADING ? 1.25
                         : look == LOOK_FINDING ? 1.2
                                                : 1;
    const size_t air = look == LOOK_HEADING                          ? 14
                       : look == LOOK_TITLE || look == LOOK_SUBTITLE ? 4
                                                                     : 8;
    book_write_text(page->xlsx->book, span(page, 0, COLUMNS), text,
                    (struct style){.look = look, .wrap = true});
    const size_t lines = wrapped_lines(text, (size_t)((PAGE_PIXELS - CELL_PADDING) / scale));
    end_row(page, (size_t)((double)(lines * LINE_PIXELS) * scale) + air);
}

static void write_value(const struct page *page, struct area area, const struct cell *cell,
                        struct style style)
{
    xlsx_write_cell(page->xlsx, area, cell, style);
    if (cell->limit)
        book_mark_breaches(page->xlsx->book, area, cell->limit, NULL);
}

static void write_tiles(struct page *page, const struct table *tiles)
{
    const size_t width = COLUMNS / tiles->column_count < 3 ? COLUMNS / tiles->column_count : 3;
    size_t lines = 1;
    for (size_t i = 0; i < tiles->column_count; i++) {
        AUTO_FREE char *heading = table_column_heading(tiles, i);
        const size_t needed = wrapped_lines(heading, width * COLUMN_PIXELS - CELL_PADDING);
        lines = needed > lines ? needed : lines;
        book_write_text(
            page->xlsx->book, span(page, i * width, width), heading,
            (struct style){.look = LOOK_TILE_NAME, .wrap = true, .starts_section = i > 0});
    }
    end_row(page, lines * LINE_PIXELS + 8);
    for (size_t i = 0; i < tiles->column_count; i++)
        write_value(page, span(page, i * width, width), table_cell(tiles, 0, i),
                    (struct style){.look = LOOK_TILE_VALUE, .starts_section = i > 0});
    end_row(page, 38);
    end_row(page, 6);
}

static size_t columns_for(size_t pixels)
{
    return (pixels + COLUMN_PIXELS - 1) / COLUMN_PIXELS;
}

/* The most cramped column, or SIZE_MAX if all fit. */
static size_t neediest_column(const struct table *table, const size_t *needs, const size_t *spans)
{
    size_t neediest = SIZE_MAX;
    for (size_t c = 0; c < table->column_count; c++) {
        if (columns_for(needs[c]) > spans[c] &&
            (neediest == SIZE_MAX ||
             needs[c] * spans[neediest] * spans[neediest] > needs[neediest] * spans[c] * spans[c]))
            neediest = c;
    }
    return neediest;
}

static bool has_only_words(const struct table *table, size_t column)
{
    char buffer[CELL_TEXT_SIZE];
    for (size_t row = 0; row < table->row_count; row++)
        if (strchr(cell_text(table_cell(table, row, column), buffer), ' '))
            return false;
    return true;
}

/* Numbers and links get the room they need. Text shares the rest, and wraps. */
static void share_columns(const struct table *table, size_t *spans)
{
    AUTO_FREE size_t *needs = allocate(table->column_count, sizeof *needs);
    size_t used = 0;
    for (size_t c = 0; c < table->column_count; c++) {
        const size_t heading = longest_word_pixels(table->columns[c].title);
        const size_t content = xlsx_column_pixels(table, c);
        needs[c] = (content > heading ? content : heading) + CELL_PADDING;
        spans[c] =
            column_is_numeric(table, c) || !xlsx_may_wrap(table, c) ? columns_for(needs[c]) : 1;
        used += spans[c];
    }
    /* A name that needs a second column comes before headings, since it cannot wrap well. */
    for (size_t c = 0; c < table->column_count && used < COLUMNS; c++) {
        const bool widens = spans[c] == 1 && columns_for(needs[c]) == 2 && has_only_words(table, c);
        spans[c] += widens;
        used += widens;
    }
    for (size_t c; used < COLUMNS && (c = neediest_column(table, needs, spans)) != SIZE_MAX; used++)
        spans[c]++;
    size_t last_text = 0;
    for (size_t c = 0; c < table->column_count; c++) {
        last_text = column_is_numeric(table, c) ? last_text : c;
        /* Room that is left over may keep a heading on one line. */
        AUTO_FREE char *whole_heading = table_column_heading(table, c);
        const size_t one_line = text_pixels(whole_heading) + CELL_PADDING;
        needs[c] = one_line > needs[c] ? one_line : needs[c];
    }
    for (; used < COLUMNS; used++) {
        const size_t neediest = neediest_column(table, needs, spans);
        spans[neediest == SIZE_MAX ? last_text : neediest]++;
    }
}

/* `row` is the table's, or SIZE_MAX for the headings. */
static void write_table_row(struct page *page, const struct table *table, const size_t *spans,
                            const bool *is_numeric, size_t row)
{
    size_t lines = 1;
    for (size_t c = 0, first = 0; c < table->column_count; first += spans[c++]) {
        AUTO_FREE char *heading = row == SIZE_MAX ? table_column_heading(table, c) : NULL;
        const struct cell cell = heading ? text_cell(heading) : *table_cell(table, row, c);
        const struct style style = {.look = heading ? LOOK_COLUMN : LOOK_BODY,
                                    .bold = heading || table->weights[row] != WEIGHT_PLAIN,
                                    .depth = cell.depth,
                                    .right = is_numeric[c],
                                    .wrap = true};
        write_value(page, span(page, first, spans[c]), &cell, style);
        const size_t room = (spans[c] * COLUMN_PIXELS - CELL_PADDING) * (heading ? 90 : 100) / 100;
        const size_t needed = cell.kind == CELL_TEXT ? wrapped_lines(cell.text, room) : 1;
        lines = needed > lines ? needed : lines;
    }
    end_row(page, lines * LINE_PIXELS + 5);
}

static void write_table(struct page *page, const struct table *table)
{
    AUTO_FREE size_t *spans = allocate(table->column_count, sizeof *spans);
    share_columns(table, spans);
    AUTO_FREE bool *is_numeric = allocate(table->column_count, sizeof *is_numeric);
    for (size_t c = 0; c < table->column_count; c++)
        is_numeric[c] = column_is_numeric(table, c);
    write_table_row(page, table, spans, is_numeric, SIZE_MAX);
    for (size_t row = 0; row < table->row_count; row++)
        write_table_row(page, table, spans, is_numeric, row);
}

/* A link does not wrap, and a pink one is bold. */
static size_t item_columns(const struct cell *item)
{
    char buffer[CELL_TEXT_SIZE];
    const size_t needed =
        columns_for(text_pixels(cell_text(item, buffer)) * 11 / 10 + CELL_PADDING);
    return needed < COLUMNS - 1 ? needed : COLUMNS - 1;
}

/* As many items as fit beside the label, the last with all the room that is left. Returns their
 * number. */
static size_t write_items(struct page *page, const struct cell *label, const struct cell *items,
                          size_t count)
{
    char buffer[CELL_TEXT_SIZE];
    size_t lines = wrapped_lines(cell_text(label, buffer), COLUMN_PIXELS - CELL_PADDING);
    write_value(page, span(page, 0, 1), label, (struct style){.look = LOOK_LABEL, .wrap = true});
    size_t done = 0;
    for (size_t first = 1, width; first < COLUMNS; first += width) {
        struct cell item = items[done++];
        width = item_columns(&item);
        if (done == count || first + width + item_columns(&items[done]) > COLUMNS)
            width = COLUMNS - first;
        item.limit = item.kind == CELL_NUMBER ? item.limit : NULL;
        write_value(page, span(page, first, width), &item, (struct style){.wrap = true});
        const size_t needed =
            wrapped_lines(cell_text(&item, buffer), width * COLUMN_PIXELS - CELL_PADDING);
        lines = needed > lines ? needed : lines;
    }
    end_row(page, lines * LINE_PIXELS + 4);
    return done;
}

static void write_finding_row(struct page *page, const struct table *table, size_t row)
{
    const struct cell *cells = table_cell(table, row, 0);
    const struct cell no_label = text_cell("");
    size_t items = table->column_count - 1;
    while (items > 1 && cells[items].kind == CELL_EMPTY)
        items--;
    for (size_t done = 0; done < items;)
        done += write_items(page, done ? &no_label : cells, cells + 1 + done, items - done);
}

static void write_finding(struct page *page, const struct block *block)
{
    write_line(page, block->text, LOOK_FINDING);
    for (size_t row = 0; row < block->table->row_count; row++)
        write_finding_row(page, block->table, row);
    end_row(page, 8);
}

static void write_block(struct page *page, const struct block *block)
{
    static const enum look looks[] = {[BLOCK_LEAD] = LOOK_LEAD,
                                      [BLOCK_HEADING] = LOOK_HEADING,
                                      [BLOCK_TEXT] = LOOK_PARAGRAPH,
                                      [BLOCK_WARNING] = LOOK_WARNING};
    if (block->kind == BLOCK_TILES) {
        write_tiles(page, block->table);
    } else if (block->kind == BLOCK_FINDING) {
        write_finding(page, block);
    } else if (block->kind == BLOCK_TABLE) {
        write_table(page, block->table);
    } else if (block->kind == BLOCK_CHART) {
        xlsx_write_chart(page->xlsx, span(page, 0, 1), block->chart, PAGE_PIXELS - 2, NULL);
        for (size_t i = 0; i < xlsx_chart_rows(block->chart); i++)
            end_row(page, ROW_PIXELS);
    } else {
        write_line(page, block->text, looks[block->kind]);
    }
}

void xlsx_write_page(struct xlsx *xlsx, struct paging *paging)
{
    const struct sheet *sheet = paging->sheet;
    struct page page = {xlsx, paging->worksheet, 0};
    for (; paging->columns <= COLUMNS; paging->columns++)
        paging_add_column(xlsx->book, paging, paging->columns ? COLUMN_PIXELS : MARGIN_PIXELS,
                          (lxw_row_col_options){0});
    write_line(&page, sheet->title, LOOK_TITLE);
    write_line(&page, sheet->subtitle, LOOK_SUBTITLE);
    worksheet_freeze_panes(page.worksheet, 1, 0);
    for (size_t i = 0, top = page.row; i < sheet->block_count; i++) {
        if (i && sheet->blocks[i].kind == BLOCK_TABLE && sheet->blocks[i - 1].kind == BLOCK_TABLE)
            end_row(&page, ROW_PIXELS);
        write_block(&page, &sheet->blocks[i]);
        if (sheet->blocks[i].kind == BLOCK_HEADING)
            continue;
        paging_keep_together(paging, top, page.row - top > LONGEST_UNBROKEN ? top + 3 : page.row);
        top = page.row;
    }
    paging->rows = page.row;
}
