/* A plain table of counts from any source: docs/tables.md. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/input_limits.h"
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

struct known_quantity {
    const char *unit;
    struct table_quantity quantity;
};

/* A pass's cells are a chain through the builder's `next_cell`. */
struct table_pass {
    struct run *run;
    size_t first;
    size_t last;
};

struct builder {
    const char *path;
    const struct plain_table *table;
    bool *is_left_out; /* these two for each name */
    struct known_quantity *known;
    size_t *next_cell; /* for each cell; SIZE_MAX after a pass's last */
    struct table_pass *passes;
    size_t pass_count;
    struct table_labels processes;
    struct table_labels threads;
    struct arena arena;
    struct count_grid grid;
    struct error *error;
};

static bool is_derived(const struct builder *builder, const struct table_cell *cell)
{
    const char *region = cell->keys[KEY_REGION];
    return table_label_is_derived(&builder->threads, cell->keys[KEY_THREAD]) ||
           table_label_is_derived(&builder->processes, cell->keys[KEY_PROCESS]) ||
           table_is_total(builder->table->names.items[cell->name]) ||
           (builder->threads.members.count && !*cell->keys[KEY_THREAD] && table_is_total(region));
}

/* A column of labels, or of mostly fractions, holds no counts. One such value is an error. */
static void find_other_columns(struct builder *builder, struct run *run)
{
    const struct plain_table *table = builder->table;
    struct tally {
        size_t values;
        size_t fractions;
        size_t words;
    } *tallies = allocate(table->names.count, sizeof *tallies);
    for (size_t i = 0; i < table->count; i++) {
        const struct table_cell *cell = &table->cells[i];
        uint64_t count;
        if (is_derived(builder, cell))
            run_note(run, NOTE_REMARK, "%s: its totals and means are left out, and made anew",
                     builder->path);
        if (table_is_missing(cell->text) || is_derived(builder, cell))
            continue;
        const enum count_syntax syntax = parse_count(cell->text, &count);
        tallies[cell->name].values++;
        tallies[cell->name].fractions += syntax == COUNT_FRACTION;
        tallies[cell->name].words += syntax == COUNT_NOT_A_NUMBER;
    }
    for (uint32_t i = 0; i < table->names.count; i++) {
        struct table_quantity quantity;
        const struct tally *tally = &tallies[i];
        table_quantity_of(&builder->arena, table->names.items[i], "", &quantity);
        builder->is_left_out[i] =
            quantity.nanoseconds <= 0 && tally->values &&
            (2 * tally->fractions > tally->values ||
             (tally->words == tally->values && table->heading.shape == TABLE_ROW_A_THREAD));
        if (builder->is_left_out[i])
            run_note(run, NOTE_WARNING, "%s: '%s' is left out: it holds %s, not counts",
                     builder->path, table->names.items[i], tally->fractions ? "fractions" : "text");
    }
    free(tallies);
}

static bool refuse(const struct builder *builder, const struct table_cell *cell,
                   const char *problem)
{
    return FAIL(builder->error, "%s:%zu: '%.60s' for %.60s %s", builder->path, cell->line,
                cell->text, builder->table->names.items[cell->name], problem);
}

static bool read_time(const struct builder *builder, const struct table_cell *cell, double unit,
                      long double *value)
{
    uint64_t count;
    double number;
    const bool is_count = parse_count(cell->text, &count) == COUNT_OK;
    const bool is_real = parse_saved_real(cell->text, &number) && number >= 0;
    /* 1,234 s is a decimal comma's work, and 1,234 ns a digit group's; in between it is open. */
    if (is_count && is_real && (double)count != number && strchr(cell->text, ',') && unit > 1 &&
        unit < 1e9)
        return refuse(builder, cell,
                      "may have a decimal comma or a digit group; write it with neither");
    if (!is_count && !is_real)
        return refuse(builder, cell,
                      "is not a time of 0 or more; correct it, or leave the cell empty");
    *value = (is_count && (!is_real || unit <= 1) ? (long double)count : number) * unit;
    return true;
}

