/* Numbers are made into text here, as for every other output; the page's scripts format none. */
#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/document/palette.h"
#include "pa-report/write/data/values_json_text.h"
#include "pa-report/write/html/html.h"
#include "pa-report/write/plot/picture.h"
#include "pa-report/write/scale.h"

struct page {
    const struct document *document;
    FILE *file;
    struct error *error;
    bool failed;
};

/* With no "<" in it, it can neither end the script element nor open a comment there. */
static void write_string(FILE *file, const char *text)
{
    json_write_string(file, text ? text : "", "<");
}

/* These add a member after an object's first, unless it is empty or false. */
static void add_text(FILE *file, const char *key, const char *text)
{
    if (!text || !*text)
        return;
    fprintf(file, ",\"%s\":", key);
    write_string(file, text);
}

static void add_flag(FILE *file, const char *key, bool value)
{
    if (value)
        fprintf(file, ",\"%s\":true", key);
}

static void add_colour(FILE *file, uint32_t colour)
{
    if (colour == NO_COLOUR)
        return;
    fprintf(file, ",\"colour\":\"#%06" PRIx32 "\"", colour);
    add_flag(file, "dark", colour_is_dark(colour));
}

/* Starts item `index` of a list as an object, with its first member. */
static void open_item(FILE *file, size_t index, const char *key, const char *text)
{
    fprintf(file, "%s{\"%s\":", index ? "," : "", key);
    write_string(file, text);
}

static void write_cell(const struct page *page, const struct cell *cell, bool with_number)
{
    char buffer[CELL_TEXT_SIZE];
    FILE *file = page->file;
    with_number = with_number && cell->kind == CELL_NUMBER;
    if (!with_number && !*cell_mark(cell) && !cell->shade && !cell->depth && !cell->link) {
        write_string(file, cell_text(cell, buffer));
        return;
    }
    open_item(file, 0, "text", cell_text(cell, buffer));
    if (with_number)
        fprintf(file, ",\"number\":%.6g", cell->number);
    add_text(file, "mark", cell_mark(cell));
    add_flag(file, "breached", cell->breached);
    if (cell->breached && cell->limit)
        fprintf(file, ",\"limit\":\"%s %.4g\"", cell->limit->breached_above ? "above" : "below",
                cell->limit->value);
    add_colour(file, cell->shade ? shade_colour(cell->shade) : NO_COLOUR);
    if (cell->depth)
        fprintf(file, ",\"depth\":%d", cell->depth);
    if (cell->link)
        fprintf(file, ",\"link\":[%td,%zu,%zu]", cell->link->sheet - page->document->sheets,
                cell->link->row, cell->link->column);
    fputc('}', file);
}

static void write_column(FILE *file, const struct table *table, size_t index)
{
    static const char *const roles[] = {[COLUMN_FIGURE] = "",
                                        [COLUMN_TIME] = "time",
                                        [COLUMN_PART] = "part",
                                        [COLUMN_BAND] = "band",
                                        [COLUMN_SHARE] = "share"};
    const struct column *column = &table->columns[index];
    char *heading = table_column_heading(table, index);
    open_item(file, index, "heading", heading);
    free(heading);
    fputs(",\"title\":", file);
    write_string(file, column->title);
    add_text(file, "unit", column->unit);
    add_text(file, "section", column->section);
    add_text(file, "meaning", column->meaning);
    add_text(file, "node", column->node);
    add_text(file, "role", roles[column->role]);
    add_colour(file, column->colour);
    add_flag(file, "strong", column->strong);
    add_flag(file, "code", column->is_code);
    add_flag(file, "numeric", index >= table->key_columns && column_is_numeric(table, index));
    fprintf(file, ",\"depth\":%d}", column->depth);
}

static void add_blocks(struct page *page, const char *key, const struct sheet *sheet);

static void add_place(struct page *page, const struct place *place)
{
    static const char *const kinds[] = {[PLACE_JOB] = "job",
                                        [PLACE_GROUP] = "group",
                                        [PLACE_PROCESS] = "process",
                                        [PLACE_THREAD] = "thread",
                                        [PLACE_HELPER_THREAD] = "thread"};
    fprintf(page->file,
            ",\"place\":{\"id\":%" PRIu32 ",\"parent\":%" PRIu32 ",\"region\":", place->id,
            place->parent);
    write_string(page->file, place->region);
    add_text(page->file, "kind", kinds[place->kind]);
    add_text(page->file, "name", place->name);
    if (place->details)
        add_blocks(page, "details", place->details);
    fputc('}', page->file);
}

