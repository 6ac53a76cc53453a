#include "pa-report/read/likwid/likwid_tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/read/count_limits.h"
#include "pa-report/read/fields.h"
#include "pa-report/read/likwid/likwid_counters.h"
#include "pa-report/read/likwid/likwid_timeline.h"

/* A block's tables come in this order. STAT tables repeat them, and are passed over. */
enum table_kind { TABLE_NONE, TABLE_INFO, TABLE_EVENTS, TABLE_METRICS };

struct table {
    enum table_kind kind;
    size_t line;
    bool is_boxed;
    size_t borders; /* since the heading */
    size_t rows;
    size_t stated_rows; /* 0 if the title does not say */
};

struct parser {
    struct likwid_file *file;
    struct likwid_line line;
    struct likwid_runs runs;
    struct likwid_timeline timeline;
    struct likwid_title title; /* waits for its table */
    size_t title_line;
    struct table table;
    struct likwid_block *block;
    enum table_kind latest;      /* of the block's tables */
    bool wants_metrics;          /* the block is of a performance group, so they must follow */
    bool counts_kernel;          /* some counter of the block does */
    struct likwid_event *events; /* of the open table */
    struct names counters;       /* theirs */
    const char *left_out;        /* why a table could not be used */
};

static bool fail_damaged(const struct parser *parser, const char *what)
{
    return LIKWID_FAIL(parser->file, parser->line.cursor.number,
                       "%s; the file is cut short or edited, or the output of several processes "
                       "is interleaved: %s",
                       what, LIKWID_MIXED_ADVICE);
}

static void leave_out(struct parser *parser, const char *cause)
{
    parser->left_out = cause;
    parser->block = NULL;
    parser->title = (struct likwid_title){0};
    parser->runs.banner_line = 0;
    run_note(parser->file->run, NOTE_WARNING, "%s: %s", parser->file->path, cause);
}

static bool is_whole(const struct table *table)
{
    return table->is_boxed ? table->borders == 2 : table->rows >= table->stated_rows;
}

/* Only a marked region has calls. */
static void name_region(struct likwid_file *file, struct likwid_block *block)
{
    block->region = WHOLE_PROGRAM;
    if (isnan(block->calls[0]))
        return;
    block->region = arena_format(&file->arena, "line %zu", block->line);
    run_note(file->run, NOTE_WARNING,
             "%s: some tables have no title that can be read, so their regions are named by line",
             file->path);
}

static bool close_table(struct parser *parser)
{
    struct likwid_file *file = parser->file;
    const struct table table = parser->table;
    parser->table = (struct table){0};
    if (table.kind == TABLE_METRICS && is_whole(&table))
        parser->wants_metrics = false;
    if (table.kind != TABLE_EVENTS)
        return true;
    parser->block->events = arena_adopt(&file->arena, parser->events);
    parser->events = NULL;
    names_free(&parser->counters);
    if (!is_whole(&table) || !parser->block->event_count)
        return fail_damaged(
            parser, arena_format(&file->arena, "the table of line %zu breaks off", table.line));
    if (!parser->block->region)
        name_region(file, parser->block);
    if (!likwid_runs_place(&parser->runs, parser->block))
        return false;
    file->sessions[file->session_count - 1].counts_kernel |= parser->counts_kernel;
    return true;
}

static bool read_cells(const struct parser *parser, size_t first, bool is_count, double *values)
{
    const struct likwid_line *line = &parser->line;
    const size_t count = first + parser->block->cpu_count;
    if (line->cell_count != count &&
        (line->is_boxed || line->cell_count != count + 1 || !field_is_note(line->cells[count])))
        return fail_damaged(parser, "this row does not have one value for each CPU of its table");
    for (size_t cpu = 0; cpu < parser->block->cpu_count; cpu++)
        if (!likwid_read_value(parser->file, line->cursor.number, line->cells[first + cpu],
                               line->cells[0], is_count, &values[cpu]))
            return false;
    return true;
}

