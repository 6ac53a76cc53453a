/* A plain table of counts from any source: docs/inputs.md. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number.h"
#include "core/util/number_set.h"
#include "core/util/order.h"
#include "core/util/text.h"
#include "pa-report/read/count_grid.h"
#include "pa-report/read/count_limits.h"
#include "pa-report/read/fields.h"
#include "pa-report/read/imported_passes.h"
#include "pa-report/read/reader.h"
#include "pa-report/read/table/table_labels.h"
#include "pa-report/read/table/table_survey.h"

/* What a name last stood for. */
struct known_quantity {
    const struct recording *recording;
    uint32_t unit;
    size_t column;
    double nanoseconds; /* in one unit of a time; 0 for a count */
};

/* A pass's rows are a chain through the builder's `next_row`. */
struct table_pass {
    struct run *run;
    size_t first;
    size_t last;
};

struct builder {
    const char *path;
    const struct plain_table *table;
    struct table_survey survey;
    uint32_t rank;                /* where no column gives it */
    struct known_quantity *known; /* for each name */
    size_t *next_row;             /* for each row; SIZE_MAX after a pass's last */
    struct table_pass *passes;
    size_t pass_count;
    struct arena arena;
    struct count_grid grid;
    const struct table_row *row; /* the one at hand */
    struct error *error;
};

static const char *label_of(const struct builder *builder, enum table_key key)
{
    return builder->table->labels[key].items[builder->row->keys[key]];
}

static bool refuse(struct builder *builder, const struct table_cell *cell, const char *problem)
{
    const char *text = cell->text == NO_INDEX
                           ? arena_format(&builder->arena, "%" PRIu64, cell->count)
                           : builder->table->texts.items[cell->text];
    return FAIL(builder->error, "%s:%zu: '%.60s' for %.60s %s", builder->path, builder->row->line,
                text, builder->table->names.items[cell->name], problem);
}

static bool read_time(struct builder *builder, const struct table_cell *cell, double unit,
                      long double *value)
{
    const char *text = builder->table->texts.items[cell->text];
    char point = builder->survey.point;
    /* 1,234 s is a decimal comma's work, and 1,234 ns a digit group's; in between it is open. */
    if (!point && unit < 1e9 && table_is_open_number(text)) {
        if (unit > 1 && strchr(text, ','))
            return refuse(builder, cell,
                          "may have a decimal comma or a digit group; write it with neither");
        point = unit > 1 || strchr(text, ',') ? '.' : ',';
    }
    uint64_t count;
    double number;
    if (parse_marked_real(text, point, &number) && number >= 0)
        *value = (long double)number * unit;
    else if (parse_count(text, &count) == COUNT_OK) /* too long for a double */
        *value = (long double)count * unit;
    else
        return refuse(builder, cell,
                      "is not a time of 0 or more; correct it, or leave the cell empty");
    return true;
}

static bool read_count(struct builder *builder, const struct table_cell *cell, long double *value)
{
    uint64_t count = 0;
    const enum count_syntax syntax =
        parse_marked_count(builder->table->texts.items[cell->text], builder->survey.point, &count);
    *value = (long double)count;
    if (syntax == COUNT_ROUNDED)
        note_rounded_counts(builder->grid.run, builder->path);
    if (syntax == COUNT_OK || syntax == COUNT_ROUNDED)
        return true;
    return refuse(builder, cell,
                  arena_format(&builder->arena, "%s; correct it, or leave the cell empty",
                               count_syntax_problem(syntax)));
}

static bool find_row(struct builder *builder, size_t *place)
{
    const struct table_survey *survey = &builder->survey;
    const struct table_row *row = builder->row;
    const uint32_t number =
        survey->has_threads ? survey->numbers[KEY_THREAD][row->keys[KEY_THREAD]] : 0;
    const uint32_t process = survey->has_processes
                                 ? survey->numbers[KEY_PROCESS][row->keys[KEY_PROCESS]]
                                 : builder->rank;
    if (number == LABEL_MISSING || process == LABEL_MISSING)
        return FAIL(
            builder->error,
            "%s:%zu: the row names no %s, though others do; fill it in, or write 'all' for a total",
            builder->path, row->line, number == LABEL_MISSING ? "thread" : "process");
    const char *interval = label_of(builder, KEY_INTERVAL);
    double end = 0;
    if (*interval && (parse_marked_real(interval, survey->point, &end) ? end < 1e-9 || end >= 1e9
                                                                       : !table_is_total(interval)))
        return FAIL(builder->error,
                    "%s:%zu: the interval '%.60s' is not a time above 0; give its end, in seconds "
                    "from the start",
                    builder->path, row->line, interval);
    const char *name = survey->has_threads ? label_of(builder, KEY_THREAD) : "";
    const uint32_t thread =
        grid_thread(&builder->grid, process,
                    survey->has_threads ? builder->table->heading.kind : THREAD_UNNAMED, number,
                    isdigit((unsigned char)*name) ? "" : name);
    const char *region = label_of(builder, KEY_REGION);
    *place =
        grid_row(&builder->grid, *region && !table_is_grand_total(region) ? region : WHOLE_PROGRAM,
                 thread, (uint64_t)llround(end * 1e9), row->line);
    return grid_check_size(&builder->grid, builder->table->cell_count, row->line, builder->error);
}

