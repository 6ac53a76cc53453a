/* A sheet of formulas, which two drop-downs redraw. The choice finds a row of the hidden table of
 * views, which has the ids of its places. An id finds its row in a grid, however that is sorted. */
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/document/lookup.h"
#include "pa-report/write/xlsx/text_metrics.h"
#include "pa-report/write/xlsx/xlsx_sheets.h"

enum { REGION_ROW = 2, PROCESS_ROW, CAPTION_ROW, VIEW_ROW, FIRST_FINDER_ROW };
enum { LABEL_PIXELS = 330, FIGURES_PIXELS = 860, WIDEST_FIGURE = 110, LINE_ROW_PIXELS = 17 };
enum { PRINTED_PAGES = 2 };
/* The columns of the table of views; then come the ids, and then the labels. */
enum { VIEW_REGION, VIEW_PROCESS, VIEW_NUMBER, VIEW_CAPTION, VIEW_PLACES };

/* A grid that is read, and where the first view's places are in it. */
struct source {
    const struct sheet *sheet;
    size_t finder_row;
    size_t rows[MOST_VIEW_PLACES];
};

struct writer {
    struct xlsx *xlsx;
    struct arena arena;
    lxw_worksheet *worksheet;
    const struct sheet *sheet;
    const struct lookup *lookup;
    size_t views_top; /* on the sheet of chart data */
    struct source *sources;
    size_t source_count;
    size_t columns; /* after the labels */
    size_t figure_pixels;
    size_t row;
};

static const char *column_name(struct writer *writer, size_t column)
{
    char name[LXW_MAX_CELL_NAME_LENGTH];
    lxw_col_to_name(name, (lxw_col_t)column, 0);
    return arena_format(&writer->arena, "%s", name);
}

static struct area area_at(const struct writer *writer, size_t row, size_t column)
{
    return (struct area){.sheet = writer->worksheet, .row = row, .column = column};
}

static void write_data_text(struct writer *writer, size_t row, size_t column, const char *text)
{
    book_write_text(writer->xlsx->book, (struct area){writer->xlsx->chart_data, row, column, 0, 0},
                    text, (struct style){.look = LOOK_PARAGRAPH});
}

static const char *data_range(struct writer *writer, size_t top, size_t count, size_t column)
{
    const char *name = column_name(writer, column);
    return arena_format(&writer->arena, "'" CHART_DATA_SHEET "'!$%s$%zu:$%s$%zu", name, top + 1,
                        name, top + count);
}

static const char *views_column(struct writer *writer, size_t column)
{
    return data_range(writer, writer->views_top, writer->lookup->view_count, column);
}

static void write_views(struct writer *writer)
{
    const struct lookup *lookup = writer->lookup;
    const struct style plain = {.look = LOOK_PARAGRAPH};
    writer->views_top = writer->xlsx->chart_data_rows;
    writer->xlsx->chart_data_rows += lookup->view_count + 1;
    for (size_t v = 0; v < lookup->view_count; v++) {
        const struct view *view = &lookup->views[v];
        struct area area = {writer->xlsx->chart_data, writer->views_top + v, VIEW_NUMBER, 0, 0};
        write_data_text(writer, area.row, VIEW_REGION, view->region);
        write_data_text(writer, area.row, VIEW_PROCESS, view->process);
        book_write_number(writer->xlsx->book, area, (double)v + 1, plain);
        write_data_text(writer, area.row, VIEW_CAPTION, view->caption);
        for (size_t i = 0; i < view->place_count; i++) {
            area.column = VIEW_PLACES + i;
            book_write_number(writer->xlsx->book, area, view->places[i], plain);
            write_data_text(writer, area.row, area.column + lookup->most_places, view->labels[i]);
        }
    }
}

/* libxlsxwriter copies a list's formula twice, and frees one copy. */
static lxw_error add_list(lxw_worksheet *worksheet, lxw_row_t row, lxw_data_validation *list)
{
    memory_expect_leaks(true);
    const lxw_error error = worksheet_data_validation_cell(worksheet, row, 1, list);
    memory_expect_leaks(false);
    return error;
}

/* The items are in cells, and the choice is formatted as text, so no name is read as a number or a
 * formula, nor split at a comma. */
