/* The fields that all of perf stat's styles share. */
#include "pa-report/read/perf/perf_line.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/util/text.h"

static const char DIGITS[] = "0123456789";
static const char NOT_COUNTED[] = "<not counted>";
static const char NOT_SUPPORTED[] = "<not supported>";

bool span_is(struct span span, const char *text)
{
    return strlen(text) == span.length &&
           strncasecmp(span.start ? span.start : "", text, span.length) == 0;
}

const char *skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

/* perf writes a stamp's point itself, so no locale changes it. */
bool perf_scan_stamp(const char **cursor, uint64_t *nanoseconds)
{
    const char *text = skip_blanks(*cursor);
    const size_t whole = strspn(text, DIGITS);
    if (!whole || whole > 9 || text[whole] != '.' || strspn(text + whole + 1, DIGITS) != 9)
        return false;
    *nanoseconds = strtoull(text, NULL, 10) * 1000000000U + strtoull(text + whole + 1, NULL, 10);
    *cursor = text + whole + 10;
    return true;
}

/* The length of a mark between two runs of digits; else 0. */
static size_t mark_length(const char *text)
{
    /* The last two are what remains of a no-break space in Latin-1 and in ASCII. */
    static const char *const group_marks[] = {" ",      "'",      "\u202f", "\u2009",
                                              "\u2019", "\u066c", "\xa0",   "?"};
    if (*text == '.' || *text == ',')
        return isdigit((unsigned char)text[1]) ? 1 : 0;
    for (size_t i = 0; i < COUNT_OF(group_marks); i++) {
        const size_t length = strlen(group_marks[i]);
        if (starts_with(text, group_marks[i]) && strspn(text + length, DIGITS) == 3 &&
            !isalpha((unsigned char)text[length + 3]))
            return length;
    }
    return 0;
}

struct span perf_scan_value(const char **cursor)
{
    const char *start = skip_blanks(*cursor);
    const char *end = start + strspn(start, DIGITS);
    for (size_t mark; end > start && (mark = mark_length(end)) > 0;)
        end += mark + strspn(end + mark, DIGITS);
    if (starts_with(start, NOT_COUNTED))
        end += strlen(NOT_COUNTED);
    if (starts_with(start, NOT_SUPPORTED))
        end += strlen(NOT_SUPPORTED);
    *cursor = end;
    return (struct span){start, (size_t)(end - start)};
}

struct digit_runs {
    long double digits; /* all of them, as one whole number */
    size_t count;
    size_t first_length;
    size_t last_length;
    char first_mark;
    char last_mark;
};

static bool read_runs(struct span text, struct digit_runs *runs)
{
    const char *end = text.start + text.length;
    for (const char *next = text.start; next < end; runs->count++) {
        if (runs->count) {
            /* Groups have three digits, but two in India and four in Taiwan. */
            if (!mark_length(next) || (runs->count > 1 && (runs->last_length - 2) > 2))
                return false;
            runs->last_mark = *next;
            if (runs->count == 1)
                runs->first_mark = *next;
            next += mark_length(next);
        }
        for (runs->last_length = 0; next < end && isdigit((unsigned char)*next); next++) {
            runs->digits = 10 * runs->digits + (*next - '0');
            runs->last_length++;
        }
        if (!runs->last_length)
            return false;
        runs->first_length = runs->count ? runs->first_length : runs->last_length;
    }
    return runs->count > 0;
}

static bool read_number(struct span text, bool expects_fraction, long double *value,
                        bool *has_fraction)
{
    struct digit_runs runs = {0};
    if (!read_runs(text, &runs))
        return false;
    const bool may_be_point = runs.last_mark == '.' || runs.last_mark == ',';
    const bool is_group =
        (runs.last_length == 3 || (runs.last_length == 4 && runs.last_mark == ',')) &&
        runs.first_length <= runs.last_length && *text.start != '0';
    *has_fraction = may_be_point && (runs.count == 2 ? expects_fraction || !is_group
                                                     : runs.last_mark != runs.first_mark);
    *value = runs.digits / powl(10, *has_fraction ? (long double)runs.last_length : 0);
    return isfinite(*value) && (runs.count == 1 || *has_fraction || is_group);
}

bool perf_read_value(struct span text, struct perf_line *line)
{
    line->state = span_is(text, NOT_COUNTED)     ? PERF_NOT_COUNTED
                  : span_is(text, NOT_SUPPORTED) ? PERF_NOT_SUPPORTED
                                                 : PERF_COUNTED;
    const bool is_whole = !line->unit.length || span_is(line->unit, "ns");
    return line->state != PERF_COUNTED ||
           read_number(text, !is_whole, &line->value, &line->has_fraction);
}

bool perf_read_decimal(struct span text, long double *value)
{
    bool has_fraction;
    return read_number(text, true, value, &has_fraction);
}

enum thread_kind perf_place_kind(struct span place)
{
    /* Each # stands for a number, which is -1 where the kernel does not know it. */
    static const struct {
        const char *shape;
        enum thread_kind kind;
    } shapes[] = {{"CPU#", THREAD_CPU},       {"S#-D#-C#", THREAD_CORE},    {"S#-C#", THREAD_CORE},
                  {"S#-D#-CLS#", THREAD_DIE}, {"S#-D#-L#-ID#", THREAD_DIE}, {"S#-D#", THREAD_DIE},
                  {"S#", THREAD_SOCKET},      {"N#", THREAD_NODE}};
    for (size_t i = 0; place.length && i < COUNT_OF(shapes); i++) {
        const char *next = place.start;
        const char *shape = shapes[i].shape;
        for (; *shape; shape++) {
            const size_t sign = *shape == '#' && *next == '-';
            const size_t length = *shape == '#' ? strspn(next + sign, DIGITS) : *shape == *next;
            if (!length || length > 9)
                break;
            next += sign + length;
        }
        if (!*shape && next == place.start + place.length)
            return shapes[i].kind;
    }
    return THREAD_UNNAMED;
}

bool perf_is_unit(struct span word)
{
    static const char *const units[] = {"msec",  "ns", "Joules", "MiB", "MB",
                                        "Bytes", "mJ", "M",      "C"};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is(word, units[i]))
            return true;
    return false;
}
