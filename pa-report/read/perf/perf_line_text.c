/* perf stat's text: [STAMP] [PLACE [CPUS]] VALUE [UNIT] EVENT [CGROUP] [# FIGURE] [(SHARE%)] */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/read/perf/perf_line.h"

enum { VALUE_WIDTH = 18, LONGEST_THREAD_NAME = 80, MOST_WORDS = 3 };

static struct span scan_word(const char **cursor)
{
    const char *start = skip_blanks(*cursor);
    *cursor = start + strcspn(start, " \t");
    return (struct span){start, (size_t)(*cursor - start)};
}

/* The number before the % that follows `text`, if there is nothing else between them. */
static bool read_percent(const char *text, double *percent)
{
    long double value;
    if (!perf_read_decimal(perf_scan_value(&text), &value) || *text != '%')
        return false;
    *percent = (double)value;
    return true;
}

void perf_read_text_ending(const char *text, struct perf_line *line)
{
    for (const char *open = strpbrk(text, "(["); open; open = strpbrk(open + 1, "([")) {
        const char *inside = skip_blanks(open + 1);
        double percent;
        if (starts_with(inside, "+-") && read_percent(inside + strlen("+-"), &percent))
            line->spread = percent;
        if (starts_with(inside, "scaled from"))
            inside += strlen("scaled from");
        if (read_percent(inside, &percent)) {
            line->has_running = true;
            line->coverage = fmin(1, percent / 100);
        }
    }
}

/* Whether the first of two words is a unit, and so the second no cgroup. */
static bool starts_with_unit(const char *value_end, const struct span *words)
{
    /* Without a unit, two blanks or more follow the value. */
    return perf_is_unit(words[0]) || words[0].start == value_end + 1;
}

static bool read_names(const char *text, struct perf_line *line)
{
    const char *value_end = text;
    struct span words[MOST_WORDS] = {0};
    struct span box = {0};
    size_t count = 0;
    for (struct span word; (word = scan_word(&text)).length && *word.start != '#';) {
        if (span_is(word, "(msec)"))
            line->unit = (struct span){word.start + 1, word.length - 2};
        else if (count && *word.start == '[' && isalpha((unsigned char)word.start[1]))
            box = word;
        else if (strchr("([", *word.start))
            break;
        else if (count == MOST_WORDS)
            return false;
        else
            words[count++] = word;
    }
    const bool has_unit = count == MOST_WORDS || (count == 2 && starts_with_unit(value_end, words));
    if (!count || (has_unit && !isalpha((unsigned char)*words[0].start)))
        return false;
    line->unit = has_unit ? words[0] : line->unit;
    line->event = words[has_unit];
    line->cgroup = words[has_unit + 1];
    if (box.start > line->event.start)
        line->event.length = (size_t)(box.start + box.length - line->event.start);
    const char *name = line->event.start;
    return perf_is_event_name(name) && !perf_is_unit(line->event);
}

/* From the value on. */
static bool read_count(const char *text, struct perf_line *line)
{
    const char *cursor = text;
    const struct span value = perf_scan_value(&cursor);
    line->unit = (struct span){0};
    if (!value.length || !isblank((unsigned char)*cursor) || !read_names(cursor, line) ||
        !perf_read_value(value, line))
        return false;
    line->is_aligned =
        cursor - text >= VALUE_WIDTH || line->state != PERF_COUNTED || span_is(line->unit, "msec");
    line->has_metric = strchr(cursor, '#') != NULL;
    perf_read_text_ending(cursor, line);
    return true;
}

static void scan_place(const char **cursor, struct perf_line *line)
{
    const char *text = *cursor;
    const struct span place = scan_word(&text);
    line->kind = perf_place_kind(place);
    if (line->kind == THREAD_UNNAMED)
        return;
    line->place = place;
    char *end = NULL;
    if (line->kind != THREAD_CPU)
        line->cpus = (uint32_t)strtoul(text, &end, 10);
    *cursor = end ? end : text;
}

/* What follows the next "-ID " of a thread's name, which may hold blanks and dashes; or NULL. */
static const char *after_thread_id(const char *name, const char *from)
{
    for (; *from && from - name < LONGEST_THREAD_NAME; from++) {
        const size_t digits = *from == '-' ? strspn(from + 1, "0123456789") : 0;
        if (digits && isblank((unsigned char)from[1 + digits]))
            return from + 1 + digits;
    }
    return NULL;
}

enum perf_parse perf_parse_text(const char *text, struct perf_line *line)
{
    *line = (struct perf_line){.cpus = 1, .coverage = 1};
    const bool is_indented = isblank((unsigned char)*text);
    perf_scan_stamp(&text, &line->stamp_ns);
    scan_place(&text, line);
    const char *name = skip_blanks(text);
    for (const char *end = name;
         line->kind == THREAD_UNNAMED && (end = after_thread_id(name, end)) != NULL;) {
        if (read_count(end, line)) {
            line->kind = THREAD_OF_PROGRAM;
            line->place = (struct span){name, (size_t)(end - name)};
            return PERF_COUNT;
        }
    }
    if (read_count(text, line))
        return PERF_COUNT;
    const bool has_value =
        perf_scan_value(&text).length || (*name == '-' && isdigit((unsigned char)name[1]));
    return has_value && (is_indented || line->place.length) ? PERF_BROKEN : PERF_OTHER;
}

const char *perf_read_text_key(const char *text, struct perf_line *line)
{
    *line = (struct perf_line){.cpus = 1, .coverage = 1};
    perf_scan_stamp(&text, &line->stamp_ns);
    scan_place(&text, line);
    const char *name = skip_blanks(text);
    const char *end = line->place.length ? NULL : after_thread_id(name, name);
    if (!end || memchr(name, '#', (size_t)(end - name)))
        return name;
    line->kind = THREAD_OF_PROGRAM;
    line->place = (struct span){name, (size_t)(end - name)};
    return skip_blanks(end);
}

bool perf_read_text_comment(const char *text, struct perf_comment *comment)
{
    const char *mark = strchr(text, '#');
    const char *start = skip_blanks(mark ? mark + 1 : "");
    const char *words = start + (*start == '-');
    if (!perf_scan_value(&words).length)
        return false;
    comment->value = (struct span){start, (size_t)(words - start)};
    words = skip_blanks(words);
    const char *end = words + strcspn(words, "([");
    while (*end && isalpha((unsigned char)end[1]) && !starts_with(end + 1, "scaled"))
        end += 1 + strcspn(end + 1, "([");
    comment->words = (struct span){words, (size_t)(end - words)};
    return end > words;
}

bool perf_is_continuation(const char *text)
{
    struct perf_line ignored;
    return *perf_read_text_key(text, &ignored) == '#';
}

bool perf_parse_seconds(const char *text, const char *what, uint64_t *nanoseconds)
{
    long double seconds;
    if (!strstr(text, what) || !perf_read_decimal(perf_scan_value(&text), &seconds) ||
        seconds > 1e9)
        return false;
    if (starts_with(skip_blanks(text), "+-")) {
        text = skip_blanks(text) + strlen("+-");
        perf_scan_value(&text);
    }
    if (!span_is(scan_word(&text), "seconds") || !starts_with(skip_blanks(text), what))
        return false;
    *nanoseconds = (uint64_t)roundl(seconds * 1e9L);
    return true;
}