static void write_drop_down(struct writer *writer, size_t row, const char *title,
                            const char *const *items, size_t count, const char *chosen)
{
    enum { BOX_PIXELS = 330 };
    struct xlsx *xlsx = writer->xlsx;
    const size_t top = xlsx->chart_data_rows;
    xlsx->chart_data_rows += count + 1;
    for (size_t i = 0; i < count; i++)
        write_data_text(writer, top + i, 0, items[i]);
    book_write_text(xlsx->book, area_at(writer, row, 0), title,
                    (struct style){.look = LOOK_LABEL, .bold = true, .right = true});
    struct area box = area_at(writer, row, 1);
    box.extra_columns = BOX_PIXELS / writer->figure_pixels - 1;
    book_write_text(xlsx->book, box, chosen,
                    (struct style){.look = LOOK_EDITABLE, .digits = DIGITS_NONE});
    lxw_data_validation list = {
        .validate = LXW_VALIDATION_TYPE_LIST_FORMULA,
        .value_formula = arena_format(&writer->arena, "=%s", data_range(writer, top, count, 0))};
    book_check(xlsx->book, add_list(writer->worksheet, (lxw_row_t)row, &list));
    xlsx_set_row_pixels(xlsx, writer->worksheet, row, ROW_PIXELS);
}

/* The chosen view's text in a column of the table of views. */
static const char *view_text(struct writer *writer, size_t column, const char *otherwise)
{
    return arena_format(&writer->arena, "=IF($B$%d=0,\"%s\",INDEX(%s,$B$%d)&\"\")", VIEW_ROW + 1,
                        otherwise, views_column(writer, column), VIEW_ROW + 1);
}

static void hide_row(const struct writer *writer, size_t row)
{
    book_check(writer->xlsx->book,
               worksheet_set_row_opt(writer->worksheet, (lxw_row_t)row, LXW_DEF_ROW_HEIGHT, NULL,
                                     &(lxw_row_col_options){.hidden = 1}));
}

/* EXACT, since MATCH would ignore case and take * and ? for patterns. */
static void write_choice(struct writer *writer)
{
    const struct lookup *lookup = writer->lookup;
    struct book *book = writer->xlsx->book;
    write_drop_down(writer, REGION_ROW, "Region", lookup->regions, lookup->region_count,
                    lookup->views->region);
    write_drop_down(writer, PROCESS_ROW, "Process", lookup->processes, lookup->process_count,
                    lookup->views->process);
    book_write_text_formula(book, area_at(writer, CAPTION_ROW, 1),
                            view_text(writer, VIEW_CAPTION, lookup->no_view),
                            lookup->views->caption, (struct style){.look = LOOK_SUBTITLE});
    book_write_formula(book, area_at(writer, VIEW_ROW, 1),
                       arena_format(&writer->arena,
                                    "=SUMPRODUCT(MAX(EXACT(%s,$B$%d)*EXACT(%s,$B$%d)*%s))",
                                    views_column(writer, VIEW_REGION), REGION_ROW + 1,
                                    views_column(writer, VIEW_PROCESS), PROCESS_ROW + 1,
                                    views_column(writer, VIEW_NUMBER)),
                       1, (struct style){0});
    hide_row(writer, VIEW_ROW);
}

static const char *whole_column(struct writer *writer, const struct sheet *sheet, size_t column)
{
    const char *name = column_name(writer, column);
    return arena_format(&writer->arena, "'%s'!$%s:$%s", sheet->name, name, name);
}

/* A hidden row with each place's row in the grid. No place gives row 1, which has no figures. */
static void write_finder(struct writer *writer, struct source *source)
{
    const struct table *table = source->sheet->grid;
    const struct view *view = writer->lookup->views;
    const char *ids = whole_column(writer, source->sheet, table->column_count);
    for (size_t i = 0; i < writer->lookup->most_places; i++) {
        size_t row = i < view->place_count ? 0 : table->row_count;
        while (row < table->row_count && table->places[row].id != view->places[i])
            row++;
        source->rows[i] = row;
        book_write_formula(
            writer->xlsx->book, area_at(writer, source->finder_row, 1 + i),
            arena_format(&writer->arena,
                         "=IF($B$%d=0,1,IFERROR(MATCH(\"" XLSX_ROW_ID
                         "\"&INDEX(%s,$B$%d),%s,0),1))",
                         VIEW_ROW + 1, views_column(writer, VIEW_PLACES + i), VIEW_ROW + 1, ids),
            row < table->row_count ? (double)(GRID_FIRST_ROW + row + 1) : 1, (struct style){0});
    }
    hide_row(writer, source->finder_row);
}

static const struct source *source_of(struct writer *writer, const struct sheet *sheet)
{
    for (size_t i = 0; i < writer->source_count; i++)
        if (writer->sources[i].sheet == sheet)
            return &writer->sources[i];
    struct source *source = APPEND(writer->sources, writer->source_count);
    *source = (struct source){.sheet = sheet, .finder_row = writer->row++};
    write_finder(writer, source);
    return source;
}

