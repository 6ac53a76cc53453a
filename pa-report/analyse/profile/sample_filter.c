#include "pa-report/analyse/profile/sample_filter.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/util/memory.h"
#include "core/util/number.h"
#include "core/util/text.h"

static const char *const KIND_NAMES[] = {"time",     "cpu",     "thread", "object",
                                         "function", "address", NULL};
static const char *const EXAMPLES[] = {"time=0.5-2",        "cpu=0-3,8",
                                       "thread=1,2",        "'object=libm*'",
                                       "'function=solve*'", "address=0x1200-0x12ff"};

static bool parse_bound(enum filter_kind kind, const char *text, uint64_t *bound)
{
    double seconds;
    if (kind == BY_ADDRESS && strncasecmp(text, "0x", 2) != 0)
        return false; /* 1200 could be either decimal or hexadecimal */
    if (kind != BY_TIME)
        return parse_unsigned(text, bound);
    if (!parse_real(text, &seconds) || seconds < 0 || seconds > 1e9)
        return false;
    *bound = (uint64_t)llround(seconds * 1e9);
    return true;
}

/* A, A-B, or with an open end A- or -B. */
static bool parse_range(char *text, struct sample_filter *filter)
{
    char *dash = strchr(text, '-');
    if (dash)
        *dash = '\0';
    const char *second = dash ? dash + 1 : text;
    filter->first = 0;
    filter->last = UINT64_MAX;
    return (*text || *second) && (dash || filter->kind != BY_TIME) &&
           (!*text || parse_bound(filter->kind, text, &filter->first)) &&
           (!*second || parse_bound(filter->kind, second, &filter->last)) &&
           filter->first <= filter->last;
}

static bool add_ranges(struct sample_filters *filters, struct sample_filter filter)
{
    AUTO_FREE char *list = copy_text(filter.pattern);
    bool valid = true;
    for (char *rest = list; valid && rest;) {
        valid = parse_range(strsep(&rest, ","), &filter);
        *APPEND(filters->items, filters->count) = filter;
    }
    return valid;
}

bool sample_filters_add(struct sample_filters *filters, const char *text, bool excludes,
                        struct error *error)
{
    const char *option = excludes ? "--exclude" : "--include";
    const size_t length = strcspn(text, "=");
    char *name = format_text("%.*s", (int)length, text);
    const int kind = word_index(name, KIND_NAMES);
    free(name);
    if (kind < 0 || !text[length])
        return FAIL(
            error,
            "%s %s: write KIND=VALUE, where KIND is time, cpu, thread, object, function or address",
            option, text);
    const struct sample_filter filter = {.kind = (enum filter_kind)kind,
                                         .excludes = excludes,
                                         .text = text,
                                         .pattern = text + length + 1};
    const bool is_pattern = kind == BY_OBJECT || kind == BY_FUNCTION;
    if (is_pattern)
        *APPEND(filters->items, filters->count) = filter;
    if (!*filter.pattern || (!is_pattern && !add_ranges(filters, filter)))
        return FAIL(error, "%s %s: write it like %s", option, text, EXAMPLES[kind]);
    return true;
}

/* A function matches without its parameters too, and without its module, class or namespace. */
static bool name_matches(const char *pattern, const char *name)
{
    AUTO_FREE char *plain = format_text("%.*s", (int)strcspn(name, "("), name);
    const char *last = strrchr(plain, ':') ? strrchr(plain, ':') + 1 : plain;
    const char *const spellings[] = {name, plain, last};
    bool matches = false;
    for (size_t i = 0; *name && i < COUNT_OF(spellings); i++)
        matches =
            matches || same_text(pattern, spellings[i]) || fnmatch(pattern, spellings[i], 0) == 0;
    return matches;
}

struct subject {
    uint64_t number;
    const char *names[2];
};

static bool takes(const struct sample_filters *filters, enum filter_kind kind,
                  struct subject subject)
{
    bool any_include = false;
    bool included = false;
    for (size_t i = 0; i < filters->count; i++) {
        const struct sample_filter *filter = &filters->items[i];
        if (filter->kind != kind)
            continue;
        const bool matches =
            subject.names[0] ? name_matches(filter->pattern, subject.names[0]) ||
                                   name_matches(filter->pattern, subject.names[1])
                             : subject.number >= filter->first && subject.number <= filter->last;
        if (matches && filter->excludes)
            return false;
        any_include = any_include || !filter->excludes;
        included = included || matches;
    }
    return included || !any_include;
}

bool sample_filters_take_site(const struct sample_filters *filters, const struct code_map *code,
                              const struct site *site)
{
    char *const *texts = code->texts.items;
    return takes(filters, BY_ADDRESS, (struct subject){.number = site->address}) &&
           takes(
               filters, BY_OBJECT,
               (struct subject){.names = {texts[site->object], base_name(texts[site->object])}}) &&
           takes(filters, BY_FUNCTION,
                 (struct subject){.names = {texts[site->function], texts[site->inlined]}});
}

/* Walks from one range's edge to the next, since nothing changes between them. */
static double selected_part_of_bucket(const struct sample_filters *filters, uint64_t start,
                                      uint64_t width)
{
    const uint64_t end = width > UINT64_MAX - start ? UINT64_MAX : start + width;
    uint64_t selected = 0;
    for (uint64_t from = start, to; from < end; from = to) {
        to = end;
        for (size_t i = 0; i < filters->count; i++) {
            const struct sample_filter *filter = &filters->items[i];
            const uint64_t edge = filter->first > from ? filter->first : filter->last;
            if (filter->kind == BY_TIME && edge > from && edge < to)
                to = edge;
        }
        if (takes(filters, BY_TIME, (struct subject){.number = from + (to - from) / 2}))
            selected += to - from;
    }
    return (double)selected / (double)width;
}

double sample_filters_part(const struct sample_filters *filters,
                           const struct sample_context *sample, uint32_t thread_number,
                           uint64_t bucket_ns)
{
    if (!takes(filters, BY_CPU, (struct subject){.number = sample->cpu}) ||
        !takes(filters, BY_THREAD, (struct subject){.number = thread_number}))
        return 0;
    return selected_part_of_bucket(filters, sample->time_ns, bucket_ns ? bucket_ns : 1);
}

bool sample_filters_split_sites(const struct sample_filters *filters)
{
    for (size_t i = 0; i < filters->count; i++)
        if (filters->items[i].kind <= BY_THREAD)
            return true;
    return false;
}
