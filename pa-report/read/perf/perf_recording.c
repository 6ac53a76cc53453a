#include "pa-report/read/perf/perf_recording.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/read/perf/perf_figures.h"
#include "pa-report/read/printed_figures.h"

/* perf shows a memory controller's count of 64-byte lines in MiB. */
static const long double LINES_PER_MIB = 16384;

/* Where a series goes. */
struct target {
    size_t column; /* SIZE_MAX for nowhere */
    bool is_time;
    long double factor;
};

struct recorder {
    const struct perf_source *source;
    struct count_grid grid;
    struct target *targets; /* for each series */
    size_t *rows;           /* for each of the source's; SIZE_MAX if it is not shown */
    struct error *error;
};

static bool has_series(const struct perf_source *source, const char *name)
{
    for (size_t i = 0; i < source->series->count; i++)
        if (same_text(source->series->items[i].event.name, name) &&
            source->series->items[i].sample->line.state == PERF_COUNTED)
            return true;
    return false;
}

static bool is_clock(const struct perf_event *event)
{
    return starts_with(event->name, "task-clock") || same_text(event->name, "cpu-clock");
}

/* These happen in the kernel, so with :u they always read 0. */
static bool cannot_be_seen(const struct perf_event *event)
{
    return event->privilege == PERF_USER_ONLY &&
           word_index(event->name,
                      WORDS("context-switches", "cs", "cpu-migrations", "migrations")) >= 0;
}

static const char *column_name(const struct recorder *recorder, const struct perf_event *event)
{
    static const char *const suffixes[] = {":uk", ":u", ":k"};
    const struct perf_source *source = recorder->source;
    const char *system = system_event_name(event->name);
    if (system)
        return system;
    if (same_text(event->name, "cpu-clock") && !has_series(source, "task-clock"))
        return CPU_TIME_EVENT;
    if (event->is_software || event->is_socket_wide || event->privilege == source->privilege)
        return event->name;
    return arena_format(&recorder->grid.run->arena, "%s%s", event->name,
                        suffixes[event->privilege]);
}

static struct target make_target(struct recorder *recorder, const struct perf_series *series)
{
    const struct perf_event *event = &series->event;
    const struct span unit = series->sample->line.unit;
    const size_t known = recorder->grid.recording->column_count;
    struct target target = {SIZE_MAX, is_clock(event), 1};
    if (word_index(event->name,
                   WORDS("duration_time", "user_time", "system_time", PERF_TABLE_ROW_EVENT)) >= 0 ||
        cannot_be_seen(event))
        return target;
    struct count_column *column =
        grid_column(&recorder->grid, column_name(recorder, event), event->pmu);
    if (recorder->grid.recording->column_count == known) /* a second spelling, such as cs */
        return target;
    target.column = known;
    column->is_socket_wide = event->is_socket_wide;
    column->unsupported = true;
    if (series->sample->is_recovered || perf_lacks_a_core_type(recorder->source->series, series))
        column->basis = BASIS_ESTIMATED;
    if (target.is_time) {
        column->unit = "ns";
    } else if (span_is(unit, "MiB") &&
               (strcasestr(series->printed, "imc") || strcasestr(event->name, "cas_count"))) {
        target.factor = LINES_PER_MIB;
    } else {
        if (unit.length)
            column->unit =
                span_is(unit, "Joules")
                    ? "J"
                    : run_text(recorder->grid.run, arena_format(&recorder->grid.run->arena, "%.*s",
                                                                (int)unit.length, unit.start));
        target.factor = series->has_fractions ? 1e6L : 1;
        column->scale = series->has_fractions ? 1e-6 : 1;
    }
    return target;
}

