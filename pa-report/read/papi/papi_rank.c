#include "pa-report/read/papi/papi_rank.h"

#ifdef HAVE_JANSSON

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/count_grid.h"
#include "pa-report/read/fields.h"
#include "pa-report/read/imported_passes.h"

/* Outside MPI, PAPI draws a rank at random from a million. */
enum { LEAST_RANDOM_RANK = 10000 };

struct durations {
    double calls;
    double mean;
    double squares; /* of the differences from the mean */
    double shortest;
    double longest;
};

struct cell {
    size_t column;
    size_t row;
};

struct papi {
    struct count_grid grid;
    json_t *definitions;
    double mhz;
    bool is_nested;
    bool is_timed_by_ticks;
    struct durations *durations; /* for each row */
    size_t duration_count;
    struct cell *spoilt; /* by a negative reading */
    size_t spoilt_count;
    size_t given_count;
    struct error *error;
};

/* One call of a region in version 7; all its calls in version 6. */
struct entry {
    const char *name;
    json_t *values;
    json_t *parent; /* the call that it is inside, or NULL */
    bool is_inside_itself;
};

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool refuse(const struct papi *papi, const char *problem)
{
    const struct recording *recording = papi->grid.recording;
    return FAIL(papi->error, "%s:%" PRIu32 ": %s; restore the file that PAPI wrote",
                recording->path, recording->line, problem);
}

/* After PAPI_hl_read(), an object holds the region's value beside the readings. */
static bool read_number(const json_t *value, long double *number)
{
    if (json_is_object(value))
        value = json_object_get(value, json_object_get(value, "total") ? "total" : "region_value");
    const char *text = json_string_value(value);
    uint64_t count = 0;
    if (text && parse_count(text + (*text == '-'), &count) != COUNT_OK)
        return false;
    *number = text ? (long double)count * (*text == '-' ? -1 : 1)
                   : (long double)json_integer_value(value);
    return text || json_is_integer(value);
}

static bool is_core_event(const struct papi *papi, const char *key)
{
    const char *component = text_of(json_object_get(papi->definitions, key), "component");
    return *component ? same_text_any_case(component, "perf_event")
                      : !strstr(key, ":::") && !strstr(key, "_unc");
}

static bool is_level(const struct papi *papi, const char *key)
{
    const json_t *definition = json_object_get(papi->definitions, key);
    const char *type =
        json_is_string(definition) ? json_string_value(definition) : text_of(definition, "type");
    return *type && !same_text_any_case(type, "delta");
}

/* A native event may carry its PMU, as in perf::TASK-CLOCK. */
static const char *event_name(const struct papi *papi, const char *key)
{
    const char *colons = strstr(key, "::");
    const char *name = colons && is_core_event(papi, key) ? colons + 2 : key;
    if (same_text(name, "PERF_COUNT_SW_TASK_CLOCK"))
        return CPU_TIME_EVENT;
    return system_event_name(name) ? system_event_name(name) : name;
}

static bool add_count(struct papi *papi, const char *event, size_t row, long double count)
{
    struct count_column *column = grid_column(&papi->grid, event, NULL);
    if (!grid_check_size(&papi->grid, ++papi->given_count, papi->grid.recording->line, papi->error))
        return false;
    if (count < 0)
        *APPEND(papi->spoilt, papi->spoilt_count) =
            (struct cell){(size_t)(column - papi->grid.recording->columns), row};
    return count < 0 || column_add(column, row, count) ||
           refuse(papi, "a sum of counts does not fit in 64 bits");
}

static size_t row_of(struct papi *papi, const char *region, uint32_t thread)
{
    const size_t row = grid_row(&papi->grid, region, thread, 0, papi->grid.recording->line);
    if (row == papi->duration_count)
        *APPEND(papi->durations, papi->duration_count) = (struct durations){.shortest = INFINITY};
    return row;
}

/* A call starts before those inside it, so its count is there to be taken from. */
static bool add_exclusive(struct papi *papi, const struct entry *entry, const char *event,
                          uint32_t thread, long double count)
{
    char *name = format_text(RUN_EXCLUSIVE_PREFIX "%s", event);
    const bool sound = add_count(papi, name, row_of(papi, entry->name, thread), count);
    if (entry->parent && count > 0) {
        const size_t row = row_of(papi, text_of(entry->parent, "name"), thread);
        uint64_t *outer = &grid_column(&papi->grid, name, NULL)->counts[row];
        *outer -= (uint64_t)fminl(count, (long double)*outer);
    }
    free(name);
    return sound;
}

