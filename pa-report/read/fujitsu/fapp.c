/* The CSV of Fujitsu's `fapp -A -Icpupa -tcsv`, version 2: docs/inputs.md. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "core/util/number.h"
#include "core/util/number_set.h"
#include "core/util/text.h"
#include "pa-report/read/count_limits.h"
#include "pa-report/read/fields.h"
#include "pa-report/read/fujitsu/fapp_clocks.h"
#include "pa-report/read/fujitsu/fapp_promises.h"
#include "pa-report/read/reader.h"

enum kind { INFO, FREQUENCY, CORE, TIME_STAT, COUNTS, KIND_COUNT };
static const char *const KIND_NAMES[] = {"FAPP-info",      "FAPP-cpu-freq", "FAPP-core",
                                         "FAPP-time-stat", "FAPP-cpupa",    NULL};

/* Each kind's columns. The kinds about a process share their first places. */
enum { NAME, VALUE };
enum { SPAWN, PROCESS, LAST_PROCESS, MHZ };
enum { CORE_THREAD = 2, CORE_NODE, CORE_GROUP };
enum { REGION = 2, NUMBER, LEVEL, THREAD, CALLS, TICKS, CYCLES, MAX_PLACES };
static const char *const HEADINGS[KIND_COUNT][MAX_PLACES + 1] = {
    [INFO] = {"Name", "Value"},
    [FREQUENCY] = {"Spawn", "Process-start", "Process-end", "Frequency"},
    [CORE] = {"Spawn", "Process", "Thread", "Node", "CMG"},
    [TIME_STAT] = {"Spawn", "Process", "Name", "Number"},
    [COUNTS] = {"Spawn", "Process", "Region_name", "Region_number", "Level", "Thread", "Call",
                "CNTVCT", "PMCCNTR"},
};

/* Processes made by MPI_Comm_spawn count from 0 again, so each spawn gets a range of its own. */
enum { RANKS_PER_SPAWN = 1000000, MAX_SPAWN = 2000 };

struct fapp {
    struct run *run;
    struct recording *recording;
    struct error *error;
    size_t places[KIND_COUNT][MAX_PLACES];
    size_t field_counts[KIND_COUNT];  /* 0 until the kind's heading is seen */
    size_t needed_counts[KIND_COUNT]; /* up to the last field that is read */
    size_t *column_places;
    struct fapp_clocks clocks;
    struct text last_region[2]; /* the name and number that were last read */
    uint32_t last_region_index;
    const char *last_node;
    struct number_set thread_keys;
    struct promises promises;
};

static bool recognise(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, "Ll")); at++)
        if (strncasecmp(at, "LABEL-FAPP-", strlen("LABEL-FAPP-")) == 0)
            return true;
    return false;
}

static bool read_process(const struct fapp *fapp, const struct csv_record *record, enum kind kind,
                         size_t column, uint32_t *process)
{
    uint32_t spawn;
    if (!field_read_index(record, fapp->places[kind][SPAWN], "Spawn", true, &spawn, fapp->error) ||
        !field_read_index(record, fapp->places[kind][column], "Process", true, process,
                          fapp->error))
        return false;
    if (spawn > MAX_SPAWN || *process >= RANKS_PER_SPAWN)
        return CSV_FAIL(record, fapp->error, "the limits are %d spawns and %d processes in each",
                        MAX_SPAWN, RANKS_PER_SPAWN);
    if (spawn)
        run_note(fapp->run, NOTE_REMARK, "process P of spawn S is numbered S x %d + P",
                 RANKS_PER_SPAWN);
    *process += spawn * RANKS_PER_SPAWN;
    return true;
}

static bool read_info(struct fapp *fapp, const struct csv_record *record)
{
    struct recording *recording = fapp->recording;
    const char *name = csv_field(record, fapp->places[INFO][NAME]);
    const char *value = run_text(fapp->run, csv_field(record, fapp->places[INFO][VALUE]));
    uint64_t number;
    bool counted;
    if (field_is_blank(value))
        return true;
    if (same_text_any_case(name, "Timer clock frequency"))
        return field_read_count(fapp->run, record, fapp->places[INFO][VALUE], name,
                                &fapp->clocks.timer_hz, &counted, fapp->error);
    if (same_text_any_case(name, "Vector length")) {
        if (field_parse_count(record, value, &number) != COUNT_OK || !number || number % 128)
            return CSV_FAIL(record, fapp->error,
                            "the vector length '%s' is not a multiple of 128 bits", value);
        run_info_set(&recording->parameters, "vector_bits", "%" PRIu64, number);
        recording_add_trait(recording, "vector length",
                            run_info_get(&recording->parameters, "vector_bits"), record->line);
    } else if (same_text_any_case(name, "CSV version")) {
        if (field_parse_count(record, value, &number) != COUNT_OK || number != 2)
            run_note(fapp->run, NOTE_WARNING,
                     "fapp's CSV version is %s, and only version 2 has been checked", value);
    } else if (same_text_any_case(name, "Measured time")) {
        recording->started = value;
    } else if (same_text_any_case(name, "Type of program")) {
        run_info_set(&recording->facts, "Program type", "%s", value);
        recording_add_trait(recording, "type of program", value, record->line);
    } else if (same_text_any_case(name, "Profiler version")) {
        run_info_set(&recording->facts, "Collected by", "fapp %s", value);
    }
    return true;
}