static const char *label_of(const struct writer *writer, size_t place)
{
    const struct view *view = writer->lookup->views;
    return place < view->place_count ? view->labels[place] : "";
}

static void write_heading(struct writer *writer, const char *title)
{
    const size_t places = writer->lookup->most_places;
    xlsx_set_row_pixels(writer->xlsx, writer->worksheet, writer->row++, 8);
    book_write_text(writer->xlsx->book, area_at(writer, writer->row, 0), title,
                    (struct style){.look = LOOK_SECTION});
    for (size_t i = 0; i < places; i++)
        book_write_text_formula(
            writer->xlsx->book, area_at(writer, writer->row, 1 + i),
            view_text(writer, VIEW_PLACES + places + i, ""), label_of(writer, i),
            (struct style){.look = LOOK_SECTION, .right = true, .shrink = true});
    writer->row++;
}

/* Formulas cannot change a cell's format, so a line's must suit its whole column. */
static struct style style_of_column(const struct table *table, size_t column,
                                    const struct limit **limit)
{
    const struct column *heading = &table->columns[column];
    bool is_whole = true;
    bool is_approximate = false;
    for (size_t row = 0; row < table->row_count; row++) {
        const struct cell *cell = table_cell(table, row, column);
        if (cell->kind != CELL_NUMBER)
            continue;
        *limit = cell->limit ? cell->limit : *limit;
        is_approximate = is_approximate || cell->basis > BASIS_MEASURED;
        is_whole = is_whole && !cell->decimals;
    }
    return (struct style){.right = true,
                          .shrink = true,
                          .decimals = 1,
                          .approximate = is_approximate,
                          .digits = heading->role == COLUMN_SHARE   ? DIGITS_FIXED
                                    : column_is_percentage(heading) ? DIGITS_OF_PERCENTAGE
                                    : is_whole                      ? DIGITS_PREFIXED
                                                                    : DIGITS_FLOATING};
}

static void mark_breaches(struct writer *writer, const struct source *source, size_t column,
                          const struct limit *limit)
{
    struct area area = area_at(writer, writer->row, 1);
    area.extra_columns = writer->lookup->most_places - 1;
    const size_t guard = xlsx_guard_column(source->sheet->grid, column);
    const char *applies = NULL;
    if (guard) {
        const char *name = arena_format(&writer->arena, "rule_applies_%zu", writer->row + 1);
        book_define_range(writer->xlsx->book, name, whole_column(writer, source->sheet, guard));
        applies = arena_format(&writer->arena, "INDEX(%s,B$%zu)=1", name, source->finder_row + 1);
    }
    book_mark_line(writer->xlsx->book, area, limit, applies);
}

static void write_line(struct writer *writer, const struct lookup_line *line)
{
    const struct grid_column from = line->source;
    struct book *book = writer->xlsx->book;
    const struct table *table = from.sheet->grid;
    const struct column *column = &table->columns[from.column];
    const struct source *source = source_of(writer, from.sheet);
    const struct limit *limit = NULL;
    struct style style = style_of_column(table, from.column, &limit);
    book_write_text(book, area_at(writer, writer->row, 0), line->label,
                    (struct style){.depth = column->depth, .bold = column->strong, .shrink = true});
    const char *cells = whole_column(writer, from.sheet, from.column);
    bool has_gaps = false;
    for (size_t row = 0; row < table->row_count; row++)
        has_gaps |= table->places[row].kind != PLACE_GROUP &&
                    table_cell(table, row, from.column)->kind == CELL_EMPTY;
    for (size_t i = 0; i < writer->lookup->most_places; i++) {
        const struct cell *cell = source->rows[i] < table->row_count
                                      ? table_cell(table, source->rows[i], from.column)
                                      : &(struct cell){.kind = CELL_EMPTY};
        char row[LXW_MAX_CELL_NAME_LENGTH];
        lxw_rowcol_to_cell_abs(row, (lxw_row_t)source->finder_row, (lxw_col_t)(1 + i), 1, 0);
        /* An empty cell would read as 0. The shorter test is quicker to write. */
        AUTO_FREE char *formula =
            has_gaps
                ? format_text("=IF(INDEX(%s,%s)=\"\",\"\",INDEX(%s,%s))", cells, row, cells, row)
                : format_text("=IF(%s=1,\"\",INDEX(%s,%s))", row, cells, row);
        const struct area area = area_at(writer, writer->row, 1 + i);
        char buffer[CELL_TEXT_SIZE];
        style.weight = i ? WEIGHT_PLAIN : WEIGHT_SUBTOTAL;
        style.numeric = true;
        if (cell->kind == CELL_NUMBER)
            book_write_formula(book, area, formula, cell->number, style);
        else
            book_write_text_formula(book, area, formula, cell_text(cell, buffer), style);
    }
    if (limit)
        mark_breaches(writer, source, from.column, limit);
    xlsx_set_row_pixels(writer->xlsx, writer->worksheet, writer->row++, LINE_ROW_PIXELS);
}

