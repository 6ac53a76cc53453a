#include "pa-report/read/perf/perf_table.h"

#include <ctype.h>
#include <math.h>

#include "core/util/number.h"
#include "core/util/text.h"

/* Two blanks for each separator, and nan for each empty cell but the last. */
static void copy_as_text(const char *text, char separator, struct text *copy)
{
    copy->length = 0;
    text_add_string(copy, "");
    for (const char *next = text; *next; next++) {
        if (*next == separator && (next == text || next[-1] == separator))
            text_add_string(copy, "nan");
        if (*next == separator)
            text_add_string(copy, "  ");
        else if (*next != '"')
            text_add_bytes(copy, next, 1);
    }
}

/* A new title is a unit and one word. An old one is words with single blanks between them. */
static const char *read_title(const char *text, struct perf_column *column)
{
    column->is_percent = take_prefix(&text, "percent of slots") || take_prefix(&text, "%");
    text = skip_blanks(text);
    if (column->is_percent && take_prefix(&text, "slots "))
        text = skip_blanks(text);
    size_t length = 0;
    for (; *text && *text != '%' && length + 1 < PERF_NAME_SIZE; text++) {
        if (*text == ' ' && (column->is_percent || !isalpha((unsigned char)text[1])))
            break;
        column->name[length++] =
            (char)(isalnum((unsigned char)*text) || *text == '.' ? *text : '_');
    }
    column->name[length] = '\0';
    return skip_blanks(text);
}

static bool is_among(struct span word, const char *const *words)
{
    while (*words && !span_is(word, *words))
        words++;
    return *words != NULL;
}

static enum perf_cell kind_of_title(struct span title)
{
    if (!title.length)
        return CELL_UNTITLED;
    if (span_is(title, "time"))
        return CELL_STAMP;
    if (is_among(title, WORDS("cpus", "ctrs", "counters")))
        return CELL_CPUS;
    return is_among(title, WORDS("#", "cpu", "core", "socket", "die", "node", "cluster", "cache",
                                 "comm-pid"))
               ? CELL_PLACE
               : CELL_FIGURE;
}

/* Without its padding. The cursor is NULL after the last. */
static struct span take_cell(const char **cursor, char separator)
{
    const char *start = *cursor + strspn(*cursor, " \"");
    const char *end = strchrnul(start, separator);
    *cursor = *end ? end + 1 : NULL;
    while (end > start && strchr(" \"", end[-1]))
        end--;
    return (struct span){start, (size_t)(end - start)};
}

static bool read_text_titles(const char *text, struct perf_table *table)
{
    for (const char *next = skip_blanks(text); *next;) {
        const struct span word = {next, strcspn(next, BLANKS)};
        if (!table->count && kind_of_title(word) != CELL_FIGURE) {
            next = skip_blanks(next + word.length);
            continue;
        }
        if (table->count == PERF_MOST_COLUMNS)
            return false;
        next = read_title(next, &table->columns[table->count]);
        if (!isalpha((unsigned char)*table->columns[table->count++].name))
            return false;
    }
    return true;
}

/* With the name that follows a unit, as in "GHz  cycles_frequency". */
static void read_whole_title(struct span title, struct perf_column *column)
{
    AUTO_FREE char *words = format_text("%.*s", (int)title.length, title.start);
    const char *rest = read_title(words, column);
    if (isalpha((unsigned char)*rest))
        read_title(rest, column);
}

static bool read_csv_titles(const char *text, struct perf_table *table)
{
    for (const char *next = text + (*text == '#'); next;) {
        if (table->cell_count == PERF_MOST_COLUMNS)
            return false;
        const struct span title = take_cell(&next, table->separator);
        const enum perf_cell kind = table->cells[table->cell_count++] = kind_of_title(title);
        table->has_key_titles |= kind < CELL_UNTITLED;
        if (kind == CELL_FIGURE)
            read_whole_title(title, &table->columns[table->count++]);
    }
    return true;
}

static bool names_top_down(const char *text)
{
    return strcasestr(text, "retiring") &&
           (strcasestr(text, "frontend bound") || strchr(text, '%'));
}

static bool names_ipc(const char *text)
{
    return strstr(text, "insn per cycle") || strstr(text, "insn_per_cycle");
}

bool perf_read_table_heading(const char *text, struct perf_table *table)
{
    if (!(names_top_down(text) || names_ipc(text)) || strpbrk(text + 1, "#{}:"))
        return false;
    const char *separator = strpbrk(text, ",;|\t");
    struct perf_table found = {.separator = *(separator ? separator : ""),
                               .is_top_down = names_top_down(text)};
    if (!(separator ? read_csv_titles(text, &found) : read_text_titles(text, &found)))
        return false;
    for (size_t i = 0; i < found.count; i++)
        if (isdigit((unsigned char)*found.columns[i].name)) /* a count's line, not a heading */
            return false;
    *table = found;
    return true;
}