/* A time comes up to twice, with four or six decimals or with seven digits. The finer is kept. */
static bool read_times(const struct parser *parser, size_t first)
{
    struct likwid_block *block = parser->block;
    double *times = likwid_blank_values(parser->file, block->cpu_count);
    if (!read_cells(parser, first, false, times))
        return false;
    for (size_t cpu = 0; cpu < block->cpu_count; cpu++) {
        const char *cell = parser->line.cells[first + cpu];
        if (times[cpu] < 0 || times[cpu] > 1e9)
            return LIKWID_FAIL(parser->file, parser->line.cursor.number,
                               "'%.60s' cannot be a time in seconds; restore the original file",
                               cell);
        if (isnan(block->seconds[cpu]) || (times[cpu] < 1 && strpbrk(cell, "eE")))
            block->seconds[cpu] = times[cpu];
    }
    return true;
}

static bool read_event(struct parser *parser)
{
    struct likwid_block *block = parser->block;
    const char *counter = likwid_cell(&parser->line, 1);
    if (same_text_any_case(counter, "TSC")) {
        parser->wants_metrics = false;
        return read_times(parser, 2);
    }
    if (same_text_any_case(counter, "CTR"))
        return read_cells(parser, 2, true, block->calls);
    const struct likwid_event event =
        likwid_describe_event(parser->file, block, likwid_cell(&parser->line, 0), counter);
    if (names_add(&parser->counters, event.counter) < block->event_count)
        return fail_damaged(parser, "this row's counter comes twice in its table");
    if (!limit_holds(LIMIT_EVENTS, parser->counters.count, parser->file->path,
                     parser->line.cursor.number, parser->file->error))
        return false;
    *APPEND(parser->events, block->event_count) = event;
    block->events = parser->events;
    parser->counts_kernel |= !event.box && likwid_counter_includes_kernel(counter);
    return read_cells(parser, 2, event.quantity == LIKWID_COUNT, event.values);
}

/* No metric of ours needs it, so a row that cannot be read is only left out. */
static void read_figure(const struct parser *parser)
{
    const struct likwid_line *line = &parser->line;
    struct likwid_block *block = parser->block;
    const size_t count = 1 + block->cpu_count;
    if (line->cell_count != count &&
        (line->cell_count != count + 1 || !field_is_note(line->cells[count])))
        return;
    double *values = likwid_blank_values(parser->file, block->cpu_count);
    for (size_t cpu = 0; cpu < block->cpu_count; cpu++)
        if (!parse_saved_real(line->cells[1 + cpu], &values[cpu]))
            values[cpu] = NAN;
    likwid_add_figure(parser->file, block, arena_format(&parser->file->arena, "%s", line->cells[0]),
                      values);
}

static bool read_row(struct parser *parser)
{
    const char *name = likwid_cell(&parser->line, 0);
    if (parser->table.is_boxed && parser->table.borders != 1)
        return fail_damaged(parser, "this row stands where a border should");
    parser->table.rows++;
    if (parser->table.kind == TABLE_EVENTS)
        return read_event(parser);
    if (parser->table.kind == TABLE_METRICS)
        read_figure(parser);
    if (word_index(
            name, WORDS("RDTSC Runtime [s]", "Runtime (RDTSC) [s]", "Runtime [s]", "Runtime")) >= 0)
        return read_times(parser, 1);
    if (same_text_any_case(name, "call count"))
        return read_cells(parser, 1, true, parser->block->calls);
    return !same_text_any_case(name, "Clock [MHz]") ||
           read_cells(parser, 1, false, parser->block->mhz);
}

/* The heading's columns from `first` on, or NULL if they are not CPUs. In CSV, one of notes may
 * follow them. */
static const struct likwid_cpu *read_cpus(const struct parser *parser, size_t first, size_t *count)
{
    const struct likwid_line *line = &parser->line;
    struct arena *arena = &parser->file->arena;
    struct likwid_cpu *cpus = arena_allocate(arena, line->cell_count, sizeof *cpus);
    *count = 0;
    while (likwid_parse_cpu(arena, likwid_cell(line, first + *count), &cpus[*count]))
        ++*count;
    return *count && first + *count + !line->is_boxed >= line->cell_count ? cpus : NULL;
}

static bool has_cpus(const struct likwid_block *block, const struct likwid_cpu *cpus, size_t count)
{
    for (size_t i = 0; i < count && count == block->cpu_count; i++)
        if (!likwid_same_cpu(&block->cpus[i], &cpus[i]))
            return false;
    return count == block->cpu_count;
}

