#include "pa-report/write/xlsx/xlsx.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/write/xlsx/text_metrics.h"
#include "pa-report/write/xlsx/xlsx_sheets.h"
#include "pa-report/write/xlsx/zip_check.h"

const struct budget XLSX_BUDGET = {.room = &FULL_ROOM, .has_lookups = true};

enum { TALLEST_ROW = 545, CODE_CHARACTER_PIXELS = 7, LONGEST_LINK = 100 };
enum { INDENT_PIXELS = 18 };

void xlsx_write_cell(struct xlsx *xlsx, struct area area, const struct cell *cell,
                     struct style style)
{
    char buffer[CELL_TEXT_SIZE];
    if (cell->link) {
        book_write_link(xlsx->book, area, cell->link->sheet->name, GRID_FIRST_ROW + cell->link->row,
                        cell->link->column);
        style.link = true;
    }
    style.fill = cell->shade ? shade_colour(cell->shade) : style.fill;
    style.worse = cell->breached && !cell->limit;
    style.good = cell->good;
    if (cell->kind != CELL_NUMBER) {
        style.faint = cell->kind == CELL_NOT_AVAILABLE;
        book_write_text(xlsx->book, area, cell_text(cell, buffer), style);
        return;
    }
    style.look = cell->holds_limit || cell->defines ? LOOK_EDITABLE : style.look;
    style.decimals = cell->decimals;
    style.approximate = cell->basis > BASIS_MEASURED;
    char range[RANGE_TEXT_SIZE];
    style.range = cell_range_text(cell, range);
    style.wrap = false;
    if (cell->formula)
        book_write_formula(xlsx->book, area, cell->formula, cell->number, style);
    else
        book_write_number(xlsx->book, area, cell->number, style);
}

/* All digits are equally wide, so this spares spelling most numbers. */
static bool is_no_wider(const struct cell *cell, const struct cell *other)
{
    return other && cell->kind == CELL_NUMBER && other->kind == CELL_NUMBER && cell->number >= 0 &&
           cell->number <= other->number && other->number < 1e20 &&
           cell->decimals == other->decimals && cell->basis == other->basis &&
           cell->good == other->good && cell->range == 0;
}

size_t xlsx_column_pixels(const struct table *table, size_t column)
{
    char buffer[CELL_TEXT_SIZE];
    size_t widest = 0;
    const struct cell *measured = NULL;
    for (size_t row = 0; row < table->row_count; row++) {
        const struct cell *cell = table_cell(table, row, column);
        if (is_no_wider(cell, measured))
            continue;
        measured = cell;
        const char *text = cell_text(cell, buffer);
        const size_t pixels = table->columns[column].is_code
                                  ? CODE_CHARACTER_PIXELS * display_width(text)
                                  : text_pixels(text) + (cell->good ? text_pixels(" ✓") : 0);
        const size_t indented = pixels + INDENT_PIXELS * (size_t)cell->depth;
        widest = indented > widest ? indented : widest;
    }
    return widest;
}

bool xlsx_may_wrap(const struct table *table, size_t column)
{
    bool has_link = false;
    for (size_t row = 0; row < table->row_count; row++) {
        const struct cell *cell = table_cell(table, row, column);
        if (cell->link && cell->kind == CELL_TEXT && display_width(cell->text) > LONGEST_LINK)
            return true;
        has_link = has_link || cell->link;
    }
    return !has_link && !table->columns[column].is_code;
}

void xlsx_set_row_pixels(struct xlsx *xlsx, lxw_worksheet *sheet, size_t row, size_t pixels)
{
    /* The library drops a height equal to its default, and a viewer would then fit the row. */
    const double points = 0.75 * (double)(pixels < TALLEST_ROW ? pixels : TALLEST_ROW);
    book_check(xlsx->book, worksheet_set_row(sheet, (lxw_row_t)row,
                                             pixels == ROW_PIXELS ? points + 0.01 : points, NULL));
}

static void define_limits(struct book *book, const struct sheet *sheet)
{
    for (size_t row = 0; sheet->grid && row < sheet->grid->row_count; row++) {
        for (size_t column = 0; column < sheet->grid->column_count; column++) {
            const struct cell *cell = table_cell(sheet->grid, row, column);
            if (cell->holds_limit)
                book_define_limit(book, cell->limit, sheet->name, GRID_FIRST_ROW + row, column);
        }
    }
}

static void write_sheets(struct xlsx *xlsx, const struct document *document, struct paging *pagings)
{
    bool has_charts = false;
    for (size_t i = 0; i < document->sheet_count; i++) {
        pagings[i].sheet = &document->sheets[i];
        pagings[i].worksheet = book_add_sheet(xlsx->book, document->sheets[i].name);
        if (!pagings[i].worksheet)
            return;
        define_limits(xlsx->book, &document->sheets[i]);
        has_charts = has_charts || document->sheets[i].lookup;
        for (size_t b = 0; b < document->sheets[i].block_count; b++)
            has_charts = has_charts || document->sheets[i].blocks[b].chart;
    }
    if (has_charts) {
        xlsx->chart_data = book_add_sheet(xlsx->book, CHART_DATA_SHEET);
        if (!xlsx->chart_data)
            return;
        worksheet_hide(xlsx->chart_data);
        xlsx_set_paper(xlsx->chart_data);
    }
    for (size_t i = 0; i < document->sheet_count; i++) {
        if (document->sheets[i].lookup)
            xlsx_write_lookup(xlsx, &pagings[i]);
        else if (document->sheets[i].grid)
            xlsx_write_grid(xlsx, &pagings[i]);
        else
            xlsx_write_page(xlsx, &pagings[i]);
        book_end_sheet(xlsx->book, pagings[i].worksheet);
    }
    if (has_charts)
        book_end_sheet(xlsx->book, xlsx->chart_data);
    xlsx_set_up_printing(xlsx->book, pagings, document->sheet_count);
}

bool xlsx_write(const struct document *document, const char *path, struct error *error)
{
    struct xlsx xlsx = {.book = book_open(path, document->title)};
    struct paging *pagings = allocate(document->sheet_count, sizeof *pagings);
    write_sheets(&xlsx, document, pagings);
    for (size_t i = 0; i < document->sheet_count; i++)
        paging_free(&pagings[i]);
    free(pagings);
    return book_close(xlsx.book, error);
}

/* Where the text of the element starts, or "". */
static const char *element_text(const char *xml, const char *opening)
{
    const char *element = strstr(xml, opening);
    const char *end = element ? strchr(element, '>') : NULL;
    return end ? end + 1 : "";
}

/* A spreadsheet program keeps our comment, but dates the properties or the parts as it saves. */
bool xlsx_is_own(const char *path)
{
    AUTO_FREE char *properties = zip_part_start(path, "docProps/core.xml");
    const char *created = element_text(properties, "<dcterms:created");
    const char *modified = element_text(properties, "<dcterms:modified");
    return starts_with(element_text(properties, "<dc:description"), BOOK_COMMENT "<") &&
           strstr(properties, "<cp:lastModifiedBy></cp:lastModifiedBy>") && *created &&
           strncmp(created, modified, strcspn(created, "<")) == 0 && zip_is_undated(path);
}
