#include "pa-report/read/table/table_cells.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/count_limits.h"
#include "pa-report/read/fields.h"
#include "pa-report/read/table/table_labels.h"

enum { MOST_TITLE_ROWS = 20 };

/* Columns that only blanks keep apart get tabs. NULL if the text has a delimiter. */
static char *with_tabs(const char *text)
{
    const size_t length = strlen(text);
    size_t last = length;
    while (last && strchr("\n ", text[last - 1]))
        last--;
    while (last && text[last - 1] != '\n')
        last--;
    if (strpbrk(text + last, ",;\t|") || !strchr(text + last, ' '))
        return NULL;
    char *copy = allocate(length + 1, 1);
    char *end = copy;
    for (; *text; text++) {
        if (*text != ' ')
            *end++ = *text;
        else if (end > copy && !strchr("\t\n#", end[-1]))
            *end++ = '\t';
    }
    return copy;
}

static bool find_heading(struct csv_reader *reader, struct csv_record *record,
                         struct table_heading *heading)
{
    struct error ignored;
    for (size_t i = 0;
         i < MOST_TITLE_ROWS && csv_reader_next(reader, record, &ignored) == CSV_RECORD; i++)
        if (table_heading_read(record, heading))
            return true;
    return false;
}

/* Such as Markdown draws under a heading. */
static bool is_rule(const struct csv_record *record)
{
    bool has_line = false;
    for (size_t i = 0; i < record->field_count; i++) {
        if (record->fields[i][strspn(record->fields[i], "-=:+")])
            return false;
        has_line = has_line || strlen(record->fields[i]) > 1;
    }
    return has_line;
}

static bool is_comment(const struct csv_record *record)
{
    const char first = *record->fields[0];
    return !isalnum((unsigned char)first) &&
           (first == '#' || starts_with(record->fields[0], "```") || is_rule(record));
}

static bool has_fraction(const struct csv_record *record)
{
    double number;
    for (size_t i = 0; i < record->field_count; i++)
        if (strchr(csv_field(record, i), '.') && parse_real(csv_field(record, i), &number))
            return true;
    return false;
}

static bool has_number(const struct csv_record *record)
{
    for (size_t i = 0; i < record->field_count; i++)
        if (strspn(record->fields[i], "0123456789") &&
            !record->fields[i][strspn(record->fields[i], "0123456789.,eE+ ")])
            return true;
    return false;
}

bool table_recognise(const char *text)
{
    char *tabbed = with_tabs(text);
    struct csv_reader *reader = csv_reader_open("", tabbed ? tabbed : text);
    struct csv_record record;
    struct table_heading heading;
    struct error ignored;
    bool found = find_heading(reader, &record, &heading);
    /* Figures among words, as in a report of our own, are no heading. */
    found = found && !(tabbed && heading.shape != TABLE_ROW_AN_EVENT && has_fraction(&record));
    const size_t width = found ? record.field_count : 0;
    enum csv_step step = CSV_END;
    while (found && (step = csv_reader_next(reader, &record, &ignored)) == CSV_RECORD &&
           is_comment(&record))
        continue;
    /* Any sentence may have the word "thread" in it, so there its first row must fit. */
    if (tabbed)
        found = found && step == CSV_RECORD && record.field_count == width && has_number(&record);
    csv_reader_close(reader);
    free(tabbed);
    return found;
}

struct parser {
    struct plain_table *table;
    const char **heading;
    const char **titles; /* NULL for a column that holds no values */
    uint32_t *names;     /* the titles' numbers, once they have them */
    size_t width;
    size_t written_width; /* with the untitled columns at its end, such as pandas's index */
};

static void add_cell(struct plain_table *table, const struct csv_record *record, uint32_t name,
                     size_t place)
{
    const char *text = csv_field(record, place);
    struct table_cell cell = {.name = name, .text = NO_INDEX};
    if (!parse_plain_count(text, &cell.count))
        cell.text = names_add(&table->texts, text);
    if (needs_room(table->cell_count))
        table->cells = make_room(table->cells, table->cell_count, sizeof cell);
    table->cells[table->cell_count++] = cell;
    table->rows[table->row_count - 1].end_cell = table->cell_count;
}

static void start_row(struct plain_table *table, struct table_row row, const char *unit)
{
    row.unit = names_add(&table->units, unit);
    row.first_cell = row.end_cell = table->cell_count;
    *APPEND(table->rows, table->row_count) = row;
}

/* Beside a count, only its row's times and calls are read. */
static bool is_row_total(const char *title)
{
    AUTO(arena_free) struct arena arena = {0};
    struct table_quantity quantity;
    return table_quantity_of(&arena, title, "", &quantity) &&
           (quantity.nanoseconds > 0 || same_text(quantity.event, RUN_CALLS_EVENT));
}