static bool read_count(const struct builder *builder, const struct table_cell *cell,
                       long double *value)
{
    uint64_t count = 0;
    const enum count_syntax syntax = parse_count(cell->text, &count);
    *value = (long double)count;
    if (syntax == COUNT_ROUNDED)
        note_rounded_counts(builder->grid.run, builder->path);
    if (syntax == COUNT_OK || syntax == COUNT_ROUNDED)
        return true;
    return refuse(builder, cell,
                  arena_format(&builder->grid.run->arena, "%s; correct it, or leave the cell empty",
                               count_syntax_problem(syntax)));
}

static bool find_row(struct builder *builder, const struct table_cell *cell, size_t *row)
{
    const char *const *keys = cell->keys;
    const bool has_threads = builder->threads.members.count > 0;
    const uint32_t rank = rank_in_file_name(builder->path);
    const uint32_t number =
        has_threads ? table_label_number(&builder->threads, keys[KEY_THREAD]) : 0;
    const uint32_t process = builder->processes.members.count
                                 ? table_label_number(&builder->processes, keys[KEY_PROCESS])
                             : rank == NO_INDEX ? 0
                                                : rank;
    double end = 0;
    if (number == NO_INDEX || process == NO_INDEX)
        return FAIL(
            builder->error,
            "%s:%zu: the row names no %s, though others do; fill it in, or write 'all' for a total",
            builder->path, cell->line, number == NO_INDEX ? "thread" : "process");
    if (*keys[KEY_INTERVAL] && !table_is_total(keys[KEY_INTERVAL]) &&
        !(parse_saved_real(keys[KEY_INTERVAL], &end) && end >= 1e-9 && end < 1e9))
        return FAIL(builder->error,
                    "%s:%zu: the interval '%.60s' is not a time above 0; give its end, in seconds "
                    "from the start",
                    builder->path, cell->line, keys[KEY_INTERVAL]);
    const bool has_name = has_threads && !isdigit((unsigned char)*keys[KEY_THREAD]);
    const uint32_t thread = grid_thread(&builder->grid, process,
                                        has_threads ? builder->table->heading.kind : THREAD_UNNAMED,
                                        number, has_name ? keys[KEY_THREAD] : "");
    *row = grid_row(&builder->grid, *keys[KEY_REGION] ? keys[KEY_REGION] : WHOLE_PROGRAM, thread,
                    (uint64_t)round(end * 1e9), cell->line);
    return true;
}

static bool add_cell(struct builder *builder, const struct table_cell *cell,
                     const struct table_quantity *quantity)
{
    size_t row;
    long double value = 0;
    if (!find_row(builder, cell, &row))
        return false;
    struct count_column *column = grid_column(&builder->grid, quantity->event, quantity->pmu);
    if (!grid_check_size(&builder->grid, builder->table->count, cell->line, builder->error))
        return false;
    column->unsupported |= table_is_unsupported(cell->text);
    if (table_is_missing(cell->text))
        return true;
    if (!(quantity->nanoseconds > 0 ? read_time(builder, cell, quantity->nanoseconds, &value)
                                    : read_count(builder, cell, &value)))
        return false;
    if (!column->counted[row])
        return column_add(column, row, value) ||
               refuse(builder, cell, "is too large; check its unit");
    /* With a row a count, each row may give its thread's time again. */
    const bool may_repeat =
        builder->table->heading.shape == TABLE_ROW_A_COUNT &&
        (quantity->nanoseconds > 0 || same_text(quantity->event, RUN_CALLS_EVENT));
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
    uint64_t *ends = allocate(recording->row_count + 1, sizeof *ends);
    size_t count = 1;
    for (size_t row = 0; row < recording->row_count; row++)
        ends[row + 1] = recording->rows[row].interval_ns;
    qsort(ends, recording->row_count + 1, sizeof *ends, compare_wholes);
    for (size_t i = 1; i <= recording->row_count; i++)
        if (ends[i] != ends[count - 1])
            ends[count++] = ends[i];
    for (size_t row = 0; row < recording->row_count; row++) {
        const uint64_t *end =
            bsearch(&recording->rows[row].interval_ns, ends, count, sizeof *ends, compare_wholes);
        if (end && end > ends)
            column_add(grid_column(grid, ELAPSED_EVENT, NULL), row, (long double)(*end - end[-1]));
    }
    free(ends);
}

