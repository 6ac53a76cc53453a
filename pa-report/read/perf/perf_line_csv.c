/* perf stat -x: [STAMP] [PLACE [CPUS]] VALUE UNIT EVENT [CGROUP] [SPREAD%] RUN SHARE [FIGURE UNIT]
 * This is not CSV: the separator is any string, and nothing is quoted, so that a decimal comma or
 * an event's terms fall into several fields. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/perf/perf_line.h"

enum { MOST_FIELDS = 40, LONGEST_LINE = 2000 };

struct fields {
    const char *separator;
    struct span items[MOST_FIELDS];
    size_t count;
    size_t next;
};

static struct span trimmed(const char *start, const char *end)
{
    while (start < end && (*start == ' ' || *start == '"'))
        start++;
    while (start < end && (end[-1] == ' ' || end[-1] == '"'))
        end--;
    return (struct span){start, (size_t)(end - start)};
}

static void split(const char *text, struct fields *fields)
{
    const char *separator = fields->separator;
    const size_t length = strlen(separator);
    text += strspn(text, " ");
    while (text && fields->count < MOST_FIELDS) {
        /* A spreadsheet adds quotes, and "<not counted>" holds a blank, which may separate. */
        const char *close = *text == '"'   ? strchr(text + 1, '"')
                            : *text == '<' ? strchr(text, '>')
                                           : NULL;
        const char *end = close ? close : text;
        while (*end && (*end != *separator || (length > 1 && !starts_with(end, separator))))
            end++;
        fields->items[fields->count++] = trimmed(text, end);
        text = *end ? end + length : NULL;
    }
    while (fields->count && !fields->items[fields->count - 1].length)
        fields->count--;
}

static struct span peek(const struct fields *fields, size_t ahead)
{
    return fields->next + ahead < fields->count ? fields->items[fields->next + ahead]
                                                : (struct span){"", 0};
}

/* The next `count` fields as one. */
static struct span take(struct fields *fields, size_t count)
{
    const struct span first = peek(fields, 0);
    const struct span last = peek(fields, count - 1);
    fields->next += count;
    return last.length
               ? (struct span){first.start, (size_t)(last.start + last.length - first.start)}
               : first;
}

static bool is_digits(struct span field)
{
    size_t length = 0;
    while (length < field.length && isdigit((unsigned char)field.start[length]))
        length++;
    return length && length == field.length;
}

static bool ends_in(struct span field, char last)
{
    return field.length && field.start[field.length - 1] == last;
}

static struct span take_number(struct fields *fields)
{
    struct span fraction = peek(fields, 1);
    fraction.length -= ends_in(fraction, '%');
    const bool is_split = (fraction.length == 2 || fraction.length == 6) && is_digits(fraction) &&
                          is_digits(peek(fields, 0)) && same_text(fields->separator, ",");
    return take(fields, is_split ? 2 : 1);
}

static bool is_thread(struct span field)
{
    size_t length = field.length;
    while (length && isdigit((unsigned char)field.start[length - 1]))
        length--;
    return length > 1 && length < field.length && field.start[length - 1] == '-';
}

static void take_stamp(struct fields *fields, struct perf_line *line)
{
    const struct span first = peek(fields, 0);
    const struct span second = peek(fields, 1);
    long double seconds;
    line->is_summary = span_is(first, "summary");
    const char *end = first.start;
    if (perf_scan_stamp(&end, &line->stamp_ns) && end == first.start + first.length) {
        fields->next++;
        return;
    }
    /* A spreadsheet drops a stamp's last zeros, so it is known by the value or place after it. */
    const bool is_stamp = first.length && !is_digits(first) && second.length &&
                          (!isalpha((unsigned char)*second.start) || is_thread(second) ||
                           perf_place_kind(second) != THREAD_UNNAMED) &&
                          perf_read_decimal(first, &seconds) && seconds < 1e9;
    line->stamp_ns = is_stamp ? (uint64_t)roundl(seconds * 1e9L) : 0;
    fields->next += is_stamp || line->is_summary;
}

static void take_place(struct fields *fields, struct perf_line *line)
{
    line->kind = perf_place_kind(peek(fields, 0));
    if (line->kind != THREAD_UNNAMED) {
        line->place = take(fields, 1);
        /* A core has no number of CPUs where one event of -A is counted for each core. */
        if (line->kind != THREAD_CPU && peek(fields, 1).length)
            line->cpus = (uint32_t)strtoul(take(fields, 1).start, NULL, 10);
        return;
    }
    /* A thread's name may hold the separator. */
    for (size_t i = 0; i < 3 && peek(fields, i).length; i++) {
        if (is_thread(peek(fields, i))) {
            line->kind = THREAD_OF_PROGRAM;
            line->place = take(fields, i + 1);
            return;
        }
        if (isdigit((unsigned char)*peek(fields, i).start) || *peek(fields, i).start == '<')
            return;
    }
}

static bool read_value(struct span value, struct perf_line *line)
{
    char text[32];
    double number;
    if (perf_read_value(value, line))
        return true;
    snprintf(text, sizeof text, "%.*s", (int)value.length, value.start);
    line->is_rounded = strpbrk(text, "eE") && parse_saved_real(text, &number) && number >= 0;
    line->value = line->is_rounded ? number : 0;
    return line->is_rounded;
}

