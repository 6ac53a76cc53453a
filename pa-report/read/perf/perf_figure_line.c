#include "pa-report/read/perf/perf_figure_line.h"

#include <ctype.h>
#include <math.h>

#include "core/util/text.h"

static bool is_name_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '.';
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (is_name_letter(text[length]))
        length++;
    return length;
}

static double read_figure(const char *start, const char *end)
{
    const bool is_negative = start < end && *start == '-';
    long double value;
    start += is_negative;
    if (start >= end || !perf_read_decimal((struct span){start, (size_t)(end - start)}, &value))
        return NAN;
    return (double)(is_negative ? -value : value);
}

static const char *before_padding(const char *text, const char *end)
{
    while (end > text && (end[-1] == ' ' || end[-1] == '"'))
        end--;
    return end;
}

/* The number before a unit: in JSON it has a key, and in CSV a separator follows it. */
static double value_before(const char *text, const char *unit)
{
    static const char KEY[] = "\"metric-value\"";
    const char *key = strstr(text, KEY);
    if (key) {
        const char *start = key + strlen(KEY) + strspn(key + strlen(KEY), " :\"");
        const char *end = start + (*start == '-');
        perf_scan_value(&end);
        return read_figure(start, end);
    }
    const char *end = before_padding(text, unit);
    const char separator = *(end > text && !isdigit((unsigned char)end[-1]) ? end - 1 : "");
    end = before_padding(text, end - (separator != '\0'));
    const char *start = end;
    while (start > text && start[-1] != separator && strchr(DIGITS ".,-", start[-1]))
        start--;
    return read_figure(start, end);
}

/* The last word of a unit such as "%  retiring" or "percent of slots  retiring". */
static struct span name_in_unit(const char *unit)
{
    struct span name = {0};
    if (!take_prefix(&unit, "percent of") && !take_prefix(&unit, "%"))
        return name;
    /* "% of all branches" names nothing. */
    for (unit = skip_blanks(unit); isalpha((unsigned char)*unit) && !starts_with(unit, "of ");
         unit = skip_blanks(unit + name.length))
        name = (struct span){unit, name_length(unit)};
    return isalpha((unsigned char)*unit) ? (struct span){0} : name;
}

bool perf_find_percentage(const char *text, struct span *name, double *value)
{
    const char *words = strstr(text, "percent of ");
    for (const char *unit = words ? words : strchr(text, '%'); unit; unit = strchr(unit + 1, '%')) {
        /* A sign that touches its number belongs to a coverage, or to a ratio of shown counts. */
        if (unit == text || isdigit((unsigned char)unit[-1]))
            continue;
        *name = name_in_unit(unit);
        if (name->length && name->length < PERF_NAME_SIZE) {
            *value = value_before(text, unit);
            return true;
        }
    }
    return false;
}

bool perf_find_group_label(const char *text, struct span *pmu)
{
    const char *group = strstr(text, "TopdownL");
    group = group ? group : strstr(text, "PipelineL");
    const char *after = skip_blanks(group ? group + name_length(group) : "");
    *pmu = *after == '(' ? (struct span){after + 1, name_length(after + 1)} : (struct span){"", 0};
    return group != NULL;
}

bool perf_opens_figures(const char *text)
{
    const char *mark = strchr(text, '#');
    struct span word;
    double value;
    return mark && perf_find_group_label(text, &word) && perf_find_percentage(mark, &word, &value);
}

/* Two blanks for each separator, and `blank` for each empty cell but the last. */
static void copy_as_text(const char *text, char separator, const char *blank, struct text *copy)
{
    copy->length = 0;
    text_add_string(copy, "");
    for (const char *next = text; *next; next++) {
        if (*next == separator && (next == text || next[-1] == separator))
            text_add_string(copy, blank);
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
        column->name[length++] = (char)(is_name_letter(*text) ? *text : '_');
    }
    column->name[length] = '\0';
    return skip_blanks(text);
}

static const char *skip_key_titles(const char *text)
{
    const char *const *keys = WORDS("#", "time", "cpus", "cpu", "core", "socket", "die", "node",
                                    "cluster", "cache", "ctrs", "counters", "comm-pid");
    for (;;) {
        text = skip_blanks(text);
        const struct span word = {text, strcspn(text, BLANKS)};
        const char *const *key = keys;
        while (*key && !span_is(word, *key))
            key++;
        if (!*key)
            return text;
        text += word.length;
    }
}

bool perf_read_table_heading(const char *text, struct perf_table *table)
{
    const bool is_top_down =
        strcasestr(text, "retiring") && (strcasestr(text, "frontend bound") || strchr(text, '%'));
    if ((!is_top_down && !strstr(text, "insn per cycle")) || strpbrk(text + 1, "#{}:"))
        return false;
    const char *separator = strpbrk(text, ",;|\t");
    struct perf_table found = {.separator = *(separator ? separator : ""),
                               .is_top_down = is_top_down};
    AUTO(text_free) struct text copy = {0};
    copy_as_text(text, found.separator, "", &copy);
    for (const char *next = skip_key_titles(copy.data); *next; found.count++) {
        if (found.count == PERF_MOST_COLUMNS)
            return false;
        next = read_title(next, &found.columns[found.count]);
        if (!isalpha((unsigned char)*found.columns[found.count].name))
            return false;
    }
    *table = found;
    return true;
}

bool perf_read_table_row(const char *text, struct perf_table *table, struct text *copy,
                         struct perf_line *key, double values[PERF_MOST_COLUMNS])
{
    copy_as_text(text, table->separator, "nan", copy);
    const char *next = perf_read_text_key(copy->data, key);
    size_t count = 0;
    for (; *next && count < table->count; count++) {
        const char *end = next + strcspn(next, " \t%");
        values[count] = read_figure(next, end);
        if (isnan(values[count]) && !starts_with(next + (*next == '-'), "nan"))
            return false;
        table->columns[count].is_percent |= *end == '%';
        next = skip_blanks(end + (*end == '%'));
    }
    /* A spreadsheet pads a row with empty cells. */
    while (table->separator && take_prefix(&next, "nan"))
        next = skip_blanks(next);
    return count == table->count && !*next;
}
