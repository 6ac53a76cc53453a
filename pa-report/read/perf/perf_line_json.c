/* perf stat -j: a flat object a line. A JSON parser would refuse many of them, since perf writes
 * the locale's decimal comma, inf, names without escapes, and in some versions drops a comma or a
 * brace. So each value is found by its key. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/read/perf/perf_line.h"

/* Without its quotes. Its start is NULL if the line lacks the key or ends inside the string. */
static struct span find_value(const char *text, const char *key)
{
    char quoted[32];
    const int length = snprintf(quoted, sizeof quoted, "\"%s\"", key);
    const char *found = strstr(text, quoted);
    while (found && *skip_blanks(found + length) != ':')
        found = strstr(found + length, quoted);
    if (!found)
        return (struct span){0};
    const char *start = skip_blanks(skip_blanks(found + length) + 1);
    if (*start != '"')
        return perf_scan_value(&start);
    const char *end = strchr(++start, '"');
    return end ? (struct span){start, (size_t)(end - start)} : (struct span){0};
}

static bool find_number(const char *text, const char *key, long double *number)
{
    const struct span value = find_value(text, key);
    return value.length && perf_read_decimal(value, number) && *number < 0x1p63L;
}

void perf_read_json_key(const char *text, struct perf_line *line)
{
    static const struct {
        const char *key;
        enum thread_kind kind;
    } places[] = {{"thread", THREAD_OF_PROGRAM}, {"cpu", THREAD_CPU},   {"core", THREAD_CORE},
                  {"cluster", THREAD_DIE},       {"cache", THREAD_DIE}, {"die", THREAD_DIE},
                  {"socket", THREAD_SOCKET},     {"node", THREAD_NODE}};
    *line = (struct perf_line){.cpus = 1, .coverage = 1};
    for (size_t i = 0; !line->place.length && i < COUNT_OF(places); i++) {
        line->place = find_value(text, places[i].key);
        line->kind = line->place.length ? places[i].kind : THREAD_UNNAMED;
    }
    long double cpus;
    if (find_number(text, "aggregate-number", &cpus) || find_number(text, "counters", &cpus))
        line->cpus = (uint32_t)fminl(cpus, UINT32_MAX);
    long double seconds;
    if (find_number(text, "interval", &seconds) && seconds < 1e9)
        line->stamp_ns = (uint64_t)roundl(seconds * 1e9L);
}

bool perf_read_json_comment(const char *text, struct perf_comment *comment)
{
    *comment =
        (struct perf_comment){find_value(text, "metric-value"), find_value(text, "metric-unit")};
    return comment->value.length && comment->words.length && !span_is(comment->words, "(null)");
}

enum perf_parse perf_parse_json(const char *text, struct perf_line *line)
{
    static const char KEY[] = "\"counter-value\"";
    *line = (struct perf_line){.cpus = 1, .coverage = 1};
    const char *key = strstr(text, KEY);
    if (!key)
        return PERF_OTHER;
    perf_read_json_key(text, line);
    const struct span value = find_value(text, "counter-value");
    line->unit = find_value(text, "unit");
    line->event = find_value(text, "event");
    line->cgroup = find_value(text, "cgroup");
    long double number;
    if (strstr(key + 1, KEY) || *skip_blanks(text) != '{' || !value.length || !line->event.length ||
        !perf_read_value(value, line) || !find_number(text, "pcnt-running", &number))
        return PERF_BROKEN;
    line->has_running = true;
    line->coverage = fmin(1, (double)number / 100);
    if (find_number(text, "event-runtime", &number))
        line->run_ns = (uint64_t)number;
    if (find_number(text, "variance", &number))
        line->spread = (double)number;
    const struct span metric = find_value(text, "metric-unit");
    line->has_metric = metric.length && !span_is(metric, "(null)");
    return PERF_COUNT;
}