static bool add_rows(struct recorder *recorder)
{
    const struct perf_rows *rows = recorder->source->rows;
    for (size_t i = 0; i < rows->count; i++) {
        const struct perf_row *row = &rows->items[i];
        const struct perf_place *place = &rows->places[row->place];
        recorder->rows[i] = SIZE_MAX;
        if (!row->is_shown)
            continue;
        const uint32_t thread = grid_thread(&recorder->grid, recorder->source->process, rows->kind,
                                            place->number, place->name);
        recorder->rows[i] = grid_row(&recorder->grid, *row->cgroup ? row->cgroup : WHOLE_PROGRAM,
                                     thread, row->stamp_ns, row->line);
        if (!grid_check_size(&recorder->grid, recorder->source->block->count, row->line,
                             recorder->error))
            return false;
    }
    return true;
}

static bool add_count(struct recorder *recorder, const struct perf_count *count, size_t row)
{
    const struct perf_line *line = &count->line;
    const struct target *target = &recorder->targets[count->series];
    const struct recording *recording = recorder->grid.recording;
    struct count_column *column = &recording->columns[target->column];
    column->unsupported = column->unsupported && line->state == PERF_NOT_SUPPORTED;
    if (line->state == PERF_NOT_SUPPORTED || !line->cpus)
        return true;
    if (line->state == PERF_NOT_COUNTED) {
        column->counted[row] = false;
        if (line->coverage < 1 && line->stamp_ns)
            column_set_scaled(recording, column, row, 0);
        return true;
    }
    if (target->is_time && line->unit.length && !span_is(line->unit, "msec") &&
        !span_is(line->unit, "ns"))
        return FAIL(
            recorder->error,
            "%s:%zu: perf gives this time in msec or ns, not in '%.*s'; restore the original file",
            recording->path, count->line_number, (int)line->unit.length, line->unit.start);
    if (line->coverage < 1)
        column_set_scaled(recording, column, row, (float)line->coverage);
    return column_add(column, row,
                      target->is_time ? perf_nanoseconds(line) : line->value * target->factor) ||
           FAIL(recorder->error,
                "%s:%zu: the count does not fit in 64 bits; restore the original file",
                recording->path, count->line_number);
}

/* Among all the machine's threads, perf prints no line for a count of zero. Without a heading to
 * say so, the sign is that no line has one, and that more than the last event lacks lines. */
static bool omits_zeros(const struct perf_source *source)
{
    const struct perf_block *block = source->block;
    if (source->rows->kind != THREAD_OF_PROGRAM || block->target || block->is_system_wide)
        return source->rows->kind == THREAD_OF_PROGRAM && block->is_system_wide;
    size_t before_last = 0;
    for (size_t i = 0; i < block->count; i++) {
        const struct perf_line *line = &block->counts[i].line;
        if (line->state == PERF_NOT_COUNTED || (line->state == PERF_COUNTED && line->value <= 0))
            return false;
        before_last += block->counts[i].series + 1 < source->series->count;
    }
    return before_last < (source->series->count - 1) * source->rows->count;
}

static bool add_counts(struct recorder *recorder)
{
    const struct perf_source *source = recorder->source;
    const struct recording *recording = recorder->grid.recording;
    const bool hides_zeros = omits_zeros(source);
    for (size_t s = 0; hides_zeros && s < source->series->count; s++)
        if (recorder->targets[s].column != SIZE_MAX &&
            source->series->items[s].sample->line.state == PERF_COUNTED)
            for (size_t row = 0; row < recording->row_count; row++)
                recording->columns[recorder->targets[s].column].counted[row] = true;
    for (size_t i = 0; i < source->block->count; i++) {
        const struct perf_count *count = &source->block->counts[i];
        const uint32_t row = source->rows->of_counts[i];
        if (row != NO_INDEX && recorder->rows[row] != SIZE_MAX &&
            recorder->targets[count->series].column != SIZE_MAX &&
            !add_count(recorder, count, recorder->rows[row]))
            return false;
    }
    return true;
}