static void add_table(struct page *page, const char *key, const struct table *table)
{
    static const char *const weights[] = {"plain", "subtotal", "total", "marked"};
    FILE *file = page->file;
    fprintf(file, ",\"%s\":{\"keys\":%zu,\"columns\":[", key, table->key_columns);
    for (size_t c = 0; c < table->column_count; c++)
        write_column(file, table, c);
    fputs("],\"rows\":[\n", file);
    for (size_t row = 0; row < table->row_count; row++) {
        open_item(file, row, "weight", weights[table->weights[row]]);
        if (table->places)
            add_place(page, &table->places[row]);
        fputs(",\"cells\":[", file);
        for (size_t c = 0; c < table->column_count; c++) {
            const enum column_role role = table->columns[c].role;
            fputs(c ? "," : "", file);
            write_cell(page, table_cell(table, row, c), role == COLUMN_BAND || role == COLUMN_TIME);
        }
        fputs("]}\n", file);
    }
    fputs("]}", file);
}

static void write_series(FILE *file, const struct chart *chart, size_t index,
                         const struct scale *scale)
{
    char buffer[CELL_TEXT_SIZE];
    const struct series *series = &chart->series[index];
    open_item(file, index, "name", series->name);
    add_colour(file, series->colour);
    add_text(file, "meaning", series->meaning);
    fputs(",\"parts\":[", file);
    for (size_t bar = 0; bar < chart->bar_count; bar++) {
        const struct extent extent = bar_extent(chart, bar, index);
        const struct cell value =
            number_cell(series->values[bar], decimals_for(fabs(series->values[bar])));
        fprintf(file, "%s[%.5f,%.5f,\"%s\"]", bar ? "," : "",
                fmin(1, scale_part(scale, extent.low)), fmin(1, scale_part(scale, extent.high)),
                cell_text(&value, buffer));
    }
    fputs("]}", file);
}

static void add_bars(FILE *file, const struct chart *chart)
{
    const struct scale scale = scale_of_bars(chart);
    fputs(",\"bars\":{\"labels\":[", file);
    for (size_t bar = 0; bar < chart->bar_count; bar++) {
        fputs(bar ? "," : "", file);
        write_string(file, chart->bars[bar]);
    }
    fputs("],\"ticks\":[", file);
    for (size_t i = 0; i < scale.tick_count; i++)
        fprintf(file, "%s[%.5f,\"%s\"]", i ? "," : "", scale_part(&scale, scale.ticks[i].value),
                scale.ticks[i].label);
    fputs("],\"series\":[", file);
    for (size_t s = 0; s < chart->series_count; s++)
        write_series(file, chart, s, &scale);
    fputc(']', file);
    add_text(file, "valueAxis", chart->value_axis);
    add_text(file, "barAxis", chart->bar_axis);
    add_text(file, "unit", chart->unit);
    add_flag(file, "stacked", chart->stacked);
    fputc('}', file);
}

static void add_picture(struct page *page, const struct chart *chart)
{
    char *svg = NULL;
    size_t size = 0;
    FILE *memory = must_exist(open_memstream(&svg, &size));
    page->failed = !picture_write_bare_svg(chart, memory, page->error) || page->failed;
    fclose(memory);
    char *encoded = g_base64_encode((const unsigned char *)svg, size);
    fprintf(page->file, ",\"picture\":\"data:image/svg+xml;base64,%s\"", encoded);
    g_free(encoded);
    free(svg);
}

static void add_chart(struct page *page, const struct chart *chart)
{
    fputs(",\"chart\":", page->file);
    open_item(page->file, 0, "title", chart->title);
    add_text(page->file, "subtitle", chart->subtitle);
    if (chart->trace_count)
        add_picture(page, chart);
    else
        add_bars(page->file, chart);
    fputc('}', page->file);
}

static void add_blocks(struct page *page, const char *key, const struct sheet *sheet)
{
    static const char *const kinds[] = {
        [BLOCK_LEAD] = "lead",       [BLOCK_HEADING] = "heading", [BLOCK_TEXT] = "text",
        [BLOCK_WARNING] = "warning", [BLOCK_TILES] = "tiles",     [BLOCK_TABLE] = "table",
        [BLOCK_CHART] = "chart",     [BLOCK_FINDING] = "finding"};
    fprintf(page->file, ",\"%s\":[", key);
    for (size_t i = 0; i < sheet->block_count; i++) {
        const struct block *block = &sheet->blocks[i];
        open_item(page->file, i, "kind", kinds[block->kind]);
        add_text(page->file, "text", block->text);
        add_text(page->file, "region", block->region);
        if (block->table)
            add_table(page, "table", block->table);
        if (block->chart)
            add_chart(page, block->chart);
        fputs("}\n", page->file);
    }
    fputc(']', page->file);
}

bool html_write_data(const struct document *document, FILE *file, struct error *error)
{
    struct page page = {.document = document, .file = file, .error = error};
    fputc('[', file);
    for (size_t s = 0; s < document->sheet_count; s++) {
        const struct sheet *sheet = &document->sheets[s];
        open_item(file, s, "name", sheet->name);
        add_text(file, "title", sheet->title);
        add_text(file, "subtitle", sheet->subtitle);
        add_blocks(&page, "blocks", sheet);
        if (sheet->grid)
            add_table(&page, "grid", sheet->grid);
        fputs("}\n", file);
    }
    fputc(']', file);
    return !page.failed;
}
