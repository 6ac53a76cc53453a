/* A pass's counts file. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/csv_text.h"
#include "core/util/text.h"
#include "pa-report/read/run_folder/run_folder_tables.h"
#include "pa-report/read/run_folder/stored_table.h"

enum place {
    REGION,
    PROCESS,
    THREAD,
    CREATOR,
    ORDINAL,
    ROLE,
    STATUS,
    REQUIRED_PLACES,
    NAME = REQUIRED_PLACES,
    OMP,
    CPU,
    GROUP,
    ENABLED,
    RUNNING,
    INTERVAL,
    PLACE_COUNT,
};
/* The columns that describe a row; every other column is a count. */
static const char *const HEADINGS[] = {
    "region", "process", "thread", "creator",    "ordinal",    "role",        "status", "name",
    "omp",    "cpu",     "group",  "enabled_ns", "running_ns", "interval_ns", NULL};

/* Times and other counts that need no counter, and so are never multiplexed. */
static bool is_timing(const char *name)
{
    if (starts_with(name, RUN_EXCLUSIVE_PREFIX))
        name += strlen(RUN_EXCLUSIVE_PREFIX);
    const bool is_ours = !name[strspn(name, "abcdefghijklmnopqrstuvwxyz_")];
    return word_index(name, WORDS("elapsed_ns", "cpu_ns", "kernel_ns", "allowed_cpus")) >= 0 ||
           (is_ours && (ends_with_any_case(name, "_ns") || ends_with_any_case(name, "_count") ||
                        ends_with_any_case(name, "_calls")));
}

/* Where a column's fields are in a row. The errors' may be NO_FIELD. */
struct column_place {
    size_t count, error, common_error;
    size_t words;     /* fields that are no number, as in a column of somebody's notes */
    char *first_word; /* the refusal of the first */
};

struct counts_file {
    struct stored_pass_reader *reader;
    const char *host;
    size_t places[PLACE_COUNT];
    struct column_place *column_places;

    struct error *error;
};

/* Exact counts of other work than the program usually does can only suggest what that is. */
static enum basis basis_of(const struct stored_pass_reader *reader)
{
    if (reader->recording->kind != PASS_EXACT)
        return BASIS_MEASURED;
    return same_text(run_info_get(reader->info, "parameter.exact_same_work"), "0") ? BASIS_ESTIMATED
                                                                                   : BASIS_EXACT;
}

static bool is_error(const char *name)
{
    return strstr(name, RUN_ERROR_PREFIX) &&
           (starts_with(name, RUN_ERROR_PREFIX) || starts_with(name, RUN_COMMON_ERROR_PREFIX) ||
            starts_with(name, RUN_EXCLUSIVE_PREFIX RUN_ERROR_PREFIX) ||
            starts_with(name, RUN_EXCLUSIVE_PREFIX RUN_COMMON_ERROR_PREFIX));
}

/* The count BURST_X has its error in error.BURST_X, and shares common_error.BURST. */
static struct column_place place_of(const struct counts_file *file,
                                    const struct csv_record *heading, size_t place,
                                    const char *name)
{
    struct column_place own = {.count = place, .error = NO_FIELD, .common_error = NO_FIELD};
    if (file->reader->recording->kind != PASS_SAMPLING)
        return own;
    AUTO_FREE char *error = format_text(RUN_ERROR_PREFIX "%s", name);
    AUTO_FREE char *common =
        format_text(RUN_COMMON_ERROR_PREFIX "%.*s", (int)strcspn(name, "_"), name);
    own.error = field_find(heading, error);
    own.common_error = field_find(heading, common);
    return own;
}

/* Small letters tell a time or a system count from an event, so they must be as they were written.
 */
static void note_changed_case(const struct counts_file *file, const struct csv_record *heading)
{
    const char *sampled = csv_field(heading, field_find(heading, RUN_SAMPLED_EVENT));
    if (!same_text(heading->fields[file->places[REGION]], HEADINGS[REGION]) ||
        (*sampled && !same_text(sampled, RUN_SAMPLED_EVENT)))
        run_note(file->reader->run, NOTE_WARNING,
                 "%s: the heading's letter case was changed, so some times and events may be taken "
                 "for each other; use the original file if you have it",
                 heading->path);
}

