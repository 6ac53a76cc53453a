#include "pa-report/read/count_grid.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/input_limits.h"
#include "core/util/text.h"
#include "pa-report/read/count_limits.h"

struct count_column *grid_column(struct count_grid *grid, const char *event, const char *pmu)
{
    struct recording *recording = grid->recording;
    char *key = format_text("%s\n%s", event, pmu ? pmu : "");
    for (char *letter = key; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    const uint32_t index = names_add(&grid->columns, key);
    free(key);
    if (index < recording->column_count)
        return &recording->columns[index];
    struct count_column *column = recording_add_column(recording, run_text(grid->run, event));
    column->pmu = pmu ? run_text(grid->run, pmu) : NULL;
    for (size_t row = 0; row < recording->row_count; row++) {
        column->counts = make_room(column->counts, row, sizeof *column->counts);
        column->counted = make_room(column->counted, row, sizeof *column->counted);
    }
    return column;
}

uint32_t grid_thread(struct count_grid *grid, uint32_t process, enum thread_kind kind,
                     uint32_t number, const char *name)
{
    const uint32_t index = number_set_add(&grid->threads, number_pair(process, number));
    if (index == grid->recording->thread_count)
        recording_add_thread(grid->recording, process, kind, number,
                             *name ? run_text(grid->run, name) : "");
    return index;
}

size_t grid_row(struct count_grid *grid, const char *region, uint32_t thread, uint64_t interval_ns,
                size_t line)
{
    const uint32_t series =
        number_set_add(&grid->series, number_pair(names_add(&grid->regions, region), thread));
    const uint32_t interval = number_set_add(&grid->intervals, interval_ns);
    const uint32_t index = number_set_add(&grid->rows, number_pair(interval, series));
    if (index == grid->recording->row_count)
        recording_add_row(grid->recording, region, thread, line)->interval_ns = interval_ns;
    return index;
}

bool grid_check_size(const struct count_grid *grid, size_t given, size_t line, struct error *error)
{
    const struct recording *recording = grid->recording;
    const size_t cells = recording->row_count * recording->column_count;
    if (cells > MOST_SPARSE_CELLS && cells / MOST_SPARSE_RATIO > given)
        return FAIL(error,
                    "%s:%zu: its %zu rows and %zu events have only %zu counts, which is under the "
                    "limit of 1 in %d; give an event the same name on every row",
                    recording->path, line, recording->row_count, recording->column_count, given,
                    MOST_SPARSE_RATIO);
    return recording_within_limits(recording, line, error);
}

bool column_add(struct count_column *column, size_t row, long double count)
{
    const long double rounded = count < 0x1p63L ? count + 0.5L : count; /* the cast truncates */
    column->counted[row] = true;
    return rounded > 0 && rounded < 0x1p64L &&
           !__builtin_add_overflow(column->counts[row], (uint64_t)rounded, &column->counts[row]);
}

struct interval_sum {
    uint64_t count;
    double length;  /* of the intervals that are not idle */
    double counted; /* of those with a count */
    double covered; /* of the time in which the counter ran */
};

struct interval_row {
    size_t whole; /* SIZE_MAX if it adds to no row */
    double length;
    bool is_idle;
};

static struct interval_row describe_interval(const struct recording *recording, size_t row,
                                             uint32_t elapsed)
{
    struct interval_row interval = {SIZE_MAX, 1, true};
    for (size_t i = 0; i < recording->column_count; i++) {
        const struct count_column *column = &recording->columns[i];
        if (column->counted[row] && i == elapsed)
            interval.length = column->counts[row] ? (double)column->counts[row] : 1;
        else if (column->counted[row] || (column->coverage && column->coverage[row] < 1))
            interval.is_idle = false;
    }
    return interval;
}

static bool sum_column(const struct recording *recording, struct count_column *column,
                       const struct interval_row *intervals, size_t given_rows)
{
    struct interval_sum *sums = allocate(recording->row_count - given_rows, sizeof *sums);
    bool fits = true;
    for (size_t row = 0; row < given_rows; row++) {
        const struct interval_row *interval = &intervals[row];
        if (interval->whole == SIZE_MAX || (interval->is_idle && !column->counted[row]))
            continue;
        struct interval_sum *sum = &sums[interval->whole - given_rows];
        sum->length += interval->length;
        if (!column->counted[row])
            continue;
        fits &= !__builtin_add_overflow(sum->count, column->counts[row], &sum->count);
        sum->counted += interval->length;
        sum->covered += interval->length * (column->coverage ? column->coverage[row] : 1);
    }
    for (size_t row = given_rows; fits && row < recording->row_count; row++) {
        const struct interval_sum *sum = &sums[row - given_rows];
        if (sum->counted > 0)
            fits = column_add(column, row, (long double)sum->count * (sum->length / sum->counted));
        if (sum->counted > 0 && sum->covered < sum->length)
            column_set_scaled(recording, column, row, (float)(sum->covered / sum->length));
    }
    free(sums);
    return fits;
}

bool grid_sum_intervals(struct count_grid *grid, struct error *error)
{
    struct recording *recording = grid->recording;
    const size_t given_rows = recording->row_count;
    if (!grid->intervals.count || (grid->intervals.count == 1 && !grid->intervals.keys[0]))
        return true;
    const uint32_t elapsed = names_find(&grid->columns, ELAPSED_EVENT "\n");
    AUTO_FREE struct interval_row *intervals = allocate(given_rows, sizeof *intervals);
    size_t *wholes = allocate(grid->series.count, sizeof *wholes); /* their rows, from 1 */
    for (size_t row = 0; row < given_rows; row++) {
        const struct recorded_row key = recording->rows[row];
        size_t *whole = &wholes[(uint32_t)grid->rows.keys[row]];
        if (key.interval_ns && !*whole)
            *whole =
                1 + grid_row(grid, grid->regions.items[grid->series.keys[whole - wholes] >> 32],
                             key.thread, 0, key.line);
        intervals[row] = describe_interval(recording, row, elapsed);
        intervals[row].whole = key.interval_ns && *whole > given_rows ? *whole - 1 : SIZE_MAX;
    }
    free(wholes);
    bool sound = true;
    for (size_t i = 0; sound && i < recording->column_count; i++)
        if (!sum_column(recording, &recording->columns[i], intervals, given_rows))
            sound = FAIL(error,
                         "%s:%" PRIu32 ": the intervals of %s add up to more than 64 bits hold; "
                         "restore the original file",
                         recording->path, recording->line, recording->columns[i].event);
    return sound;
}

void grid_free(struct count_grid *grid)
{
    names_free(&grid->columns);
    names_free(&grid->regions);
    number_set_free(&grid->threads);
    number_set_free(&grid->intervals);
    number_set_free(&grid->series);
    number_set_free(&grid->rows);
}

const char *system_event_name(const char *name)
{
    static const char *const names[][2] = {{"task-clock", CPU_TIME_EVENT},
                                           {"task-clock-msecs", CPU_TIME_EVENT},
                                           {"page-faults", "page_faults_count"},
                                           {"faults", "page_faults_count"},
                                           {"context-switches", "context_switches_count"},
                                           {"cs", "context_switches_count"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (same_text_any_case(name, names[i][0]))
            return names[i][1];
    return NULL;
}

uint32_t rank_in_file_name(const char *path)
{
    const char *name = base_name(path);
    const char *word = strcasestr(name, "rank");
    if (!word || (word > name && isalpha((unsigned char)word[-1])))
        return NO_INDEX;
    const char *digits = word + strlen("rank");
    digits += strspn(digits, "_-.");
    const size_t length = strspn(digits, "0123456789");
    return length && length <= 9 ? (uint32_t)strtoul(digits, NULL, 10) : NO_INDEX;
}
