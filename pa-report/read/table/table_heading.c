#include "pa-report/read/table/table_heading.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/count_grid.h"
#include "pa-report/read/fields.h"
#include "pa-report/read/perf/perf_event.h"

/* A row with a higher number holds counts. This is the highest id that Linux gives a thread. */
enum { HIGHEST_THREAD_IN_HEADING = 1 << 22 };

/* "Thread ID", "thread_id" and "# thread-id" are all "thread id". */
static char *plain_words(const char *name)
{
    char *words = allocate(strlen(name) + 1, 1);
    char *end = words;
    for (; *name; name++) {
        if (!strchr(" _-#()[]/.", *name))
            *end++ = (char)tolower((unsigned char)*name);
        else if (end > words && end[-1] != ' ')
            *end++ = ' ';
    }
    if (end > words && end[-1] == ' ')
        end[-1] = '\0';
    return words;
}

/* The first of the names that the record has. */
static size_t find_any(const struct csv_record *record, const char *const *names, int *which)
{
    size_t place = NO_FIELD;
    for (size_t i = 0; i < record->field_count; i++) {
        AUTO_FREE char *words = plain_words(record->fields[i]);
        if (ends_with_any_case(words, " id") || ends_with_any_case(words, " name") ||
            ends_with_any_case(words, " number"))
            *strrchr(words, ' ') = '\0';
        const int index = word_index(words, names);
        if (index >= 0 && (place == NO_FIELD || index < *which)) {
            place = i;
            *which = index;
        }
    }
    return place;
}

static bool has_any(const struct csv_record *record, const char *const *names)
{
    int which = 0;
    return find_any(record, names, &which) != NO_FIELD;
}

/* pa-report's own tables hold results, and lack the passes and parameters that led to them. */
static bool is_own_output(const struct csv_record *record)
{
    return same_text(csv_field(record, 0), "run") &&
           has_any(record, WORDS("basis", "by", "routine", "advice"));
}

bool table_is_key(const struct table_heading *heading, size_t place)
{
    for (size_t key = 0; key < TABLE_KEY_COUNT; key++)
        if (heading->places[key] == place)
            return true;
    return false;
}

static void find_keys(const struct csv_record *record, struct table_heading *heading)
{
    static const enum thread_kind kinds[] = {THREAD_OF_PROGRAM, THREAD_OF_PROGRAM, THREAD_CPU,
                                             THREAD_CPU,        THREAD_CORE,       THREAD_SOCKET};
    const char *const *names[] = {[KEY_RUN] = WORDS("run"),
                                  [KEY_PASS] = WORDS("pass"),
                                  [KEY_REGION] = WORDS("region"),
                                  [KEY_PROCESS] = WORDS("process", "rank", "mpi rank"),
                                  [KEY_THREAD] =
                                      WORDS("thread", "tid", "cpu", "hwthread", "core", "socket"),
                                  [KEY_INTERVAL] = WORDS("interval"),
                                  [KEY_EVENT] = WORDS("event", "counter", "metric"),
                                  [KEY_COUNT] = WORDS("count", "value", "counts"),
                                  [KEY_UNIT] = WORDS("unit")};
    for (size_t key = 0; key < TABLE_KEY_COUNT; key++) {
        int which = 0;
        heading->places[key] = find_any(record, names[key], &which);
        if (key == KEY_THREAD)
            heading->kind = kinds[which];
    }
    int which = 0;
    if (heading->places[KEY_EVENT] == NO_FIELD && heading->places[KEY_COUNT] != NO_FIELD)
        heading->places[KEY_EVENT] = find_any(record, WORDS("name", "key"), &which);
}

bool table_heading_read(const struct csv_record *record, struct table_heading *heading)
{
    find_keys(record, heading);
    size_t *places = heading->places;
    size_t numbers = 0;
    size_t others = 0;
    for (size_t i = 0; i < record->field_count; i++) {
        uint64_t count;
        const bool is_number = parse_count(record->fields[i], &count) == COUNT_OK;
        if (is_number && count > HIGHEST_THREAD_IN_HEADING)
            return false;
        numbers += is_number;
        others += *record->fields[i] && !table_is_key(heading, i);
    }
    if (is_own_output(record))
        return false;
    if (places[KEY_EVENT] != NO_FIELD) {
        heading->shape = places[KEY_COUNT] != NO_FIELD ? TABLE_ROW_A_COUNT : TABLE_ROW_AN_EVENT;
        return heading->shape == TABLE_ROW_A_COUNT || (others && places[KEY_THREAD] == NO_FIELD);
    }
    heading->shape = TABLE_ROW_A_THREAD;
    places[KEY_COUNT] = places[KEY_UNIT] = NO_FIELD;
    return others && !numbers && record->field_count > 1 &&
           (places[KEY_THREAD] != NO_FIELD || places[KEY_PROCESS] != NO_FIELD ||
            places[KEY_REGION] != NO_FIELD ||
            has_any(record,
                    WORDS("cycles", "cpu cycles", "instructions", "papi tot cyc", "papi tot ins")));
}

static double nanoseconds_in(const char *unit)
{
    static const double sizes[] = {1e9, 1e9, 1e9, 1e9, 1e6, 1e6, 1e3, 1e3, 1e3, 1, 1};
    const int index = word_index(unit, WORDS("s", "sec", "secs", "seconds", "ms", "msec", "us",
                                             "usec", "\u00b5s", "ns", "nsec"));
    return index < 0 ? 0 : sizes[index];
}

/* The model's name for a time, whose unit is then in *usual; else NULL. */
static const char *time_event(const char *words, double *usual)
{
    *usual = same_text(words, "task clock") ? 1e6 : same_text(words, "duration time") ? 1 : 1e9;
    if (word_index(words, WORDS("time", "elapsed", "elapsed time", "time elapsed", "seconds",
                                "runtime", "wall", "wall time", "walltime", "real time", "duration",
                                "duration time")) >= 0)
        return ELAPSED_EVENT;
    if (word_index(words, WORDS("cpu time", "cpu", "task clock")) >= 0)
        return CPU_TIME_EVENT;
    return word_index(words, WORDS("kernel time", "kernel", "sys time")) >= 0 ? KERNEL_TIME_EVENT
                                                                              : NULL;
}

bool table_quantity_of(struct arena *arena, const char *name, const char *unit,
                       struct table_quantity *quantity)
{
    char *words = arena_adopt(arena, plain_words(name));
    char *last = strrchr(words, ' ');
    const double stated = last ? nanoseconds_in(last + 1) : 0;
    if (last && stated > 0)
        *last = '\0';
    double usual;
    const char *time = word_index(words, WORDS("cpu", "kernel")) >= 0 && stated <= 0
                           ? NULL
                           : time_event(words, &usual);
    if (time) {
        *quantity = (struct table_quantity){time, NULL,
                                            stated > 0 ? stated
                                            : *unit    ? nanoseconds_in(unit)
                                                       : usual};
        return quantity->nanoseconds > 0;
    }
    const struct perf_event event = perf_event_parse(arena, name);
    const char *system =
        same_text(words, "calls") ? RUN_CALLS_EVENT : system_event_name(event.name);
    if (system && same_text(system, CPU_TIME_EVENT))
        return table_quantity_of(arena, "task-clock", unit, quantity);
    *quantity =
        event.privilege == PERF_KERNEL_ONLY
            ? (struct table_quantity){.event = arena_format(arena, "%s", name)}
            : (struct table_quantity){.event = system ? system : event.name, .pmu = event.pmu};
    return true;
}