static void start_block(struct parser *parser, const struct likwid_cpu *cpus, size_t count)
{
    const struct likwid_title *title = &parser->title;
    struct likwid_block *block = likwid_new_block(parser->file, cpus, count, 0);
    block->line = parser->line.cursor.number;
    if (title->group) {
        block->group = title->group;
        block->group_name = title->group_name ? title->group_name : "";
    }
    block->region = title->group ? title->region : NULL;
    parser->block = block;
    parser->wants_metrics = true;
    parser->counts_kernel = false;
}

static bool open_table(struct parser *parser, enum table_kind kind, const struct likwid_cpu *cpus,
                       size_t count)
{
    const bool awaits_events = parser->block && parser->latest == TABLE_INFO;
    if (kind == TABLE_METRICS && !parser->block) {
        leave_out(parser, "metrics that come without their table of events cannot be used, since "
                          "every value is made from raw counts");
        return true;
    }
    if (kind == TABLE_INFO ? awaits_events
                           : kind == TABLE_METRICS && parser->latest != TABLE_EVENTS)
        return fail_damaged(parser, "this table does not follow a table of events");
    if (kind != TABLE_METRICS && !awaits_events)
        start_block(parser, cpus, count);
    else if (!has_cpus(parser->block, cpus, count))
        return fail_damaged(parser, "this table has other CPUs than the one before it");
    parser->latest = kind;
    parser->table = (struct table){.kind = kind,
                                   .line = parser->line.cursor.number,
                                   .is_boxed = parser->line.is_boxed,
                                   .stated_rows = parser->title.row_count};
    parser->title =
        (struct likwid_title){.row_count = kind == TABLE_INFO ? parser->title.row_count : 0};
    return true;
}

static bool read_heading(struct parser *parser, enum table_kind kind)
{
    const struct likwid_line *line = &parser->line;
    const bool has_counters = same_text_any_case(likwid_cell(line, 1), "Counter");
    const size_t first = has_counters ? 2 : 1;
    const char *first_column = likwid_cell(line, first);
    size_t count;
    const struct likwid_cpu *cpus = read_cpus(parser, first, &count);
    if (cpus && kind == TABLE_EVENTS && !has_counters)
        return LIKWID_FAIL(parser->file, line->cursor.number,
                           "this table has no Counter column, as in LIKWID 3, so a core's events "
                           "cannot be told from a socket's; measure with LIKWID 4 or later");
    if (cpus)
        return open_table(parser, kind, cpus, count);
    if (starts_with(first_column, "GPU "))
        leave_out(parser, "the tables of GPUs are left out, since the report covers CPUs only");
    else if (has_counters && word_index(first_column, WORDS("Sum", "Min", "Max")) < 0)
        return fail_damaged(parser, "this heading's columns are not CPUs");
    return true;
}

static void read_title(struct parser *parser)
{
    const struct likwid_title *title = &parser->line.title;
    struct arena *arena = &parser->file->arena;
    const bool completes =
        !parser->title.group && parser->title_line + 1 == parser->line.cursor.number;
    const char *earlier_region = completes ? parser->title.region : NULL;
    parser->title = (struct likwid_title){
        title->region ? arena_format(arena, "%s", title->region) : earlier_region,
        title->group_name ? arena_format(arena, "%s", title->group_name) : NULL, title->group,
        title->row_count};
    parser->title_line = parser->line.cursor.number;
}

static bool read_other(struct parser *parser)
{
    const struct likwid_line *line = &parser->line;
    if (likwid_has_heading(line->text))
        return LIKWID_FAIL(parser->file, line->cursor.number,
                           "other text stands before this table's heading; remove the labels that "
                           "a launcher or --outprefix put on each line, and if several processes "
                           "wrote here, %s",
                           LIKWID_MIXED_ADVICE);
    return likwid_timeline_see(&parser->timeline, &parser->runs, line);
}

