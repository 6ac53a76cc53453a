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

double perf_figure_value(struct span text)
{
    return text.length ? read_figure(text.start, text.start + text.length) : NAN;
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

bool perf_find_group_label(const char *text, struct span *label, struct span *pmu)
{
    const char *group = strstr(text, "TopdownL");
    group = group ? group : strstr(text, "PipelineL");
    const char *after = skip_blanks(group ? group + name_length(group) : "");
    *pmu = *after == '(' ? (struct span){after + 1, name_length(after + 1)} : (struct span){"", 0};
    const char *end = pmu->length ? pmu->start + pmu->length : after;
    *label = (struct span){group, group ? (size_t)(end - group) + (*end == ')') : 0};
    return group != NULL;
}

bool perf_opens_figures(const char *text)
{
    const char *mark = strchr(text, '#');
    struct span word;
    double value;
    return mark && perf_find_group_label(text, &word, &word) &&
           perf_find_percentage(mark, &word, &value);
}
