/* Numbers are made into text here, as for every other output; the page's scripts format none. */
#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/decimal.h"
#include "core/util/text.h"
#include "pa-report/document/palette.h"
#include "pa-report/write/html/html.h"
#include "pa-report/write/json.h"
#include "pa-report/write/plot/picture.h"
#include "pa-report/write/scale.h"

struct page {
    const struct document *document;
    struct json *json;
    struct error *error;
    bool failed;
    struct number_set limit_addresses;
    struct limit *limits; /* those that cells name by number; each is written once */
    size_t limit_count;
};

/* These leave out a member that is empty or false. */
static void add_text(struct json *json, const char *key, const char *text)
{
    if (text && *text)
        json_add_text(json, key, text);
}

static void add_flag(struct json *json, const char *key, bool value)
{
    if (value)
        json_add_literal(json, key, "true");
}

static void add_letter(struct json *json, char letter)
{
    add_text(json, "letter", (const char[]){letter, '\0'});
}

static void add_colour(struct json *json, uint32_t colour)
{
    char text[NUMBER_TEXT_SIZE];
    if (colour == NO_COLOUR)
        return;
    snprintf(text, sizeof text, "#%06" PRIx32, colour);
    json_add_text(json, "colour", text);
    add_flag(json, "dark", colour_is_dark(colour));
}

/* An object, with its first member. */
static void open_object(struct json *json, const char *key, const char *first, const char *text)
{
    json_open(json, key, "{");
    json_add_text(json, first, text ? text : "");
}

static uint32_t number_of_limit(struct page *page, const struct limit *limit)
{
    const uint32_t number = number_set_add(&page->limit_addresses, (uintptr_t)limit);
    if (number == page->limit_count)
        *APPEND(page->limits, page->limit_count) = *limit;
    return number;
}

static void add_link(const struct page *page, const struct link *link)
{
    char text[CELL_TEXT_SIZE];
    if (!link)
        return;
    snprintf(text, sizeof text, "[%td,%zu,%zu]", link->sheet - page->document->sheets, link->row,
             link->column);
    json_add_literal(page->json, "link", text);
}

static void add_cell(struct page *page, const struct cell *cell, bool with_number)
{
    char text[CELL_TEXT_SIZE];
    struct json *json = page->json;
    with_number = with_number && cell->kind == CELL_NUMBER;
    const char *shown = cell_text(cell, text);
    if (!with_number && !*cell_mark(cell) && !cell->shade && !cell->depth && !cell->link &&
        !cell->exemption) {
        json_add_text(json, NULL, shown ? shown : "");
        return;
    }
    open_object(json, NULL, "text", shown);
    if (with_number) {
        snprintf(text, sizeof text, "%.6g", cell->number);
        json_add_literal(json, "number", text);
    }
    add_text(json, "mark", cell_mark(cell));
    add_flag(json, "breached", cell->breached);
    if (cell->limit && (cell->breached || cell->exemption))
        json_add_number(json, "limit", number_of_limit(page, cell->limit));
    if (cell->limit && cell->exemption)
        json_add_number(json, "exemption", cell->exemption);
    add_colour(json, cell->shade ? shade_colour(cell->shade) : NO_COLOUR);
    if (cell->depth)
        json_add_number(json, "depth", cell->depth);
    add_link(page, cell->link);
    json_close(json, "}");
}

static void add_column(struct json *json, const struct table *table, size_t index)
{
    static const char *const roles[] = {[COLUMN_FIGURE] = "",
                                        [COLUMN_TIME] = "time",
                                        [COLUMN_PART] = "part",
                                        [COLUMN_BAND] = "band",
                                        [COLUMN_SHARE] = "share"};
    const struct column *column = &table->columns[index];
    char *heading = table_column_heading(table, index);
    open_object(json, NULL, "heading", heading);
    free(heading);
    json_add_text(json, "title", column->title);
    add_text(json, "unit", column->unit);
    add_text(json, "section", column->section);
    add_text(json, "meaning", column->meaning);
    add_text(json, "node", column->node);
    add_text(json, "role", roles[column->role]);
    add_colour(json, column->colour);
    add_letter(json, column->letter);
    add_flag(json, "strong", column->strong);
    add_flag(json, "code", column->is_code);
    add_flag(json, "numeric", index >= table->key_columns && column_is_numeric(table, index));
    json_add_number(json, "depth", column->depth);
    json_close(json, "}");
}

static void add_blocks(struct page *page, const char *key, const struct sheet *sheet);