static bool add_value(struct papi *papi, const struct entry *entry, const char *event,
                      uint32_t thread, long double count)
{
    return (entry->is_inside_itself ||
            add_count(papi, event, row_of(papi, entry->name, thread), count)) &&
           (!papi->is_nested || add_exclusive(papi, entry, event, thread, count));
}

static bool add_event(struct papi *papi, const struct entry *entry, const char *key,
                      uint32_t thread)
{
    struct run *run = papi->grid.run;
    long double count;
    if (is_level(papi, key)) {
        run_note(run, NOTE_WARNING, "%s is left out: it is a reading of one instant, not a count",
                 key);
        return true;
    }
    const json_t *value = json_object_get(entry->values, key);
    if (json_is_string(value) && isalpha((unsigned char)*json_string_value(value)) &&
        papi->definitions && !json_object_get(papi->definitions, key)) {
        note_column_left_out(run, papi->grid.recording->path, key, "text");
        return true;
    }
    if (!read_number(value, &count))
        return refuse(papi,
                      arena_format(&run->arena, "in region '%.80s', %.80s is not a whole number",
                                   entry->name, key));
    if (is_core_event(papi, key))
        return add_value(papi, entry, event_name(papi, key), thread, count);
    /* Every thread reads the same socket or device. */
    grid_column(&papi->grid, key, NULL)->is_socket_wide = true;
    return thread > 0 || entry->is_inside_itself ||
           add_count(papi, key, row_of(papi, entry->name, thread), count);
}

static void add_duration(struct durations *durations, double nanoseconds)
{
    const double change = nanoseconds - durations->mean;
    durations->mean += change / ++durations->calls;
    durations->squares += change * (nanoseconds - durations->mean);
    durations->shortest = fmin(durations->shortest, nanoseconds);
    durations->longest = fmax(durations->longest, nanoseconds);
}

/* The key "cycles" is the wall clock in ticks, not the thread's cycles. */
static bool add_times(struct papi *papi, const struct entry *entry, uint32_t thread)
{
    long double elapsed;
    long double calls = 1;
    const bool is_sum = read_number(json_object_get(entry->values, "region_count"), &calls);
    if (!read_number(json_object_get(entry->values, "real_time_nsec"), &elapsed)) {
        if (json_object_get(entry->values, "real_time_nsec") || papi->mhz <= 0 ||
            !read_number(json_object_get(entry->values, "cycles"), &elapsed))
            return refuse(papi, arena_format(&papi->grid.run->arena, "region '%.80s' has no time",
                                             entry->name));
        elapsed *= 1000 / papi->mhz;
        papi->is_timed_by_ticks = true;
        grid_column(&papi->grid, ELAPSED_EVENT, NULL)->basis = BASIS_ESTIMATED;
    }
    const size_t row = row_of(papi, entry->name, thread);
    if (!is_sum && !entry->is_inside_itself)
        add_duration(&papi->durations[row], (double)elapsed);
    return add_value(papi, entry, ELAPSED_EVENT, thread, elapsed) &&
           (entry->is_inside_itself || add_count(papi, RUN_CALLS_EVENT, row, is_sum ? calls : 1));
}

static bool add_entry(struct papi *papi, const struct entry *entry, uint32_t thread)
{
    if (!*entry->name || !json_is_object(entry->values))
        return refuse(papi, "a region has no name or no values");
    bool sound = add_times(papi, entry, thread);
    for (void *item = json_object_iter(entry->values); sound && item;
         item = json_object_iter_next(entry->values, item)) {
        const char *key = json_object_iter_key(item);
        if (word_index(key, WORDS("name", "parent_region_id", "region_count", "real_time_nsec")) <
                0 &&
            !same_text(key, "cycles"))
            sound = add_event(papi, entry, key, thread);
    }
    return sound;
}

static json_t *parent_of(const json_t *regions, const json_t *call)
{
    return json_object_get(regions, text_of(call, "parent_region_id"));
}

