/* The fields that all of perf stat's styles share. */
#include "pa-report/read/perf/perf_line.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number.h"

static const char NOT_COUNTED[] = "<not counted>";
static const char NOT_SUPPORTED[] = "<not supported>";

/* perf writes a stamp's point itself, so no locale changes it. */
bool perf_scan_stamp(const char **cursor, uint64_t *nanoseconds)
{
    const char *text = skip_blanks(*cursor);
    const char *point = text;
    while (isdigit((unsigned char)*point))
        point++;
    struct number number;
    if (*point != '.' || point - text > 9 || strnlen(point, 10) < 10 ||
        isdigit((unsigned char)point[10]) ||
        !number_parse(text, (size_t)(point - text) + 10, &number) || number.decimals != 9)
        return false;
    *nanoseconds = number.whole * 1000000000U + number.fraction;
    *cursor = point + 10;
    return true;
}

struct span perf_scan_value(const char **cursor)
{
    const char *start = skip_blanks(*cursor);
    *cursor = start + number_length(start);
    if (*start == '<' && !take_prefix(cursor, NOT_COUNTED))
        take_prefix(cursor, NOT_SUPPORTED);
    return (struct span){start, (size_t)(*cursor - start)};
}

bool perf_read_value(struct span text, struct perf_line *line)
{
    line->state = span_is(text, NOT_COUNTED)     ? PERF_NOT_COUNTED
                  : span_is(text, NOT_SUPPORTED) ? PERF_NOT_SUPPORTED
                                                 : PERF_COUNTED;
    struct number number;
    if (line->state != PERF_COUNTED || !number_parse(text.start, text.length, &number))
        return line->state != PERF_COUNTED;
    if (!line->unit.length || span_is(line->unit, "ns"))
        number_regroup(&number);
    line->value = number_value(&number);
    line->has_fraction = number.decimals > 0;
    return true;
}

bool perf_read_decimal(struct span text, long double *value)
{
    struct number number;
    const bool is_number = number_parse(text.start, text.length, &number);
    *value = number_value(&number);
    return is_number;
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
    for (size_t i = 0; place.length && isupper((unsigned char)*place.start) && i < COUNT_OF(shapes);
         i++) {
        const char *next = place.start;
        const char *shape = shapes[i].shape;
        for (; *shape; shape++) {
            const size_t sign = *shape == '#' && *next == '-';
            size_t length = *shape != '#' && *shape == *next;
            while (*shape == '#' && isdigit((unsigned char)next[sign + length]))
                length++;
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
    for (size_t i = 0; word.length && i < COUNT_OF(units); i++)
        if (tolower((unsigned char)*word.start) == tolower(*units[i]) && span_is(word, units[i]))
            return true;
    return false;
}

bool perf_is_event_name(const char *name)
{
    while (isdigit((unsigned char)*name) || *name == '_')
        name++;
    return isalpha((unsigned char)*name);
}
