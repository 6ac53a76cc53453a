#include "pa-report/document/document.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/document/letters.h"
#include "pa-report/document/palette.h"

const struct room FULL_ROOM = {.rows = 60,
                               .regions = 30,
                               .breaches = 40,
                               .changed_findings = 30,
                               .bars = 64,
                               .has_leaves = true,
                               .has_traces = true};

void document_free(struct document *document)
{
    for (size_t i = 0; i < document->table_count; i++) {
        free(document->tables[i]->columns);
        free(document->tables[i]->cells);
        free(document->tables[i]->weights);
        free(document->tables[i]->places);
        free(document->tables[i]->tiers);
    }
    for (size_t i = 0; i < document->sheet_count; i++)
        free(document->sheets[i].blocks);
    free(document->tables);
    arena_free(&document->arena);
    *document = (struct document){0};
}

struct table *document_new_table(struct document *document)
{
    struct table *table = arena_allocate(&document->arena, 1, sizeof *table);
    document->tables = make_room(document->tables, document->table_count, sizeof(struct table *));
    document->tables[document->table_count++] = table;
    return table;
}

struct table *document_new_titled_table(struct document *document, const char *const *titles)
{
    struct table *table = document_new_table(document);
    table_add_titles(table, titles);
    return table;
}

void table_add_titles(struct table *table, const char *const *titles)
{
    for (; *titles; titles++)
        table_add_column(table, *titles, "");
}

struct column *table_add_column(struct table *table, const char *title, const char *unit)
{
    struct column *column = APPEND(table->columns, table->column_count);
    *column = (struct column){.title = title, .unit = unit, .section = "", .colour = NO_COLOUR};
    return column;
}

struct cell *table_add_row(struct table *table, enum row_weight weight)
{
    table->cells =
        make_room(table->cells, table->row_count, table->column_count * sizeof *table->cells);
    *APPEND(table->weights, table->row_count) = weight;
    return table_cell(table, table->row_count - 1, 0);
}

void table_set_tier(struct table *table, uint8_t tier)
{
    table->tiers = make_room(table->tiers, table->row_count - 1, sizeof *table->tiers);
    table->tiers[table->row_count - 1] = tier;
}

struct cell *table_add_texts(struct table *table, const char *const *texts)
{
    struct cell *cells = table_add_row(table, WEIGHT_PLAIN);
    for (size_t i = 0; texts[i]; i++)
        cells[i] = text_cell(texts[i]);
    return cells;
}

struct cell *table_cell(const struct table *table, size_t row, size_t column)
{
    return &table->cells[row * table->column_count + column];
}

void sheet_add_text(struct sheet *sheet, enum block_kind kind, const char *text)
{
    *APPEND(sheet->blocks, sheet->block_count) = (struct block){.kind = kind, .text = text};
}

void sheet_add_format(struct arena *arena, struct sheet *sheet, enum block_kind kind,
                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sheet_add_text(sheet, kind, arena_adopt(arena, format_text_list(format, arguments)));
    va_end(arguments);
}

void sheet_add_headed_table(struct sheet *sheet, const char *heading, struct table *table)
{
    if (!table->row_count)
        return;
    sheet_add_text(sheet, BLOCK_HEADING, heading);
    sheet_add_table(sheet, BLOCK_TABLE, table);
}

void sheet_set_region(struct sheet *sheet, size_t first, const char *region)
{
    for (; first < sheet->block_count; first++)
        sheet->blocks[first].region = region;
}

void sheet_add_table(struct sheet *sheet, enum block_kind kind, struct table *table)
{
    *APPEND(sheet->blocks, sheet->block_count) = (struct block){.kind = kind, .table = table};
}

void sheet_add_finding(struct sheet *sheet, const char *title, struct table *table)
{
    *APPEND(sheet->blocks, sheet->block_count) =
        (struct block){.kind = BLOCK_FINDING, .text = title, .table = table};
}

void sheet_add_flame(struct sheet *sheet, const struct flame *flame)
{
    *APPEND(sheet->blocks, sheet->block_count) =
        (struct block){.kind = BLOCK_FLAME, .flame = flame};
}

void sheet_add_chart(struct sheet *sheet, struct chart *chart)
{
    struct letters taken = {0};
    for (size_t s = 0; s < chart->series_count; s++)
        letters_take(&taken, chart->series[s].letter);
    for (size_t s = 0; s < chart->series_count; s++)
        if (!chart->series[s].letter)
            chart->series[s].letter = letters_choose(&taken, chart->series[s].name);
    *APPEND(sheet->blocks, sheet->block_count) =
        (struct block){.kind = BLOCK_CHART, .chart = chart};
}