static size_t page_pixels(const struct writer *writer)
{
    return LABEL_PIXELS + writer->columns * writer->figure_pixels;
}

static void write_chart(struct writer *writer)
{
    const struct lookup *lookup = writer->lookup;
    const struct chart *chart = lookup->chart;
    const char **formulas = arena_allocate(
        &writer->arena, (1 + chart->series_count) * chart->bar_count, sizeof(char *));
    const char **next = formulas;
    for (size_t bar = 0; bar < chart->bar_count; bar++)
        *next++ = arena_format(&writer->arena, "='%s'!%c%zu", writer->sheet->name,
                               (char)('B' + bar), writer->row + xlsx_chart_rows(chart) + 2);
    for (size_t s = 0; s < chart->series_count; s++) {
        const struct grid_column from = lookup->chart_sources[s];
        const char *cells = whole_column(writer, from.sheet, from.column);
        for (size_t bar = 0; bar < chart->bar_count; bar++)
            *next++ =
                arena_format(&writer->arena, "=N(INDEX(%s,'%s'!%c%zu))", cells, writer->sheet->name,
                             (char)('B' + bar), source_of(writer, from.sheet)->finder_row + 1);
    }
    xlsx_write_chart(writer->xlsx, area_at(writer, writer->row, 0), chart, page_pixels(writer) - 4,
                     formulas);
    writer->row += xlsx_chart_rows(chart);
}

static void write_title(struct writer *writer)
{
    struct area area = area_at(writer, 0, 0);
    book_write_text(writer->xlsx->book, area, writer->sheet->title,
                    (struct style){.look = LOOK_TITLE});
    xlsx_set_row_pixels(writer->xlsx, writer->worksheet, 0, TITLE_PIXELS);
    area.row = 1;
    area.extra_columns = writer->columns;
    book_write_text(writer->xlsx->book, area, writer->sheet->subtitle,
                    (struct style){.look = LOOK_SUBTITLE, .wrap = true});
    xlsx_set_row_pixels(writer->xlsx, writer->worksheet, 1,
                        wrapped_lines(writer->sheet->subtitle, page_pixels(writer) - CELL_PADDING) *
                                LINE_PIXELS +
                            6);
}

void xlsx_write_lookup(struct xlsx *xlsx, struct paging *paging)
{
    const struct sheet *sheet = paging->sheet;
    lxw_worksheet *worksheet = paging->worksheet;
    const struct lookup *lookup = sheet->lookup;
    const size_t fewest = FIGURES_PIXELS / WIDEST_FIGURE;
    const size_t columns = lookup->most_places > fewest ? lookup->most_places : fewest;
    struct writer writer = {.xlsx = xlsx,
                            .worksheet = worksheet,
                            .sheet = sheet,
                            .lookup = lookup,
                            .columns = columns,
                            .figure_pixels = FIGURES_PIXELS / columns,
                            .row = FIRST_FINDER_ROW};
    for (size_t c = 0; c <= columns; c++)
        paging_add_column(xlsx->book, paging, c ? writer.figure_pixels : LABEL_PIXELS,
                          (lxw_row_col_options){0});
    write_title(&writer);
    write_views(&writer);
    write_choice(&writer);
    for (size_t i = 0; i < lookup->line_count; i++)
        source_of(&writer, lookup->lines[i].source.sheet);
    for (size_t s = 0; lookup->chart && s < lookup->chart->series_count; s++)
        source_of(&writer, lookup->chart_sources[s].sheet);
    if (lookup->chart && lookup->line_count)
        write_chart(&writer);
    for (size_t i = 0; i < lookup->line_count;) {
        const size_t top = writer.row;
        const char *section = lookup->lines[i].section;
        write_heading(&writer, section);
        while (i < lookup->line_count && lookup->lines[i].section == section)
            write_line(&writer, &lookup->lines[i++]);
        paging_keep_together(paging, top, writer.row);
    }
    worksheet_freeze_panes(worksheet, VIEW_ROW, 0);
    worksheet_set_selection(worksheet, REGION_ROW, 1, REGION_ROW, 1);
    paging->rows = writer.row;
    paging->columns = 1 + columns;
    paging->repeated = (struct row_span){REGION_ROW, VIEW_ROW};
    paging->most_pages = PRINTED_PAGES;
    free(writer.sources);
    arena_free(&writer.arena);
}