static bool read_heading(void *context, const struct csv_record *heading)
{
    struct counts_file *file = context;
    struct recording *recording = file->reader->recording;
    size_t time_place;
    if (recording->kind == PASS_COUNTING &&
        !fields_find(heading, WORDS("elapsed_ns"), 1, &time_place, file->error))
        return false;
    recording->line = (uint32_t)heading->line;
    note_changed_case(file, heading);
    const bool is_whole =
        !same_text(run_info_get(file->reader->info, "parameter.sampled_whole"), "0");
    file->column_places = allocate(heading->field_count, sizeof *file->column_places);
    for (size_t i = 0; i < heading->field_count; i++) {
        const char *name = csv_unguarded(heading->fields[i]);
        if (!*name || word_index(name, HEADINGS) >= 0) /* pandas saves an unnamed index */
            continue;
        const struct column_place place = place_of(file, heading, i, name);
        /* Estimates of a part of the run belong to none of the times. */
        if (recording->kind == PASS_SAMPLING &&
            (is_error(name) || (place.error != NO_FIELD && !is_whole)))
            continue;
        if (same_text_any_case(name, "calls"))
            name = RUN_CALLS_EVENT;
        if (recording->kind == PASS_SAMPLING && recording->pass > 1 &&
            same_text_any_case(name, "cpu_ns"))
            name = "SAMPLING_CPU_NS";

        file->column_places[recording->column_count] = place;
        struct count_column *column =
            recording_add_column(recording, run_text(file->reader->run, name));
        column->is_timing = is_timing(name);
        column->shares_coverage = !column->is_timing && recording->kind == PASS_COUNTING;
        column->basis = basis_of(file->reader);
    }
    return true;
}

static bool read_word(const struct counts_file *file, const struct csv_record *record,
                      enum place place, const char *const *words, int *index)
{
    const char *field = csv_field(record, file->places[place]);
    *index = word_index(field, words);
    if (*index < 0)
        return CSV_FAIL(record, file->error,
                        "'%.60s' is not a %s; the file looks cut short or edited, so copy it again",
                        field, HEADINGS[place]);
    return true;
}