static bool find_column(struct builder *builder, const struct table_cell *cell,
                        struct known_quantity *known)
{
    const struct plain_table *table = builder->table;
    const struct recording *recording = builder->grid.recording;
    struct table_quantity quantity;
    if (!table_quantity_of(&builder->arena, table->names.items[cell->name],
                           table->units.items[builder->row->unit], &quantity))
        return refuse(builder, cell, "has an unknown unit of time; write s, ms, us or ns");
    const struct count_column *column = grid_column(&builder->grid, quantity.event, quantity.pmu);
    *known = (struct known_quantity){recording, builder->row->unit,
                                     (size_t)(column - recording->columns), quantity.nanoseconds};
    return grid_check_size(&builder->grid, table->cell_count, builder->row->line, builder->error);
}

static bool add_cell(struct builder *builder, const struct table_cell *cell, size_t row)
{
    struct known_quantity *known = &builder->known[cell->name];
    if ((known->recording != builder->grid.recording || known->unit != builder->row->unit) &&
        !find_column(builder, cell, known))
        return false;
    struct count_column *column = &builder->grid.recording->columns[known->column];
    const bool is_time = known->nanoseconds > 0;
    if (cell->text == NO_INDEX && !is_time && !column->counted[row]) {
        column->counts[row] = cell->count;
        return column->counted[row] = true;
    }
    long double value = (long double)cell->count * (is_time ? known->nanoseconds : 1);
    if (cell->text != NO_INDEX) {
        const char *text = builder->table->texts.items[cell->text];
        if (!isdigit((unsigned char)*text) && table_is_missing(text)) {
            column->unsupported |= table_is_unsupported(text);
            return true;
        }
        if (!(is_time ? read_time(builder, cell, known->nanoseconds, &value)
                      : read_count(builder, cell, &value)))
            return false;
    }
    if (!column->counted[row])
        return column_add(column, row, value) ||
               refuse(builder, cell, "is too large; check its unit");
    /* With a row a count, each row may give its thread's time again. */
    const bool may_repeat = builder->table->heading.shape == TABLE_ROW_A_COUNT &&
                            (is_time || same_text(column->event, RUN_CALLS_EVENT));
    return may_repeat ||
           refuse(builder, cell,
                  "is a second value for the same thread; remove one, or tell them apart with a "
                  "column named region, process, thread, interval, pass or run");
}

/* Without a column of times, the intervals' ends give their lengths. */
static void add_interval_lengths(struct count_grid *grid)
{
    const struct recording *recording = grid->recording;
    for (size_t i = 0; i < recording->column_count; i++)
        if (same_text(recording->columns[i].event, ELAPSED_EVENT))
            return;
    const size_t count = grid->intervals.count + 1;
    AUTO_FREE uint64_t *ends = allocate(count, sizeof *ends);
    for (size_t i = 1; i < count; i++)
        ends[i] = grid->intervals.keys[i - 1];
    qsort(ends, count, sizeof *ends, compare_wholes);
    struct count_column *column = ends[count - 1] ? grid_column(grid, ELAPSED_EVENT, NULL) : NULL;
    for (size_t row = 0; column && row < recording->row_count; row++) {
        const uint64_t *end =
            bsearch(&recording->rows[row].interval_ns, ends, count, sizeof *ends, compare_wholes);
        if (end && *end)
            column_add(column, row, (long double)(*end - end[-1]));
    }
}

static bool add_rows(struct builder *builder, size_t first)
{
    const struct plain_table *table = builder->table;
    for (size_t r = first; r != SIZE_MAX; r = builder->next_row[r]) {
        size_t row = SIZE_MAX;
        builder->row = &table->rows[r];
        for (size_t i = builder->row->first_cell; i < builder->row->end_cell; i++)
            if (!builder->survey.is_left_out[table->cells[i].name] &&
                !((row != SIZE_MAX || find_row(builder, &row)) &&
                  add_cell(builder, &table->cells[i], row)))
                return false;
    }
    return true;
}