static struct span take_event(struct fields *fields)
{
    size_t slashes = 0;
    size_t count = 0;
    bool goes_on = true;
    while (goes_on && fields->next + count < fields->count) {
        const struct span field = peek(fields, count++);
        for (size_t i = 0; i < field.length; i++)
            slashes += field.start[i] == '/';
        const char after = *peek(fields, count).start;
        goes_on = slashes == 1 || after == '[' ||
                  (isalpha((unsigned char)after) && same_text(fields->separator, ":"));
    }
    return take(fields, count && slashes != 1 ? count : 1);
}

static bool take_running(struct fields *fields, struct perf_line *line)
{
    long double number;
    if (!isdigit((unsigned char)*peek(fields, 0).start) || !peek(fields, 0).length)
        line->cgroup = take(fields, 1);
    if (ends_in(peek(fields, 0), '%') ||
        (is_digits(peek(fields, 0)) && peek(fields, 1).length == 3 &&
         ends_in(peek(fields, 1), '%'))) {
        struct span spread = take_number(fields);
        spread.length--;
        line->spread = perf_read_decimal(spread, &number) ? (double)number : 0;
    }
    if (fields->next >= fields->count) /* cut short, which the caller sees */
        return true;
    struct perf_line run = {0};
    if (!read_value(take(fields, 1), &run) || run.value >= 0x1p63L ||
        !perf_read_decimal(take_number(fields), &number))
        return false;
    line->has_running = true;
    line->run_ns = (uint64_t)run.value;
    line->coverage = fmin(1, (double)number / 100);
    line->has_metric = fields->next < fields->count;
    return true;
}

static void take_key(const char *text, const char *separator, struct fields *fields,
                     struct perf_line *line)
{
    fields->separator = separator;
    fields->count = fields->next = 0;
    *line = (struct perf_line){.cpus = 1, .coverage = 1};
    split(text, fields);
    take_stamp(fields, line);
    take_place(fields, line);
}

void perf_read_csv_key(const char *text, const char *separator, struct perf_line *line)
{
    struct fields fields;
    take_key(text, separator, &fields, line);
}

/* What follows the key, up to the figure. */
static enum perf_parse take_count(const char *text, struct fields *fields, struct perf_line *line)
{
    const struct span value = take_number(fields);
    line->unit = take(fields, 1);
    line->event = take_event(fields);
    if (line->unit.length && !isalpha((unsigned char)*line->unit.start))
        return PERF_OTHER;
    const char *name = line->event.start;
    const bool has_event = line->event.length && perf_is_event_name(name);
    const bool is_usual = !line->unit.length || perf_is_unit(line->unit);
    const bool has_value = read_value(value, line);
    const bool is_whole = has_event && take_running(fields, line);
    if (has_value && is_whole && (is_usual || line->has_running))
        return PERF_COUNT;
    const bool looks_right =
        has_value ? strstr(text, fields->separator) != NULL : line->has_running;
    return is_usual && looks_right ? PERF_BROKEN : PERF_OTHER;
}

enum perf_parse perf_parse_csv(const char *text, const char *separator, struct perf_line *line)
{
    struct fields fields; /* its items are many, and not worth clearing */
    take_key(text, separator, &fields, line);
    return take_count(text, &fields, line);
}

/* On a line of its own, a figure follows the empty fields of a count. */
static bool skip_empty_count(struct fields *fields)
{
    if (peek(fields, 0).length)
        return false;
    while (fields->next < fields->count &&
           (!peek(fields, 0).length || isalpha((unsigned char)*peek(fields, 0).start)))
        fields->next++;
    return true;
}

bool perf_read_csv_comment(const char *text, const char *separator, struct perf_comment *comment)
{
    struct fields fields;
    struct perf_line line;
    take_key(text, separator, &fields, &line);
    if (!skip_empty_count(&fields) && take_count(text, &fields, &line) != PERF_COUNT)
        return false;
    comment->value = take(&fields, is_digits(peek(&fields, 1)) ? 2 : 1);
    /* A blank may be the separator too. */
    const bool is_spread = same_text(separator, " ") && fields.next < fields.count;
    comment->words = take(&fields, is_spread ? fields.count - fields.next : 1);
    /* A group's label comes with a run time and its share, which are no figure. */
    return comment->value.length && comment->words.length &&
           !isdigit((unsigned char)*comment->words.start);
}

static bool try_separator(const char *text, struct span candidate,
                          char separator[PERF_SEPARATOR_SIZE])
{
    struct perf_line line;
    snprintf(separator, PERF_SEPARATOR_SIZE, "%.*s", (int)candidate.length, candidate.start);
    return perf_parse_csv(text, separator, &line) == PERF_COUNT && line.has_running &&
           (!line.unit.length || perf_is_unit(line.unit));
}

bool perf_find_separator(const char *text, char separator[PERF_SEPARATOR_SIZE])
{
    if (strnlen(text, LONGEST_LINE) == LONGEST_LINE)
        return false;
    /* It stands between two numbers at least once: the run time and its share. */
    for (const char *next = strpbrk(text, DIGITS); next;) {
        const char *start = next + strspn(next, DIGITS);
        next = strpbrk(start, DIGITS);
        const struct span between = next ? trimmed(start, next) : (struct span){0};
        if (!next || next - start >= PERF_SEPARATOR_SIZE || span_is(between, "."))
            continue;
        if (try_separator(text, between.length ? between : (struct span){" ", 1}, separator))
            return true;
    }
    separator[0] = '\0';
    return false;
}