static bool read_thread(struct counts_file *file, const struct csv_record *record, uint32_t *index)
{
    struct recording *recording = file->reader->recording;
    *index = NO_INDEX;
    if (recording->kind == PASS_EXACT &&
        same_text_any_case(csv_field(record, file->places[THREAD]), "all"))
        return true;
    struct recorded_thread thread = {.node = file->host};
    const struct {
        uint32_t *value;
        enum place place;
        bool required;
    } numbers[] = {{&thread.process, PROCESS, true},  {&thread.order, THREAD, true},
                   {&thread.creator, CREATOR, false}, {&thread.ordinal, ORDINAL, false},
                   {&thread.omp, OMP, false},         {&thread.group, GROUP, false}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (!field_read_index(record, file->places[numbers[i].place], HEADINGS[numbers[i].place],
                              numbers[i].required, numbers[i].value, file->error))
            return false;
    int role;
    if (!read_word(file, record, ROLE, thread_role_names, &role))
        return false;
    thread.role = (enum thread_role)role;

    *index = number_set_add(&file->reader->thread_keys, number_pair(thread.process, thread.order));
    if (*index == recording->thread_count) {
        thread.name =
            run_text(file->reader->run, csv_unguarded(csv_field(record, file->places[NAME])));
        *APPEND(recording->threads, recording->thread_count) = thread;
    }
    return true;
}

static bool read_coverage(const struct counts_file *file, const struct csv_record *record,
                          float *coverage)
{
    uint64_t enabled = 0;
    uint64_t running = 0;
    bool has_enabled;
    bool has_running;
    if (!field_read_count(file->reader->run, record, file->places[ENABLED], HEADINGS[ENABLED],
                          &enabled, &has_enabled, file->error) ||
        !field_read_count(file->reader->run, record, file->places[RUNNING], HEADINGS[RUNNING],
                          &running, &has_running, file->error))
        return false;
    if (has_enabled && has_running && running < enabled &&
        file->reader->recording->kind == PASS_COUNTING)
        *coverage = (float)((double)running / (double)enabled);
    return true;
}

static bool read_error(const struct counts_file *file, const struct csv_record *record,
                       size_t place, float *error)
{
    double amount = 0;
    if (!field_is_blank(csv_field(record, place)) &&
        !field_read_amount(record, place, "error", &amount, file->error))
        return false;
    *error = (float)fmin(amount, FLT_MAX);
    return true;
}

/* An estimate that does not state its error is of no use. */
static bool read_errors(const struct counts_file *file, const struct csv_record *record,
                        struct count_column *column, struct column_place place)
{
    size_t last = file->reader->recording->row_count - 1;
    column->counted[last] &= !field_is_blank(csv_field(record, place.error));
    struct count_error *error = APPEND(column->errors, last);
    return read_error(file, record, place.error, &error->whole) &&
           read_error(file, record, place.common_error, &error->common);
}

/* Whether the field that was just refused is a word, which only the whole column can excuse. */
static bool put_off_word(const struct counts_file *file, const struct csv_record *record,
                         size_t index)
{
    struct recording *recording = file->reader->recording;
    struct column_place *place = &file->column_places[index];
    if (recording->columns[index].is_timing || !field_is_note(csv_field(record, place->count)))
        return false;
    recording->columns[index].counted[recording->row_count - 1] = false;
    if (!place->words++)
        place->first_word = arena_format(&file->reader->run->arena, "%s", file->error->text);
    return true;
}

static bool drop_text_columns(const struct counts_file *file)
{
    struct recording *recording = file->reader->recording;
    for (size_t i = recording->column_count; i-- > 0;) {
        struct count_column *column = &recording->columns[i];
        const struct column_place *place = &file->column_places[i];
        if (!place->words)
            continue;
        size_t numbers = 0;
        for (size_t row = 0; row < recording->row_count; row++)
            numbers += column->counted[row];
        if (numbers >= place->words)
            return FAIL(file->error, "%s", place->first_word);
        note_column_left_out(file->reader->run, recording->path, column->event, "text");
        free(column->counts);
        free(column->counted);
        free(column->errors);
        memmove(column, column + 1, (--recording->column_count - i) * sizeof *column);
    }
    return true;
}

static bool read_row(void *context, const struct csv_record *record)
{
    struct counts_file *file = context;
    struct recording *recording = file->reader->recording;
    uint32_t thread;
    int status;
    if (!read_word(file, record, STATUS, pass_status_names, &status) ||
        !read_thread(file, record, &thread))
        return false;
    struct recorded_row *row = recording_add_row(
        recording, csv_unguarded(csv_field(record, file->places[REGION])), thread, record->line);
    const size_t last = recording->row_count - 1;
    for (size_t i = 0; i < recording->column_count; i++) {
        struct count_column *column = &recording->columns[i];
        const struct column_place place = file->column_places[i];
        if (!(field_read_count(file->reader->run, record, place.count, column->event,
                               &column->counts[last], &column->counted[last], file->error) ||
              put_off_word(file, record, i)) ||
            (place.error != NO_FIELD && !read_errors(file, record, column, place)))
            return false;
    }
    bool has_interval;
    return field_read_count(file->reader->run, record, file->places[INTERVAL], HEADINGS[INTERVAL],
                            &row->interval_ns, &has_interval, file->error) &&
           read_coverage(file, record, &row->coverage);
}

static struct count_column *find_column(const struct recording *recording, const char *name)
{
    for (size_t i = 0; i < recording->column_count; i++)
        if (same_text_any_case(recording->columns[i].event, name))
            return &recording->columns[i];
    return NULL;
}

/* Gives each of a thread's rows the start and the end of its life, which only `all` states. */
static void spread_lives(struct recording *recording)
{
    if (!find_column(recording, "start_ns") || !find_column(recording, "elapsed_ns"))
        return;
    struct count_column *end = recording_add_column(recording, "end_ns");
    const struct count_column *start = find_column(recording, "start_ns");
    const struct count_column *elapsed = find_column(recording, "elapsed_ns");
    const uint32_t whole = names_find(&recording->regions, WHOLE_PROGRAM);
    size_t *life_rows = allocate(recording->thread_count, sizeof *life_rows); /* from 1 */
    end->is_timing = true;
    end->counts = allocate(recording->row_count, sizeof *end->counts);
    end->counted = allocate(recording->row_count, sizeof *end->counted);
    for (size_t row = 0; row < recording->row_count; row++)
        if (recording->rows[row].region == whole && !recording->rows[row].interval_ns &&
            recording->rows[row].thread != NO_INDEX)
            life_rows[recording->rows[row].thread] = row + 1;
    for (size_t row = 0; row < recording->row_count; row++) {
        const size_t life =
            recording->rows[row].thread == NO_INDEX ? 0 : life_rows[recording->rows[row].thread];
        if (!life)
            continue;
        start->counts[row] = start->counts[life - 1];
        start->counted[row] = start->counted[life - 1];
        end->counts[row] = start->counts[row] + elapsed->counts[life - 1];
        end->counted[row] = start->counted[row] && elapsed->counted[life - 1];
    }
    free(life_rows);
}

bool run_folder_read_counts(struct stored_pass_reader *reader, uint64_t rows)
{
    struct counts_file file = {.reader = reader,

                               .host = run_text(reader->run, run_info_get(reader->info, "host")),
                               .error = reader->error};
    AUTO_FREE char *path = run_sibling_path(reader->info_path, RUN_COUNTS_SUFFIX);
    const struct stored_table table = {path,        rows,         HEADINGS, REQUIRED_PLACES,
                                       file.places, read_heading, read_row, &file,
                                       NULL,        false};
    const bool sound =
        stored_table_read(&table, reader->run, reader->error) && drop_text_columns(&file);
    if (sound)
        spread_lives(reader->recording);
    free(file.column_places);
    return sound;
}