static bool has_values(const struct recording *recording)
{
    for (size_t i = 0; i < recording->column_count; i++)
        for (size_t row = 0; row < recording->row_count; row++)
            if (recording->columns[i].counted[row])
                return true;
    return false;
}

static bool refuse_empty(const struct builder *builder)
{
    return FAIL(builder->error,
                "%s:%zu: there are no counts under this heading; give whole numbers of events, as "
                "docs/inputs.md shows",
                builder->path, builder->table->heading_line);
}

static bool add_pass(struct builder *builder, const struct table_pass *pass)
{
    builder->row = &builder->table->rows[pass->first];
    struct run *run = pass->run;
    struct recording *recording = run_add_recording(run, builder->path);
    builder->grid = (struct count_grid){.run = run, .recording = recording};
    recording->line = (uint32_t)builder->table->heading_line;
    recording_add_trait(recording, "source", "a table", recording->line);
    recording->source = (struct count_source){.tool = TOOL_TABLE, .is_general_tool = true};
    if (*label_of(builder, KEY_RUN))
        run_info_set(&recording->facts, "Run", "%s", run_text(run, label_of(builder, KEY_RUN)));
    bool sound = add_rows(builder, pass->first) && (has_values(recording) || refuse_empty(builder));
    if (sound) {
        recording->part = recording->threads[0].process;
        add_interval_lengths(&builder->grid);
        sound = grid_sum_intervals(&builder->grid, builder->error) &&
                imported_pass_place(run, builder->error);
    }
    grid_free(&builder->grid);
    return sound;
}

static bool find_passes(struct builder *builder, struct run *first_run)
{
    const struct plain_table *table = builder->table;
    struct number_set run_keys = {0};
    struct number_set pass_keys = {0};
    struct run **runs = allocate(table->labels[KEY_RUN].count, sizeof(struct run *));
    bool sound = true;
    for (size_t i = 0; sound && i < table->row_count; i++) {
        const struct table_row *row = &table->rows[i];
        if (table_row_is_derived(table, &builder->survey, row))
            continue;
        const uint32_t run = number_set_add(&run_keys, row->keys[KEY_RUN]);
        const uint32_t pass = number_set_add(&pass_keys, number_pair(run, row->keys[KEY_PASS]));
        if (!runs[run])
            runs[run] = run ? run_next(runs[run - 1]) : first_run;
        if (pass == builder->pass_count)
            *APPEND(builder->passes, builder->pass_count) = (struct table_pass){runs[run], i, i};
        builder->next_row[builder->passes[pass].last] = i;
        builder->next_row[i] = SIZE_MAX;
        builder->passes[pass].last = i;
        sound = limit_holds(LIMIT_RUNS, run_keys.count, builder->path, row->line, builder->error) &&
                limit_holds(LIMIT_PASSES, row->keys[KEY_PASS], builder->path, row->line,
                            builder->error);
    }
    free(runs);
    number_set_free(&run_keys);
    number_set_free(&pass_keys);
    return sound && (builder->pass_count || refuse_empty(builder));
}

static bool read_table(const char *path, const char *text, struct run *run, struct error *error)
{
    struct plain_table table = {0};
    const uint32_t rank = rank_in_file_name(path);
    struct builder builder = {
        .path = path, .table = &table, .rank = rank == NO_INDEX ? 0 : rank, .error = error};
    bool sound = table_parse(path, text, &table, error) &&
                 (table.cell_count || refuse_empty(&builder)) &&
                 table_survey(&table, path, &builder.arena, run, &builder.survey, error);
    if (sound) {
        builder.known = arena_allocate(&builder.arena, table.names.count, sizeof *builder.known);
        builder.next_row = arena_allocate(&builder.arena, table.row_count, sizeof(size_t));
        sound = find_passes(&builder, run);
    }
    for (size_t i = 0; sound && i < builder.pass_count; i++)
        sound = add_pass(&builder, &builder.passes[i]);
    free(builder.passes);
    if (table.cut_line)
        note_unended_line(run, path, table.cut_line);
    arena_free(&builder.arena);
    table_free(&table);
    return sound;
}

const struct reader table_reader = {
    .recognise = table_recognise, .read = read_table, .is_last_resort = true};