static bool read_frequency(struct fapp *fapp, const struct csv_record *record)
{
    struct clock_range range = {0};
    bool stated;
    if (!read_process(fapp, record, FREQUENCY, PROCESS, &range.first) ||
        !read_process(fapp, record, FREQUENCY, LAST_PROCESS, &range.last) ||
        !field_read_count(fapp->run, record, fapp->places[FREQUENCY][MHZ], "Frequency", &range.mhz,
                          &stated, fapp->error))
        return false;
    if (!stated || !range.mhz)
        return true;
    *APPEND(fapp->clocks.ranges, fapp->clocks.range_count) = range;
    if (range.first == 0)
        recording_add_trait(fapp->recording, "clock speed",
                            arena_format(&fapp->run->arena, "%" PRIu64 " MHz", range.mhz),
                            record->line);
    return true;
}

static uint32_t find_thread(struct fapp *fapp, uint32_t process, uint32_t number)
{
    const uint32_t index = number_set_add(&fapp->thread_keys, number_pair(process, number));
    if (index == fapp->recording->thread_count)
        recording_add_thread(fapp->recording, process, THREAD_OF_PROGRAM, number, "");
    return index;
}

static bool read_core(struct fapp *fapp, const struct csv_record *record)
{
    const size_t *places = fapp->places[CORE];
    uint32_t process;
    uint32_t number;
    uint32_t group;
    if (!read_process(fapp, record, CORE, PROCESS, &process) ||
        !field_read_index(record, places[CORE_THREAD], "Thread", true, &number, fapp->error) ||
        !field_read_index(record, places[CORE_GROUP], "CMG", false, &group, fapp->error))
        return false;
    const uint32_t thread = find_thread(fapp, process, number);
    const char *node = csv_field(record, places[CORE_NODE]);
    fapp->recording->threads[thread].group = group;
    if (!fapp->last_node || !same_text(node, fapp->last_node))
        fapp->last_node = field_is_blank(node) ? "" : run_text(fapp->run, node);
    fapp->recording->threads[thread].node = fapp->last_node;
    promises_find(&fapp->promises, process, NO_INDEX)->line = record->line;
    return true;
}

/* The caller frees it. */
static char *region_name(const struct csv_record *record, const char *name, const char *number)
{
    uint64_t value;
    if (field_parse_count(record, number, &value) != COUNT_OK)
        return field_is_blank(number) ? copy_text(name) : format_text("%s:%s", name, number);
    return value || !*name ? format_text("%s:%" PRIu64, name, value) : copy_text(name);
}

/* Its place in fapp->promises.regions. A process's threads follow one another in the same region.
 */
static uint32_t read_region(struct fapp *fapp, const struct csv_record *record, enum kind kind)
{
    const char *const fields[] = {csv_field(record, fapp->places[kind][REGION]),
                                  csv_field(record, fapp->places[kind][NUMBER])};
    struct text *last = fapp->last_region;
    if (last[0].data && same_text(fields[0], last[0].data) && same_text(fields[1], last[1].data))
        return fapp->last_region_index;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        last[i].length = 0;
        text_add_bytes(&last[i], fields[i], strlen(fields[i]));
    }
    AUTO_FREE char *name = region_name(record, fields[0], fields[1]);
    fapp->last_region_index = names_add(&fapp->promises.regions, name);
    return fapp->last_region_index;
}

static bool read_time_stat(struct fapp *fapp, const struct csv_record *record)
{
    uint32_t process;
    if (field_is_blank(csv_field(record, fapp->places[TIME_STAT][PROCESS])))
        return true;
    if (!read_process(fapp, record, TIME_STAT, PROCESS, &process))
        return false;
    struct promise *promise =
        promises_find(&fapp->promises, process, read_region(fapp, record, TIME_STAT));
    promise->line = promise->line ? promise->line : record->line;
    return true;
}