static bool add_calls(struct papi *papi, json_t *regions, uint32_t thread)
{
    enum { DEEPEST = 1000 }; /* also ends a circle of parents */
    bool sound = true;
    for (void *item = json_object_iter(regions); sound && item;
         item = json_object_iter_next(regions, item)) {
        json_t *call = json_object_iter_value(item);
        struct entry entry = {text_of(call, "name"), call, parent_of(regions, call), false};
        const json_t *outer = entry.parent;
        for (size_t depth = 0; outer && depth < DEEPEST; depth++, outer = parent_of(regions, outer))
            entry.is_inside_itself |= same_text(text_of(outer, "name"), entry.name);
        sound = add_entry(papi, &entry, thread);
    }
    return sound;
}

static bool add_thread(struct papi *papi, const json_t *object, uint32_t number)
{
    json_t *regions = json_object_get(object, "regions");
    const uint32_t thread =
        grid_thread(&papi->grid, papi->grid.recording->part, THREAD_OF_PROGRAM, number, "");
    bool sound = json_is_object(regions) || json_is_array(regions) ||
                 refuse(papi, "a thread has no 'regions'");
    for (size_t i = 0; sound && i < json_array_size(regions); i++) {
        void *only = json_object_iter(json_array_get(regions, i));
        const struct entry entry = {.name = only ? json_object_iter_key(only) : "",
                                    .values = json_object_iter_value(only)};
        sound = add_entry(papi, &entry, thread);
    }
    return sound && add_calls(papi, regions, thread);
}

static bool has_nesting(json_t *threads)
{
    for (void *thread = json_object_iter(threads); thread;
         thread = json_object_iter_next(threads, thread)) {
        json_t *regions = json_object_get(json_object_iter_value(thread), "regions");
        for (void *call = json_object_iter(regions); call;
             call = json_object_iter_next(regions, call))
            if (parent_of(regions, json_object_iter_value(call)))
                return true;
    }
    return false;
}

static bool add_threads(struct papi *papi, json_t *threads)
{
    bool sound = true;
    papi->is_nested = has_nesting(threads);
    for (uint32_t i = 0; sound && i < json_array_size(threads); i++)
        sound = add_thread(papi, json_array_get(threads, i), i);
    for (void *item = json_object_iter(threads); sound && item;
         item = json_object_iter_next(threads, item)) {
        uint64_t number;
        sound = parse_unsigned(json_object_iter_key(item), &number) && number <= INT32_MAX
                    ? add_thread(papi, json_object_iter_value(item), (uint32_t)number)
                    : refuse(papi, "a thread's key is not its number");
    }
    return sound &&
           (papi->grid.recording->row_count || refuse(papi, "it holds no region of any thread"));
}

static const struct count_column *find_column(const struct papi *papi, const char *event)
{
    const struct recording *recording = papi->grid.recording;
    for (size_t i = 0; i < recording->column_count; i++)
        if (same_text(recording->columns[i].event, event))
            return &recording->columns[i];
    return NULL;
}

/* The greatest ratio of a long region's count to its time. A short one has the markers' in it. */
static double greatest_per_ns(const struct papi *papi, const struct count_column *column)
{
    const struct count_column *elapsed = find_column(papi, ELAPSED_EVENT);
    const size_t row_count = papi->grid.recording->row_count;
    uint64_t longest = 0;
    double greatest = 0;
    for (size_t row = 0; row < row_count; row++)
        longest = elapsed->counts[row] > longest ? elapsed->counts[row] : longest;
    for (size_t row = 0; row < row_count; row++)
        if (elapsed->counts[row] > longest / 10)
            greatest = fmax(greatest, (double)column->counts[row] / (double)elapsed->counts[row]);
    return greatest;
}

/* Outside x86, version 6's ticks are those of a slower timer, whose rate the file does not give. No
 * thread runs for longer than its region lasts, so the busiest one shows that rate. */