static void add_place(struct page *page, const struct place *place)
{
    static const char *const kinds[] = {[PLACE_JOB] = "job",
                                        [PLACE_GROUP] = "group",
                                        [PLACE_PROCESS] = "process",
                                        [PLACE_THREAD] = "thread",
                                        [PLACE_HELPER_THREAD] = "thread"};
    struct json *json = page->json;
    json_open(json, "place", "{");
    json_add_number(json, "id", place->id);
    json_add_number(json, "parent", place->parent);
    json_add_text(json, "region", place->region ? place->region : "");
    add_text(json, "kind", kinds[place->kind]);
    add_text(json, "name", place->name);
    char busy[CELL_TEXT_SIZE];
    if (place->busy.kind == CELL_NUMBER) {
        open_object(json, "busy", "text", cell_text(&place->busy, busy));
        json_add_number(json, "number", place->busy.number);
        json_close(json, "}");
    }
    if (place->early > 0)
        json_add_number(json, "early", place->early);
    add_flag(json, "slowest", place->is_slowest);
    if (place->member_count)
        json_add_number(json, "members", place->member_count);
    if (place->details)
        add_blocks(page, "details", place->details);
    json_close(json, "}");
}

static void add_table(struct page *page, const char *key, const struct table *table)
{
    static const char *const weights[] = {"plain", "subtotal", "total", "marked"};
    struct json *json = page->json;
    json_open(json, key, "{");
    json_add_number(json, "keys", (double)table->key_columns);
    json_open(json, "columns", "[");
    for (size_t c = 0; c < table->column_count; c++)
        add_column(json, table, c);
    json_close(json, "]");
    json_open(json, "rows", "[\n");
    for (size_t row = 0; row < table->row_count; row++) {
        open_object(json, NULL, "weight", weights[table->weights[row]]);
        if (table->tiers)
            json_add_number(json, "tier", table->tiers[row]);
        if (table->places)
            add_place(page, &table->places[row]);
        json_open(json, "cells", "[");
        for (size_t c = 0; c < table->column_count; c++) {
            const enum column_role role = table->columns[c].role;
            add_cell(page, table_cell(table, row, c), role == COLUMN_BAND || role == COLUMN_TIME);
        }
        json_close(json, "]}\n");
    }
    json_close(json, "]}");
}

/* A place along an axis, from 0 to 1. */
static void add_position(struct json *json, double part)
{
    char text[NUMBER_TEXT_SIZE];
    format_fixed(part, 5, text);
    json_add_literal(json, NULL, text);
}

static void add_series(struct json *json, const struct chart *chart, size_t index,
                       const struct scale *scale)
{
    char buffer[CELL_TEXT_SIZE];
    const struct series *series = &chart->series[index];
    open_object(json, NULL, "name", series->name);
    add_colour(json, series->colour);
    add_letter(json, series->letter);
    add_text(json, "meaning", series->meaning);
    json_open(json, "parts", "[");
    for (size_t bar = 0; bar < chart->bar_count; bar++) {
        const struct extent extent = bar_extent(chart, bar, index);
        const struct cell value =
            number_cell(series->values[bar], decimals_for(fabs(series->values[bar])));
        json_open(json, NULL, "[");
        add_position(json, fmin(1, scale_part(scale, extent.low)));
        add_position(json, fmin(1, scale_part(scale, extent.high)));
        json_add_text(json, NULL, cell_text(&value, buffer));
        json_close(json, "]");
    }
    json_close(json, "]}");
}

static void add_bars(struct json *json, const struct chart *chart)
{
    const struct scale scale = scale_of_bars(chart);
    json_open(json, "bars", "{");
    json_open(json, "labels", "[");
    for (size_t bar = 0; bar < chart->bar_count; bar++)
        json_add_text(json, NULL, chart->bars[bar]);
    json_close(json, "]");
    json_open(json, "ticks", "[");
    for (size_t i = 0; i < scale.tick_count; i++) {
        json_open(json, NULL, "[");
        add_position(json, scale_part(&scale, scale.ticks[i].value));
        json_add_text(json, NULL, scale.ticks[i].label);
        json_close(json, "]");
    }
    json_close(json, "]");
    json_open(json, "series", "[");
    for (size_t s = 0; s < chart->series_count; s++)
        add_series(json, chart, s, &scale);
    json_close(json, "]");
    add_text(json, "valueAxis", chart->value_axis);
    add_text(json, "barAxis", chart->bar_axis);
    add_text(json, "unit", chart->unit);
    add_flag(json, "stacked", chart->stacked);
    json_close(json, "}");
}