/* Checks every count of a record, and stores them if `row` is not SIZE_MAX. */
static bool read_values(struct fapp *fapp, const struct csv_record *record, size_t row,
                        struct row_sums *sums)
{
    for (size_t i = COLUMN_CALLS; i < fapp->recording->column_count; i++) {
        struct count_column *column = &fapp->recording->columns[i];
        const char *name =
            i <= COLUMN_CYCLES ? HEADINGS[COUNTS][CALLS + i - COLUMN_CALLS] : column->event;
        uint64_t count = 0;
        bool counted = parse_plain_count(csv_field(record, fapp->column_places[i]), &count);
        if (!counted && !field_read_count(fapp->run, record, fapp->column_places[i], name, &count,
                                          &counted, fapp->error))
            return false;
        *(i == COLUMN_CALLS ? &sums->calls : &sums->counts) += count;
        sums->has_blank = sums->has_blank || !counted;
        if (row != SIZE_MAX) {
            column->counts[row] = count;
            column->counted[row] = counted;
        }
    }
    return true;
}

static bool read_thread_counts(struct fapp *fapp, const struct csv_record *record, uint32_t process,
                               uint32_t region)
{
    uint32_t number;
    if (!field_read_index(record, fapp->places[COUNTS][THREAD], "Thread", true, &number,
                          fapp->error))
        return false;
    recording_add_row(fapp->recording, fapp->promises.regions.items[region],
                      find_thread(fapp, process, number), record->line);

    promises_find(&fapp->promises, process, NO_INDEX)->found = true;
    struct promise *promise = promises_find(&fapp->promises, process, region);
    promise->found = true;
    return read_values(fapp, record, fapp->recording->row_count - 1, &promise->threads);
}

static bool read_counts(struct fapp *fapp, const struct csv_record *record)
{
    const char *level = csv_field(record, fapp->places[COUNTS][LEVEL]);
    const bool is_thread = same_text_any_case(level, "Thread");
    uint32_t process;
    if (!is_thread && !same_text_any_case(level, "Process"))
        return true;
    if (!read_process(fapp, record, COUNTS, PROCESS, &process))
        return false;
    const uint32_t region = read_region(fapp, record, COUNTS);
    if (is_thread)
        return read_thread_counts(fapp, record, process, region);
    /* The plain sum of its threads, so it serves only as a check. */
    struct promise *promise = promises_find(&fapp->promises, process, region);
    promise->line = record->line;
    promise->stated = (struct row_sums){0};
    return read_values(fapp, record, SIZE_MAX, &promise->stated);
}

static bool add_columns(struct fapp *fapp, const struct csv_record *heading)
{
    static const char *const fixed[] = {"stated_mhz", RUN_CALLS_EVENT, "elapsed_ns", "CPU_CYCLES"};
    struct recording *recording = fapp->recording;
    recording->line = (uint32_t)heading->line;
    fapp->column_places = allocate(COUNT_OF(fixed) + heading->field_count, sizeof(size_t));
    for (size_t i = 0; i < COUNT_OF(fixed); i++) {
        if (i >= COLUMN_CALLS)
            fapp->column_places[i] = fapp->places[COUNTS][CALLS + i - COLUMN_CALLS];
        recording_add_column(recording, fixed[i]);
    }
    for (size_t i = 1; i < heading->field_count; i++) {
        const char *name = heading->fields[i];
        uint64_t code;
        if (field_is_blank(name) || word_index(name, HEADINGS[COUNTS]) >= 0)
            continue;
        if (!isdigit((unsigned char)*name)) {
            run_note(fapp->run, NOTE_WARNING, "%s: '%s' is left out: it is not an event's code",
                     heading->path, name);
            continue;
        }
        if (strncasecmp(name, "0x", 2) != 0 || !parse_unsigned(name, &code))
            return CSV_FAIL(heading, fapp->error,
                            "'%.60s' is not an event code such as 0x80c0; remove the column, or "
                            "restore the original file",
                            name);
        fapp->column_places[recording->column_count] = i;
        fapp->needed_counts[COUNTS] = MAX(fapp->needed_counts[COUNTS], i + 1);
        recording_add_column(recording, arena_format(&fapp->run->arena, "0x%04" PRIx64, code));
        if (!recording_within_limits(recording, heading->line, fapp->error))
            return false;
    }
    return true;
}