/* perf's own events user_time and system_time; it shows a time of 0 as not counted. */
static bool find_usage(const struct perf_source *source, const char *name, uint64_t *nanoseconds)
{
    for (size_t i = 0; i < source->series->count; i++) {
        const struct perf_line *line = &source->series->items[i].sample->line;
        if (same_text(source->series->items[i].event.name, name)) {
            *nanoseconds = (uint64_t)fminl(perf_nanoseconds(line), 1e18L);
            return line->state != PERF_NOT_SUPPORTED;
        }
    }
    return false;
}

/* User and kernel time are those of the command, so they belong to no other row. */
static void add_usage(struct recorder *recorder)
{
    const struct perf_source *source = recorder->source;
    const struct perf_block *block = source->block;
    uint64_t user = block->user_ns;
    uint64_t kernel = block->kernel_ns;
    const bool is_command =
        !block->is_system_wide && !(block->target && strstr(block->target, " id '"));
    const bool has_user = block->has_user || find_usage(source, "user_time", &user);
    const bool has_kernel = block->has_kernel || find_usage(source, "system_time", &kernel);
    if (!is_command || !has_kernel || !(user + kernel) || source->rows->kind != THREAD_UNNAMED ||
        source->rows->count != 1 || source->rows->items[0].stamp_ns)
        return;
    column_add(grid_column(&recorder->grid, KERNEL_TIME_EVENT, NULL), 0, (long double)kernel);
    if (has_user && !has_series(source, "task-clock") && !has_series(source, "cpu-clock"))
        column_add(grid_column(&recorder->grid, CPU_TIME_EVENT, NULL), 0,
                   (long double)(user + kernel));
}

static void add_elapsed(struct recorder *recorder)
{
    const struct perf_rows *rows = recorder->source->rows;
    struct count_column *column = grid_column(&recorder->grid, ELAPSED_EVENT, NULL);
    column->basis = rows->has_estimated_time ? BASIS_ESTIMATED : BASIS_MEASURED;
    for (size_t i = 0; i < rows->count; i++)
        if (recorder->rows[i] != SIZE_MAX && rows->items[i].elapsed_ns)
            column_add(column, recorder->rows[i], (long double)rows->items[i].elapsed_ns);
}

/* The whole run's time includes the intervals that a thread slept through. */
static void set_whole_time(struct recorder *recorder)
{
    const struct perf_rows *rows = recorder->source->rows;
    const struct recording *recording = recorder->grid.recording;
    const struct perf_row *first = &rows->items[0];
    struct count_column *column = grid_column(&recorder->grid, ELAPSED_EVENT, NULL);
    for (size_t row = 0; row < recording->row_count; row++) {
        if (recording->rows[row].interval_ns)
            continue;
        column->counts[row] =
            first->elapsed_ns + rows->items[rows->count - 1].stamp_ns - first->stamp_ns;
        column->counted[row] = first->elapsed_ns > 0;
        if (column->coverage)
            column->coverage[row] = 1;
    }
}

bool perf_record_group(const struct perf_source *source, uint32_t group, struct run *run,
                       struct recording *recording, struct error *error)
{
    const struct perf_series_list *series = source->series;
    struct recorder recorder = {source,
                                {.run = run, .recording = recording},
                                allocate(series->count, sizeof *recorder.targets),
                                allocate(source->rows->count, sizeof *recorder.rows),
                                error};
    for (size_t i = 0; i < series->count; i++)
        recorder.targets[i] = series->items[i].group == group || is_clock(&series->items[i].event)
                                  ? make_target(&recorder, &series->items[i])
                                  : (struct target){.column = SIZE_MAX};
    bool sound = add_rows(&recorder);
    if (sound) {
        add_elapsed(&recorder);
        add_usage(&recorder);
        sound = add_counts(&recorder) &&
                (group || perf_record_figures(source, recorder.rows, &recorder.grid, error)) &&
                grid_sum_intervals(&recorder.grid, error);
        if (sound)
            printed_finish(&recorder.grid);
        set_whole_time(&recorder);
    }
    grid_free(&recorder.grid);
    free(recorder.targets);
    free(recorder.rows);
    return sound;
}
