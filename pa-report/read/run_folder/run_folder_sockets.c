/* The counts of whole sockets, which one rank of each node keeps in its info file. */
#include <string.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/run_folder/run_folder_tables.h"

#define COUNT_PREFIX "socket."
#define SCALE_PREFIX "socket_scale."
#define COVERAGE_PREFIX "socket_coverage."
/* Also the name of a column with no counts, which marks the recording as its node's. */
#define READER_KEY "reads_sockets"

/* They are no thread's. Any row of the whole run can carry them to the process and the job. */
static size_t carrying_row(const struct recording *recording)
{
    const uint32_t whole = names_find(&recording->regions, WHOLE_PROGRAM);
    size_t row = 0;
    while (row < recording->row_count &&
           (recording->rows[row].region != whole || recording->rows[row].interval_ns))
        row++;
    return row;
}

static struct count_column *add_column(struct recording *recording, const char *event)
{
    struct count_column *column = recording_add_column(recording, event);
    column->basis = BASIS_MEASURED;
    column->is_socket_wide = true;
    column->counts = allocate(recording->row_count, sizeof *column->counts);
    column->counted = allocate(recording->row_count, sizeof *column->counted);
    return column;
}

static bool read_scale(const struct stored_pass_reader *reader, struct count_column *column)
{
    const char *key = arena_format(&reader->run->arena, SCALE_PREFIX "%s", column->event);
    const char *scale = run_info_get(reader->info, key);
    if (!*scale)
        return true;
    column->unit = "J";
    return (parse_saved_real(scale, &column->scale) && column->scale > 0) ||
           FAIL(reader->error, "%s:1: its '%s' is not a number above 0; restore the original file",
                reader->info_path, key);
}

static bool read_coverage(const struct stored_pass_reader *reader, const char *event,
                          double *coverage)
{
    const char *key = arena_format(&reader->run->arena, COVERAGE_PREFIX "%s", event);
    const char *text = run_info_get(reader->info, key);
    *coverage = 1;
    return !*text || (parse_saved_real(text, coverage) && *coverage > 0 && *coverage <= 1) ||
           FAIL(reader->error,
                "%s:1: its '%s' is not a number above 0 and up to 1; restore the original file",
                reader->info_path, key);
}

static bool had_enough_turns(const struct stored_pass_reader *reader, double coverage)
{
    uint64_t duration_ns;
    return coverage == 1 ||
           parse_count(run_info_get(reader->info, "duration_ns"), &duration_ns) != COUNT_OK ||
           coverage * (double)duration_ns >= FEWEST_TURNS * (double)reader->recording->turn_ns;
}

static bool read_count(const struct stored_pass_reader *reader, const char *key, size_t row)
{
    struct recording *recording = reader->recording;
    const char *dot = strchr(key + strlen(COUNT_PREFIX), '.');
    if (!dot)
        return true;
    const char *event = run_text(reader->run, dot + 1);
    double coverage;
    if (!read_coverage(reader, event, &coverage))
        return false;
    if (!had_enough_turns(reader, coverage)) {
        run_note(reader->run, NOTE_WARNING,
                 "%s is left out, since the run was too short for the socket's events to take "
                 "turns; pa-collect --rerun measures it",
                 event);
        return true;
    }
    struct count_column *column = add_column(recording, event);
    if (coverage < 1)
        column_set_scaled(recording, column, row, (float)coverage);
    column->pmu = arena_format(&reader->run->arena, "%.*s", (int)(dot - key), key);
    column->counted[row] = true;
    return run_info_number(reader->info_path, reader->info, key, &column->counts[row],
                           reader->error) &&
           read_scale(reader, column);
}

static bool has_column(const struct recording *recording, const char *event)
{
    for (size_t i = recording->column_count; i-- > 0 && recording->columns[i].is_socket_wide;)
        if (same_text(recording->columns[i].event, event))
            return true;
    return false;
}

/* Returns whether `trimmed` had to give up any. */
static bool keep_common(struct run *run, const struct recording *trimmed,
                        const struct recording *reference)
{
    bool has_changed = false;
    for (size_t i = trimmed->column_count; i-- > 0 && trimmed->columns[i].is_socket_wide;) {
        if (has_column(reference, trimmed->columns[i].event))
            continue;
        memset(trimmed->columns[i].counted, 0, trimmed->row_count * sizeof(bool));
        run_note(run, NOTE_WARNING, "%s is left out, since only some nodes counted it",
                 trimmed->columns[i].event);
        trimmed->columns[i].event = READER_KEY;
        has_changed = true;
    }
    return has_changed;
}

/* The sum of some nodes would pass for the job's. */
static void match_other_nodes(struct run *run, const struct recording *node)
{
    for (size_t i = 0; i < run->recording_count; i++) {
        const struct recording *other = run->recordings[i];
        if (other == node || other->pass != node->pass || !has_column(other, READER_KEY))
            continue;
        keep_common(run, node, other);
        if (!keep_common(run, other, node)) /* then nor would the rest, which agree with it */
            return;
    }
}

bool run_folder_read_sockets(struct stored_pass_reader *reader)
{
    const struct run_info *info = reader->info;
    if (*run_info_get(info, "no_socket_counts"))
        run_note(reader->run, NOTE_REMARK, "not counted: %s",
                 run_info_get(info, "no_socket_counts"));
    const size_t row = carrying_row(reader->recording);
    for (uint32_t i = 0; row < reader->recording->row_count && i < info->keys.count; i++)
        if (starts_with(info->keys.items[i], COUNT_PREFIX) &&
            !read_count(reader, info->keys.items[i], row))
            return false;
    if (*run_info_get(info, READER_KEY) && row < reader->recording->row_count) {
        add_column(reader->recording, READER_KEY);
        match_other_nodes(reader->run, reader->recording);
    }
    return true;
}