static bool add_cells(struct builder *builder, size_t first)
{
    const struct plain_table *table = builder->table;
    for (size_t i = first; i != SIZE_MAX; i = builder->next_cell[i]) {
        const struct table_cell *cell = &table->cells[i];
        if (builder->is_left_out[cell->name] || is_derived(builder, cell))
            continue;
        /* The table keeps one copy of each string. */
        struct known_quantity *own = &builder->known[cell->name];
        if (own->unit != cell->unit &&
            !table_quantity_of(&builder->arena, table->names.items[cell->name], cell->unit,
                               &own->quantity))
            return refuse(builder, cell, "has a unit that is no time's; write s, ms, us or ns");
        own->unit = cell->unit;
        if (!add_cell(builder, cell, &own->quantity))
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
                "docs/tables.md shows",
                builder->path, builder->table->heading_line);
}

static bool add_pass(struct builder *builder, const struct table_pass *pass)
{
    const struct table_cell *first = &builder->table->cells[pass->first];
    struct run *run = pass->run;
    struct recording *recording = run_add_recording(run, builder->path);
    builder->grid = (struct count_grid){.run = run, .recording = recording};
    recording->line = (uint32_t)builder->table->heading_line;
    recording_add_trait(recording, "source", "a table", recording->line);
    run_info_set(&recording->parameters, "spinning_unseen", "1");
    if (*first->keys[KEY_RUN])
        run_info_set(&recording->facts, "Run", "%s", run_text(run, first->keys[KEY_RUN]));
    bool sound =
        add_cells(builder, pass->first) && (has_values(recording) || refuse_empty(builder));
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
    struct names labels[2] = {{0}, {0}}; /* of runs and of passes */
    struct number_set pairs = {0};
    struct run **runs = arena_allocate(&builder->arena, MOST_RUNS + 1, sizeof(struct run *));
    bool sound = true;
    for (size_t i = 0; sound && i < builder->table->count; i++) {
        const struct table_cell *cell = &builder->table->cells[i];
        const uint32_t run = names_add(&labels[0], cell->keys[KEY_RUN]);
        const uint32_t pass =
            number_set_add(&pairs, number_pair(run, names_add(&labels[1], cell->keys[KEY_PASS])));
        if (!runs[run])
            runs[run] = run ? run_next(runs[run - 1]) : first_run;
        if (pass == builder->pass_count)
            *APPEND(builder->passes, builder->pass_count) = (struct table_pass){runs[run], i, i};
        builder->next_cell[builder->passes[pass].last] = i;
        builder->next_cell[i] = SIZE_MAX;
        builder->passes[pass].last = i;
        sound =
            limit_holds(LIMIT_RUNS, labels[0].count, builder->path, cell->line, builder->error) &&
            limit_holds(LIMIT_PASSES, labels[1].count, builder->path, cell->line, builder->error);
    }
    names_free(&labels[0]);
    names_free(&labels[1]);
    number_set_free(&pairs);
    return sound;
}

static bool read_table(const char *path, const char *text, struct run *run, struct error *error)
{
    struct plain_table table = {0};
    struct builder builder = {.path = path, .table = &table, .error = error};
    bool sound = table_parse(path, text, &table, error) && (table.count || refuse_empty(&builder));
    if (sound) {
        builder.is_left_out = arena_allocate(&builder.arena, table.names.count, sizeof(bool));
        builder.known = arena_allocate(&builder.arena, table.names.count, sizeof *builder.known);
        builder.next_cell = arena_allocate(&builder.arena, table.count, sizeof(size_t));
        table_labels_find(&builder.processes, &table, KEY_PROCESS);
        table_labels_find(&builder.threads, &table, KEY_THREAD);
        find_other_columns(&builder, run);
        sound = find_passes(&builder, run);
    }
    for (size_t i = 0; sound && i < builder.pass_count; i++)
        sound = add_pass(&builder, &builder.passes[i]);
    free(builder.passes);
    if (table.cut_line)
        note_unended_line(run, path, table.cut_line);
    table_labels_free(&builder.processes);
    table_labels_free(&builder.threads);
    arena_free(&builder.arena);
    table_free(&table);
    return sound;
}

const struct reader table_reader = {
    .format = "a table with a column for each event, or with the columns event and count",
    .recognise = table_recognise,
    .read = read_table,
    .is_last_resort = true};