static void add_picture(struct page *page, const struct chart *chart)
{
    AUTO_FREE char *svg = NULL;
    size_t size = 0;
    FILE *memory = must_exist(open_memstream(&svg, &size));
    page->failed = !picture_write_bare_svg(chart, memory, page->error) || page->failed;
    if (ferror(memory) || fclose(memory) != 0)
        memory_exhausted();
    char *encoded = g_base64_encode((const unsigned char *)svg, size);
    AUTO_FREE char *address = format_text("data:image/svg+xml;base64,%s", encoded);
    json_add_text(page->json, "picture", address);
    g_free(encoded);
}

static void add_chart(struct page *page, const struct chart *chart)
{
    open_object(page->json, "chart", "title", chart->title);
    add_text(page->json, "subtitle", chart->subtitle);
    if (chart->trace_count)
        add_picture(page, chart);
    else
        add_bars(page->json, chart);
    json_close(page->json, "}");
}

static void add_flame(struct json *json, const struct flame *flame)
{
    json_open(json, "flame", "{");
    json_open(json, "series", "[");
    for (size_t i = 0; i < flame->series_count; i++) {
        open_object(json, NULL, "name", flame->series[i].name);
        add_colour(json, flame->series[i].colour);
        add_letter(json, flame->series[i].letter);
        add_text(json, "meaning", flame->series[i].meaning);
        json_close(json, "}");
    }
    json_close(json, "]");
    json_open(json, "boxes", "[\n");
    for (const struct flame_box *box = flame->boxes; box < flame->boxes + flame->box_count; box++) {
        open_object(json, NULL, "name", box->name);
        json_add_text(json, "words", box->words);
        json_add_number(json, "depth", box->depth);
        json_add_number(json, "start", box->start);
        json_add_number(json, "width", box->width);
        if (box->series != SIZE_MAX)
            json_add_number(json, "series", (double)box->series);
        json_close(json, "}\n");
    }
    json_close(json, "]}");
}

static void add_blocks(struct page *page, const char *key, const struct sheet *sheet)
{
    static const char *const kinds[] = {
        [BLOCK_LEAD] = "lead",       [BLOCK_HEADING] = "heading", [BLOCK_TEXT] = "text",
        [BLOCK_WARNING] = "warning", [BLOCK_TILES] = "tiles",     [BLOCK_TABLE] = "table",
        [BLOCK_CHART] = "chart",     [BLOCK_FINDING] = "finding", [BLOCK_FLAME] = "flame"};
    json_open(page->json, key, "[");
    for (size_t i = 0; i < sheet->block_count; i++) {
        const struct block *block = &sheet->blocks[i];
        open_object(page->json, NULL, "kind", kinds[block->kind]);
        add_text(page->json, "text", block->text);
        add_text(page->json, "region", block->region);
        if (block->table)
            add_table(page, "table", block->table);
        if (block->flame)
            add_flame(page->json, block->flame);
        if (block->chart)
            add_chart(page, block->chart);
        json_close(page->json, "}\n");
    }
    json_close(page->json, "]");
}

static void add_limit(const struct page *page, const struct limit *limit)
{
    AUTO_FREE char *words =
        format_text("%s %.4g", limit->breached_above ? "above" : "below", limit->value);
    open_object(page->json, NULL, "words", words);
    add_text(page->json, "why", limit->why);
    add_link(page, limit->link);
    json_open(page->json, "exemptions", "[");
    for (size_t i = 0; i < limit->exemption_count; i++)
        json_add_text(page->json, NULL, limit->exemptions[i] ? limit->exemptions[i] : "");
    json_close(page->json, "]}\n");
}

bool html_write_data(const struct document *document, FILE *file, struct error *error)
{
    struct json *json = json_new(file, JSON_IN_SCRIPT);
    struct page page = {.document = document, .json = json, .error = error};
    json_open(json, NULL, "[");
    for (size_t s = 0; s < document->sheet_count; s++) {
        const size_t first_limit = page.limit_count;
        const struct sheet *sheet = &document->sheets[s];
        open_object(json, NULL, "name", sheet->name);
        add_text(json, "title", sheet->title);
        add_text(json, "subtitle", sheet->subtitle);
        add_blocks(&page, "blocks", sheet);
        if (sheet->grid)
            add_table(&page, "grid", sheet->grid);
        json_open(json, "limits", "[");
        for (size_t i = first_limit; i < page.limit_count; i++)
            add_limit(&page, &page.limits[i]);
        json_close(json, "]");
        json_close(json, "}\n");
    }
    json_close(json, "]");
    json_finish(json);
    number_set_free(&page.limit_addresses);
    free(page.limits);
    return !page.failed;
}