/* A spreadsheet may have given it an exponent. */
static double read_number(struct span text)
{
    double value = perf_figure_value(text);
    if (!isnan(value) || !text.length)
        return value;
    AUTO_FREE char *copy = format_text("%.*s", (int)text.length, text.start);
    return parse_saved_real(copy, &value) ? value : NAN;
}

static bool read_text_row(const char *text, struct perf_table *table, struct perf_line *key,
                          double *values)
{
    const char *next = perf_read_text_key(text, key);
    size_t count = 0;
    for (; *next && count < table->count; count++) {
        const char *end = next + strcspn(next, " \t%");
        values[count] = read_number((struct span){next, (size_t)(end - next)});
        if (isnan(values[count]) && !starts_with(next + (*next == '-'), "nan"))
            return false;
        table->columns[count].is_percent |= *end == '%';
        next = skip_blanks(end + (*end == '%'));
    }
    /* A spreadsheet pads a row with empty cells. */
    while (table->separator && take_prefix(&next, "nan"))
        next = skip_blanks(next);
    if (count != table->count || *next)
        return false;
    for (size_t i = 0; i < count; i++)
        table->columns[i].has_numbers |= !isnan(values[i]);
    return true;
}

/* Text under one of perf's own titles is damage. */
static bool may_hold_notes(const struct perf_column *column)
{
    return !column->has_numbers && !column->is_percent && !strcasestr(column->name, "retiring") &&
           !strcasestr(column->name, "bound") && !strcasestr(column->name, "speculation");
}

/* Writes an edited row as perf's text, by the heading's cells. False if it does not fit them. */
static bool copy_in_order(const char *text, const struct perf_table *table, struct text *copy)
{
    struct span cells[PERF_MOST_COLUMNS];
    size_t count = 0;
    while (text && count < table->cell_count)
        cells[count++] = take_cell(&text, table->separator);
    if (text || count < table->cell_count)
        return false;
    const struct perf_column *column = table->columns;
    bool has_figure = false;
    copy->length = 0;
    for (enum perf_cell kind = CELL_STAMP; kind <= CELL_FIGURE; kind++) {
        for (size_t i = 0; i < count; i++) {
            if (table->cells[i] != kind)
                continue;
            const double number = read_number(cells[i]);
            const bool is_note = kind == CELL_FIGURE && may_hold_notes(column++) && isnan(number);
            has_figure |= kind == CELL_FIGURE && !isnan(number);
            if (kind == CELL_STAMP && number < 1e9)
                text_add(copy, "%.9f  ", number);
            else if (is_note || (kind == CELL_FIGURE && !cells[i].length))
                text_add_string(copy, "nan  ");
            else
                text_add(copy, "%.*s  ", (int)cells[i].length, cells[i].start);
        }
    }
    return has_figure;
}

bool perf_read_table_row(const char *text, struct perf_table *table, struct text *copy,
                         struct perf_line *key, double values[PERF_MOST_COLUMNS])
{
    /* Without titles for its keys, only perf's own order says which cell is which. */
    if (table->has_key_titles && copy_in_order(text, table, copy))
        return read_text_row(copy->data, table, key, values);
    copy_as_text(text, table->separator, copy);
    if (read_text_row(copy->data, table, key, values))
        return !table->has_key_titles || key->stamp_ns || key->place.length;
    return table->separator && copy_in_order(text, table, copy) &&
           read_text_row(copy->data, table, key, values);
}

/* The next string, without its quotes. Its start is NULL if there is none. */
static struct span take_string(const char **cursor)
{
    const char *open = strchr(*cursor, '"');
    const char *close = open ? strchr(open + 1, '"') : NULL;
    if (!close)
        return (struct span){0};
    *cursor = skip_blanks(close + 1);
    return (struct span){open + 1, (size_t)(close - open - 1)};
}

static bool is_json_key(struct span title)
{
    return kind_of_title(title) != CELL_FIGURE ||
           is_among(title, WORDS("interval", "thread", "aggregate-number", "cgroup"));
}

bool perf_read_json_row(const char *text, struct perf_table *table, struct perf_line *key,
                        double values[PERF_MOST_COLUMNS])
{
    if (*skip_blanks(text) != '{' || strstr(text, "-value\"") || strstr(text, "\"unit\"") ||
        !(names_top_down(text) || names_ipc(text)) || !strchr(text, '}'))
        return false;
    struct perf_table found = {.is_top_down = names_top_down(text)};
    const char *next = text;
    for (struct span title; (title = take_string(&next)).start;) {
        if (*next != ':' || found.count == PERF_MOST_COLUMNS)
            return false;
        next = skip_blanks(next + 1);
        const struct span value = *next == '"' ? take_string(&next) : perf_scan_value(&next);
        if (is_json_key(title))
            continue;
        read_whole_title(title, &found.columns[found.count]);
        values[found.count++] = perf_figure_value(value);
    }
    perf_read_json_key(text, key);
    *table = found;
    return found.count > 0;
}