static void correct_tick_rate(struct papi *papi)
{
    static const double most_by_markers = 2;
    static const double most_by_turbo = 4;
    const struct count_column *cpu_time = find_column(papi, CPU_TIME_EVENT);
    const struct count_column *cycles = find_column(papi, "PAPI_TOT_CYC");
    const double factor = cpu_time ? greatest_per_ns(papi, cpu_time)
                          : cycles ? greatest_per_ns(papi, cycles) * 1000 / papi->mhz
                                   : 0;
    if (factor <= (cpu_time ? most_by_markers : most_by_turbo))
        return;
    struct count_column *elapsed = grid_column(&papi->grid, ELAPSED_EVENT, NULL);
    for (size_t row = 0; row < papi->grid.recording->row_count; row++)
        elapsed->counts[row] = (uint64_t)fmin(round((double)elapsed->counts[row] * factor), 0x1p63);
    run_note(papi->grid.run, NOTE_WARNING,
             "PAPI 6's timer is slower than the CPU's clock here, so times assume that the busiest "
             "region ran throughout, and may be too short; PAPI 7 records them");
}

static void finish_rows(struct papi *papi)
{
    struct count_grid *grid = &papi->grid;
    if (papi->is_timed_by_ticks)
        correct_tick_rate(papi);
    for (size_t row = 0; row < papi->duration_count; row++) {
        const struct durations *calls = &papi->durations[row];
        if (calls->calls <= 0)
            continue;
        column_add(grid_column(grid, "duration_min_ns", NULL), row, calls->shortest);
        column_add(grid_column(grid, "duration_max_ns", NULL), row, calls->longest);
        column_add(grid_column(grid, "duration_stddev_ns", NULL), row,
                   sqrt(calls->squares / calls->calls));
    }
    for (size_t i = 0; i < papi->spoilt_count; i++) {
        struct count_column *column = &grid->recording->columns[papi->spoilt[i].column];
        column->counted[papi->spoilt[i].row] = false;
        if (!starts_with(column->event, RUN_EXCLUSIVE_PREFIX))
            run_note(grid->run, NOTE_WARNING,
                     "%s is negative in some regions, as when a counter wraps or is multiplexed "
                     "over a short call; there it is taken as not counted",
                     column->event);
    }
}

static uint32_t rank_of(const char *path, const struct run *run)
{
    const uint32_t rank = rank_in_file_name(path);
    const int folder_length = (int)(base_name(path) - path);
    if (rank == NO_INDEX || rank < LEAST_RANDOM_RANK)
        return rank == NO_INDEX ? 0 : rank;
    char *first = format_text("%.*srank_000000.json", folder_length, path);
    const bool is_real = access(first, F_OK) == 0;
    free(first);
    uint32_t earlier = 0;
    for (size_t i = 0; !is_real && i < run->recording_count; i++) {
        const char *other = run->recordings[i]->path;
        earlier += base_name(other) - other == folder_length &&
                   !strncmp(other, path, (size_t)folder_length);
    }
    return is_real ? rank : earlier;
}

static void describe(const json_t *root, struct run *run, struct recording *recording)
{
    const char *cpu = run_text(run, text_of(root, "cpu_info"));
    const char *version = run_text(run, text_of(root, "papi_version"));
    recording_add_trait(recording, "source", "PAPI", recording->line);
    if (*cpu) {
        recording_add_trait(recording, "CPU", cpu, recording->line);
        run_info_set(&recording->facts, "Processor", "%s", cpu);
        run->machine = arena_format(&run->arena, "model name: %s\n", cpu);
    }
    run_info_set(&recording->facts, "Collected by", "PAPI%s%s", *version ? " " : "", version);
    recording->source = (struct count_source){.tool = TOOL_PAPI, .is_general_tool = true};
}

bool papi_read_rank(json_t *root, const char *path, size_t line, struct run *run,
                    struct error *error)
{
    const uint32_t rank = rank_of(path, run);
    struct papi papi = {.grid = {.run = run, .recording = run_add_recording(run, path)},
                        .definitions = json_object_get(root, "event_definitions"),
                        .error = error};
    long double mhz;
    if (read_number(json_object_get(root, "cpu in mhz"), &mhz))
        papi.mhz = (double)mhz;
    papi.grid.recording->part = rank;
    papi.grid.recording->line = (uint32_t)line;
    describe(root, run, papi.grid.recording);
    const bool sound = add_threads(&papi, json_object_get(root, "threads"));
    if (sound)
        finish_rows(&papi);
    grid_free(&papi.grid);
    free(papi.durations);
    free(papi.spoilt);
    return sound && imported_pass_place(run, error);
}

#endif