const struct chart **document_charts(const struct document *document, size_t *count)
{
    const struct chart **charts = NULL;
    AUTO(names_free) struct names seen = {0};
    *count = 0;
    for (size_t s = 0; s < document->sheet_count; s++) {
        for (size_t b = 0; b < document->sheets[s].block_count; b++) {
            const struct chart *chart = document->sheets[s].blocks[b].chart;
            if (!chart || names_add(&seen, chart_name(chart)) < *count)
                continue;
            charts = make_room(charts, *count, sizeof(struct chart *));
            charts[(*count)++] = chart;
        }
    }
    return charts;
}

const struct chart *document_find_chart(const struct document *document, const char *name,
                                        struct error *error)
{
    size_t count;
    AUTO_FREE const struct chart **charts = document_charts(document, &count);
    const struct chart *found = NULL;
    AUTO(text_free) struct text names = {0};
    for (size_t i = 0; !found && i < count; i++) {
        found = !name || same_text(name, chart_name(charts[i])) ? charts[i] : NULL;
        text_add_item(&names, ", ", chart_name(charts[i]));
    }
    if (!count)
        error_set(error, "the report has no chart to draw; the input lacks CPU time, or the "
                         "template a chart");
    else if (!found)
        error_set(error, "this report has no chart '%s'; it has %s", name, names.data);
    return found;
}

struct cell text_cell(const char *text)
{
    return (struct cell){.kind = *text ? CELL_TEXT : CELL_EMPTY, .text = text};
}

struct cell number_cell(double number, uint8_t decimals)
{
    if (!isfinite(number))
        return (struct cell){.kind = CELL_NOT_AVAILABLE};
    return (struct cell){
        .kind = CELL_NUMBER, .number = number, .decimals = decimals, .basis = BASIS_MEASURED};
}

struct cell based_cell(double number, uint8_t decimals, enum basis basis)
{
    struct cell cell = number_cell(number, decimals);
    cell.basis = (uint8_t)basis;
    return cell;
}

uint8_t decimals_for(double magnitude)
{
    enum { MOST = 7 };
    if (!(magnitude > 0))
        return 1;
    const double decimals = 2 - floor(log10(magnitude));
    return (uint8_t)fmin(MOST, fmax(0, decimals));
}

uint32_t series_colour(size_t index)
{
    static const uint32_t colours[] = {0x2f6fb5, 0xee8a1e, 0x0b4f36, 0x45c2d6,
                                       0x9e3509, 0xffd24d, 0x7f8b99, 0x1c1c3c};
    return colours[index % COUNT_OF(colours)];
}

uint8_t shade_for(double value, double lowest, double highest)
{
    if (!isfinite(value))
        return 0;
    const double part = highest > lowest ? (value - lowest) / (highest - lowest) : 0;
    return (uint8_t)(1 + lround((UINT8_MAX - 1) * fmin(1, fmax(0, part))));
}

/* One hue, so that it reads the same in grey; in few steps, since a workbook keeps each as a style.
 */
uint32_t shade_colour(uint8_t shade)
{
    enum { STEP = 8, PALEST = 0xf4f8fc, DEEPEST = 0x1f5a9e };
    return colour_mix(PALEST, DEEPEST, floor((double)shade / STEP) * STEP / (UINT8_MAX + 1 - STEP));
}

const char *chart_name(const struct chart *chart)
{
    return chart->name ? chart->name : chart->title;
}

char *chart_caption(const struct chart *chart)
{
    return chart->subtitle && *chart->subtitle
               ? format_text("%s. %s", chart->title, chart->subtitle)
               : copy_text(chart->title);
}

bool trace_has_markers(const struct trace *trace)
{
    return trace->style == TRACE_POINTS || trace->style == TRACE_MARKED_LINE;
}

size_t trace_variant(const struct chart *chart, size_t trace)
{
    const struct trace *own = &chart->traces[trace];
    size_t earlier = 0;
    for (const struct trace *other = chart->traces; other < own; other++)
        earlier +=
            other->style == own->style || (trace_has_markers(other) && trace_has_markers(own));
    return earlier;
}

double chart_bar_height(const struct chart *chart, size_t bar)
{
    double height = 0;
    for (size_t s = 0; s < chart->series_count; s++) {
        const double value = fmax(0, chart->series[s].values[bar]);
        height = chart->stacked ? height + value : fmax(height, value);
    }
    return height;
}

double chart_tallest_bar(const struct chart *chart)
{
    double tallest = 0;
    for (size_t bar = 0; bar < chart->bar_count; bar++)
        tallest = fmax(tallest, chart_bar_height(chart, bar));
    return tallest;
}

bool column_is_percentage(const struct column *column)
{
    return column->unit[0] == '%';
}

bool column_is_numeric(const struct table *table, size_t column)
{
    for (size_t row = 0; row < table->row_count; row++) {
        const uint8_t kind = table_cell(table, row, column)->kind;
        if (kind == CELL_NUMBER || kind == CELL_NOT_AVAILABLE)
            return true;
    }
    return false;
}