static bool read_outside_table(struct parser *parser)
{
    if (!likwid_runs_see(&parser->runs, &parser->line))
        return false;
    switch (parser->line.kind) {
    case LIKWID_LINE_INFO_HEADING:
        return read_heading(parser, TABLE_INFO);
    case LIKWID_LINE_EVENT_HEADING:
        return read_heading(parser, TABLE_EVENTS);
    case LIKWID_LINE_METRIC_HEADING:
        return read_heading(parser, TABLE_METRICS);
    case LIKWID_LINE_OTHER:
        return read_other(parser);
    case LIKWID_LINE_TITLE:
        read_title(parser);
        break;
    case LIKWID_LINE_LATER_TITLE: /* its region is not trusted: likwid-mpirun 4.3 calls it nil */
        parser->title = (struct likwid_title){.row_count = parser->line.title.row_count};
        break;
    case LIKWID_LINE_RULE:
        parser->title = (struct likwid_title){0};
        break;
    default:
        break;
    }
    return true;
}

/* Messages on standard error may come between the rows. */
static bool is_row(const struct parser *parser)
{
    const struct likwid_line *line = &parser->line;
    if (parser->table.is_boxed)
        return line->is_boxed || strchr(line->text, '|');
    return line->cell_count > 1 && !starts_with(line->text, "DEBUG");
}

/* Old CSV states no number of rows, so its tables end at the first line that does not fit. */
static bool ends_table(const struct parser *parser)
{
    const struct table *table = &parser->table;
    const struct likwid_line *line = &parser->line;
    if (line->kind == LIKWID_LINE_BLANK || line->kind == LIKWID_LINE_BORDER)
        return false;
    if (line->kind != LIKWID_LINE_OTHER)
        return true;
    if (table->is_boxed || table->kind == TABLE_INFO)
        return false;
    const size_t names = table->kind == TABLE_EVENTS ? 2 : 1;
    return table->stated_rows ? is_whole(table)
                              : line->cell_count != names + parser->block->cpu_count;
}

static bool may_be_cut(const struct likwid_line *line)
{
    return !line->cursor.is_ended && line->kind != LIKWID_LINE_BLANK &&
           !(line->kind == LIKWID_LINE_BORDER && ends_with_any_case(line->text, "+"));
}

static bool read_line(struct parser *parser)
{
    if (may_be_cut(&parser->line))
        note_unended_line(parser->file->run, parser->file->path, parser->line.cursor.number);
    if (parser->table.kind != TABLE_NONE && ends_table(parser) && !close_table(parser))
        return false;
    if (parser->table.kind == TABLE_NONE)
        return read_outside_table(parser);
    if (parser->line.kind == LIKWID_LINE_BORDER)
        return ++parser->table.borders < 2 || close_table(parser);
    return !is_row(parser) || read_row(parser);
}

static bool check_end(struct parser *parser)
{
    struct likwid_file *file = parser->file;
    const bool has_title = parser->title.group && (parser->title.region || parser->title.row_count);
    if (has_title || (parser->block && parser->latest == TABLE_INFO))
        return fail_damaged(parser, "the file ends before the counts that it announces");
    if (parser->block && parser->wants_metrics)
        run_note(file->run, NOTE_WARNING,
                 "%s:%zu: the file ends before its last table of metrics does, so it may be cut "
                 "short and lack later regions, groups or runs",
                 file->path, parser->line.cursor.number);
    if (file->session_count)
        return true;
    return LIKWID_FAIL(file, parser->line.cursor.number,
                       "LIKWID's output holds no counts of a CPU: %s",
                       parser->left_out ? parser->left_out
                                        : "see its messages in the file; with -m, the program must "
                                          "be built with -DLIKWID_PERFMON and close its markers");
}

bool likwid_tables_read(struct likwid_file *file, const char *text)
{
    struct parser parser = {.file = file,
                            .line = {.cursor = {.path = file->path, .next = text}},
                            .runs = {.file = file}};
    bool sound = true;
    while (sound && likwid_line_next(&parser.line))
        sound = read_line(&parser);
    sound = sound && close_table(&parser) && check_end(&parser);
    likwid_runs_finish(&parser.runs);
    likwid_timeline_free(&parser.timeline);
    likwid_line_free(&parser.line);
    free(parser.events);
    names_free(&parser.counters);
    return sound;
}