static void add_cells(const struct parser *parser, const struct csv_record *record,
                      struct table_row row)
{
    struct plain_table *table = parser->table;
    const struct table_heading *heading = &table->heading;
    const char *event = csv_field(record, heading->places[KEY_EVENT]);
    const char *unit = csv_field(record, heading->places[KEY_UNIT]);
    const uint32_t name =
        heading->shape == TABLE_ROW_A_THREAD ? 0 : names_add(&table->names, event);
    if (heading->shape == TABLE_ROW_A_COUNT) {
        start_row(table, row, unit);
        add_cell(table, record, name, heading->places[KEY_COUNT]);
    }
    bool is_started = false;
    for (size_t i = 0; i < parser->width; i++) {
        const bool is_turned = heading->shape == TABLE_ROW_AN_EVENT;
        if (!parser->titles[i])
            continue;
        if (is_turned)
            row.keys[KEY_THREAD] = names_add(&table->labels[KEY_THREAD], parser->titles[i]);
        else if (!parser->names[i])
            parser->names[i] = names_add(&table->names, parser->titles[i]);
        if (is_turned || !is_started)
            start_row(table, row, is_turned ? unit : "");
        is_started = true;
        add_cell(table, record, is_turned ? name : parser->names[i], i);
    }
}

static bool add_row(const struct parser *parser, const struct csv_record *record,
                    struct error *error)
{
    struct plain_table *table = parser->table;
    const struct table_heading *heading = &table->heading;
    const char *event = csv_field(record, heading->places[KEY_EVENT]);
    struct table_row row = {.line = record->line};
    if (!isdigit((unsigned char)*record->fields[0]) &&
        (!table_is_key(heading, 0) || (heading->shape != TABLE_ROW_A_THREAD && !*event)))
        row.is_total = table_is_grand_total(record->fields[0]);
    if ((record->written_count < parser->width || record->field_count > parser->written_width) &&
        !field_check_count(record, parser->width, error))
        return false;
    if (heading->shape != TABLE_ROW_A_THREAD && !*event && !row.is_total)
        return CSV_FAIL(record, error, "the row names no event; fill it in, or remove the row");
    for (size_t key = 0; key < ROW_KEY_COUNT; key++)
        if (heading->places[key] != NO_FIELD)
            row.keys[key] = names_add(&table->labels[key], csv_field(record, heading->places[key]));
    add_cells(parser, record, row);
    table->cut_line = record->may_be_cut ? record->line : 0;
    return limit_holds(LIMIT_EVENTS, table->names.count, record->path, record->line, error);
}

static bool repeats_heading(const struct parser *parser, const struct csv_record *record)
{
    size_t i = 0;
    while (i < parser->width && same_text(csv_field(record, i), parser->heading[i]))
        i++;
    return i == parser->width;
}

static bool read_rows(struct plain_table *table, struct csv_reader *reader,
                      struct csv_record *record, struct error *error)
{
    struct arena arena = {0};
    const size_t width = record->field_count;
    const struct parser parser = {table,
                                  arena_allocate(&arena, width, sizeof(char *)),
                                  arena_allocate(&arena, width, sizeof(char *)),
                                  arena_allocate(&arena, width, sizeof(uint32_t)),
                                  width,
                                  record->written_count};
    for (size_t key = 0; key < ROW_KEY_COUNT; key++)
        names_add(&table->labels[key], "");
    for (size_t i = 0; i < width; i++) {
        const char *title = parser.heading[i] = arena_adopt(&arena, copy_text(record->fields[i]));
        /* pandas writes its index under no title, and calls it "Unnamed: 0" when it reads it. */
        if (*title && !starts_with(title, "Unnamed: ") && !table_is_key(&table->heading, i) &&
            (table->heading.shape != TABLE_ROW_A_COUNT || is_row_total(title)))
            parser.titles[i] = title + strspn(title, "# ");
    }
    enum csv_step step = CSV_FAILED;
    bool sound = true;
    while (sound && (step = csv_reader_next(reader, record, error)) == CSV_RECORD)
        sound = is_comment(record) || repeats_heading(&parser, record) ||
                add_row(&parser, record, error);
    arena_free(&arena);
    return sound && step == CSV_END;
}

static bool has_open_number(const struct names *texts)
{
    for (uint32_t i = 0; i < texts->count; i++)
        if (table_is_open_number(texts->items[i]))
            return true;
    return false;
}

bool table_parse(const char *path, const char *text, struct plain_table *table, struct error *error)
{
    AUTO_FREE char *tabbed = with_tabs(text);
    struct csv_reader *reader = csv_reader_open(path, tabbed ? tabbed : text);
    struct csv_record record;
    bool sound = find_heading(reader, &record, &table->heading) ||
                 FAIL(error, "%s:1: the table has no heading", path);
    table->heading_line = sound ? record.line : 1;
    sound = sound && read_rows(table, reader, &record, error);
    bool is_open = has_open_number(&table->texts);
    for (size_t key = KEY_PROCESS; key < ROW_KEY_COUNT; key++)
        is_open = is_open || has_open_number(&table->labels[key]);
    table->decimal_marks = sound && is_open ? csv_decimal_marks(&record) : NULL;
    csv_reader_close(reader);
    return sound;
}

void table_free(struct plain_table *table)
{
    for (size_t key = 0; key < ROW_KEY_COUNT; key++)
        names_free(&table->labels[key]);
    names_free(&table->names);
    names_free(&table->units);
    free(table->rows);
    names_free(&table->texts);
    free(table->cells);
}