static bool read_heading(struct fapp *fapp, const struct csv_record *record, enum kind kind)
{
    if (kind == COUNTS && fapp->field_counts[COUNTS])
        return CSV_FAIL(record, fapp->error,
                        "a second table of counts starts here; keep each pass in its own file");
    fapp->field_counts[kind] = record->field_count;
    if (!fields_find(record, HEADINGS[kind], MAX_PLACES, fapp->places[kind], fapp->error))
        return false;
    for (size_t i = 0; HEADINGS[kind][i]; i++)
        fapp->needed_counts[kind] = MAX(fapp->needed_counts[kind], fapp->places[kind][i] + 1);
    return kind != COUNTS || add_columns(fapp, record);
}

static bool read_record(struct fapp *fapp, const struct csv_record *record)
{
    static bool (*const read_kind[])(struct fapp *, const struct csv_record *) = {
        read_info, read_frequency, read_core, read_time_stat, read_counts};
    const char *first = record->fields[0];
    const bool is_counts = same_text(first, KIND_NAMES[COUNTS]); /* as most are */
    const bool is_heading = !is_counts && strncasecmp(first, "LABEL-", strlen("LABEL-")) == 0;
    const int kind =
        is_counts ? COUNTS : word_index(is_heading ? first + strlen("LABEL-") : first, KIND_NAMES);
    for (size_t i = 1; kind < 0 && i < record->field_count; i++)
        if (same_text_any_case(record->fields[i], "LABEL-FAPP-cpupa"))
            return CSV_FAIL(record, fapp->error,
                            "the rows' kinds stand in column %zu; move that column to the front",
                            i + 1);
    if (kind < 0) /* titles, and other tables such as MPI costs */
        return true;
    if (is_heading)
        return read_heading(fapp, record, (enum kind)kind);
    if (!fapp->field_counts[kind])
        return CSV_FAIL(record, fapp->error,
                        "no LABEL-%s heading stands above this row; restore the original file",
                        KIND_NAMES[kind]);
    if (kind == COUNTS && record->may_be_cut)
        note_unended_line(fapp->run, record->path, record->line);
    /* A column that somebody added may be empty, and need not have a title in every table. */
    const bool has_all = record->field_count >= fapp->needed_counts[kind] &&
                         (kind != COUNTS || record->field_count <= fapp->field_counts[kind]);
    return (kind == INFO || has_all ||
            field_check_count(record, fapp->field_counts[kind], fapp->error)) &&
           read_kind[kind](fapp, record);
}

static bool end_pass(const struct fapp *fapp, const struct csv_record *last)
{
    if (!fapp->recording->row_count)
        return CSV_FAIL(last, fapp->error,
                        "the file ends with no thread's counts; it is cut short, or was not made "
                        "by 'fapp -A -Icpupa -tcsv' from a run with -Hevent");
    return promises_check(&fapp->promises, fapp->run, last, fapp->error) &&
           fapp_clocks_apply(&fapp->clocks, fapp->recording, fapp->error);
}

static void start_pass(struct fapp *fapp, const char *path)
{
    fapp->recording = run_add_recording(fapp->run, path);
    recording_add_trait(fapp->recording, "source", "fapp", 1);
    run_info_set(&fapp->recording->facts, "Collected by", "fapp");
}

static void forget_pass(struct fapp *fapp)
{
    free(fapp->column_places);
    free(fapp->clocks.ranges);
    promises_free(&fapp->promises);
    free(fapp->last_region[0].data);
    free(fapp->last_region[1].data);
    number_set_free(&fapp->thread_keys);
    *fapp = (struct fapp){.run = fapp->run, .error = fapp->error};
}

static bool read_passes(struct fapp *fapp, struct csv_reader *reader, const char *path)
{
    struct csv_record last = {.path = path, .line = 1};
    struct csv_record record;
    enum csv_step step;
    start_pass(fapp, path);
    while ((step = csv_reader_next(reader, &record, fapp->error)) == CSV_RECORD) {
        if (fapp->field_counts[INFO] && same_text_any_case(record.fields[0], "LABEL-FAPP-info")) {
            /* Files that were joined with cat. */
            if (!end_pass(fapp, &last))
                return false;
            forget_pass(fapp);
            start_pass(fapp, path);
        }
        if (!read_record(fapp, &record))
            return false;
        last.line = record.line;
    }
    return step == CSV_END && end_pass(fapp, &last);
}

static bool read_fapp(const char *path, const char *text, struct run *run, struct error *error)
{
    struct fapp fapp = {.run = run, .error = error};
    struct csv_reader *reader = csv_reader_open(path, text);
    const bool sound = read_passes(&fapp, reader, path);
    csv_reader_close(reader);
    forget_pass(&fapp);
    run->machine = "input: fapp";
    return sound;
}

const struct reader fapp_reader = {
    .recognise = recognise, .read = read_fapp, .reads_apart = true, .keeps_text = true};
