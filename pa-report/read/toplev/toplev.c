/* The text and CSV of pmu-tools' toplev: docs/inputs.md. It has shares and no counts. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/read/fields.h"
#include "pa-report/read/imported_passes.h"
#include "pa-report/read/line_cursor.h"
#include "pa-report/read/printed_figures.h"
#include "pa-report/read/reader.h"
#include "pa-report/read/toplev/toplev_row.h"

enum field {
    AREA,
    VALUE,
    UNIT,
    REQUIRED_FIELDS,
    STAMP = REQUIRED_FIELDS,
    CPUS,
    MULTIPLEX,
    FIELD_COUNT
};

struct toplev {
    struct count_grid grid;
    size_t fields[FIELD_COUNT];
    struct names places;
    uint64_t stamp_ns; /* the interval at hand */
    uint64_t start_ns;
    size_t given;
    struct names top_shares; /* a row and a node */
    bool has_share;
    bool is_multiplexed;
    struct error *error;
};

static bool is_heading(const char *line)
{
    return strlen(line) < 200 && strcasestr(line, "Multiplex") && strcasestr(line, "Area") &&
           strcasestr(line, "Value");
}

static bool is_top_node(const char *node)
{
    return word_index(node,
                      WORDS("Frontend_Bound", "Bad_Speculation", "Backend_Bound", "Retiring")) >= 0;
}

static bool is_text_of_share(const char *line)
{
    AUTO(arena_free) struct arena arena = {0};
    struct toplev_row row;
    return strchr(line, '%') && toplev_read_text(&arena, line, &row) != TOPLEV_OTHER &&
           is_top_node(row.node);
}

static bool any_line(const char *text, bool (*test)(const char *line))
{
    struct line_cursor cursor = {.next = text};
    bool found = false;
    while (!found && line_next(&cursor))
        found = test(cursor.line.data);
    line_cursor_free(&cursor);
    return found;
}

static bool is_csv(const char *text)
{
    return strcasestr(text, "Multiplex") && any_line(text, is_heading);
}

static bool recognise(const char *text)
{
    /* Notes may hold both tools' text, and perf's has the counts. */
    return is_csv(text) || ((strstr(text, "end_Bound") || strstr(text, "Bad_Speculation") ||
                             strstr(text, " Retiring")) &&
                            !strstr(text, "Performance counter stats") &&
                            !strstr(text, "TopdownL1") && any_line(text, is_text_of_share));
}

/* perf's name for the node: Backend_Bound.Memory_Bound is tma_memory_bound. The caller frees it. */
static char *figure_name(const char *area)
{
    const char *dot = strrchr(area, '.');
    char *name = format_text("tma_%s", dot ? dot + 1 : area);
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return name;
}

static bool take_stamp(struct toplev *toplev, double seconds, size_t line)
{
    const uint64_t stamp_ns = seconds > 0 && seconds < 1e9 ? (uint64_t)round(seconds * 1e9) : 0;
    if (!stamp_ns || stamp_ns < toplev->stamp_ns)
        return FAIL(toplev->error,
                    "%s:%zu: the time stamp does not follow the one before; give each run of "
                    "toplev a file of its own",
                    toplev->grid.recording->path, line);
    toplev->start_ns = stamp_ns > toplev->stamp_ns ? toplev->stamp_ns : toplev->start_ns;
    toplev->stamp_ns = stamp_ns;
    return true;
}

/* Of the core's name in that of one of its threads, or of the whole name. */
static size_t core_length(const char *place)
{
    const char *thread = strstr(place, "-T");
    return thread && isdigit((unsigned char)thread[2]) ? (size_t)(thread - place) : strlen(place);
}

static size_t find_row(struct toplev *toplev, const char *place, size_t line)
{
    struct count_grid *grid = &toplev->grid;
    const uint32_t core = names_add_bytes(&toplev->places, place, core_length(place));
    const uint32_t thread = grid_thread(grid, 0, *place ? THREAD_CORE : THREAD_UNNAMED, core,
                                        toplev->places.items[core]);
    const size_t row = grid_row(grid, WHOLE_PROGRAM, thread, toplev->stamp_ns, line);
    const double length = (double)(toplev->stamp_ns - toplev->start_ns);
    if (length > 0 && !grid_column(grid, ELAPSED_EVENT, NULL)->counted[row])
        column_add(grid_column(grid, ELAPSED_EVENT, NULL), row, length);
    return row;
}

static void add_figure(struct toplev *toplev, const struct toplev_row *given, size_t row,
                       const char *name, const char *unit)
{
    const double length = (double)(toplev->stamp_ns - toplev->start_ns);
    printed_add(&toplev->grid, row, length > 0 ? length : PRINTED_PLAIN_WEIGHT,
                &(struct printed_figure){name, unit, given->value,
                                         given->running < 100 ? BASIS_SCALED : BASIS_MEASURED});
}

static void add_time(struct toplev *toplev, double seconds, size_t row)
{
    struct count_column *elapsed = grid_column(&toplev->grid, ELAPSED_EVENT, NULL);
    if (!elapsed->counted[row] && seconds > 0 && seconds < 1e9)
        column_add(elapsed, row, seconds * 1e9);
}

static bool add_share(struct toplev *toplev, const struct toplev_row *given, size_t row,
                      size_t line)
{
    AUTO_FREE char *name = figure_name(given->node);
    AUTO_FREE char *key = format_text("%zu %s", row, given->node);
    const uint32_t known = toplev->top_shares.count;
    if (is_top_node(given->node) && names_add(&toplev->top_shares, key) < known)
        return FAIL(toplev->error,
                    "%s:%zu: %s comes a second time; give each run of toplev a file of its own",
                    toplev->grid.recording->path, line, given->node);
    toplev->has_share = true;
    add_figure(toplev, given, row, name, "%");
    return true;
}

static bool add_row(struct toplev *toplev, const struct toplev_row *given, size_t line)
{
    if (given->has_stamp && !take_stamp(toplev, given->stamp, line))
        return false;
    if (same_text(given->node, "MUX")) {
        toplev->is_multiplexed |= given->value < 100;
        return true;
    }
    /* Figures of the whole machine have no row beside those of its cores. */
    if (toplev->places.count && !*toplev->places.items[0] != !*given->place)
        return true;
    const size_t row = find_row(toplev, given->place, line);
    const bool is_of_thread = given->place[core_length(given->place)] != '\0';
    const int unit_length = (int)strcspn(given->unit, "<");
    AUTO_FREE char *unit = format_text("%.*s", unit_length, given->unit);
    AUTO_FREE char *label = format_text(*unit ? "%s [%s]" : "%s", given->node, trim(unit, " "));
    recording_add_quote(toplev->grid.recording,
                        (struct quote){.group = is_of_thread ? given->place : "",
                                       .name = label,
                                       .value = given->value,
                                       .row = (uint32_t)row});
    if (same_text(given->node, "Time") && same_text(unit, "Seconds"))
        add_time(toplev, given->value, row);
    /* The mean of several cores' IPC would need their cycles. */
    if (same_text(given->node, "IPC") && !*given->place)
        add_figure(toplev, given, row, "insn_per_cycle", "ratio");
    /* A core's threads have rows of their own for some nodes, which would count the core twice. */
    const bool is_share = *unit == '%' && !is_of_thread;
    return (!is_share || add_share(toplev, given, row, line)) &&
           grid_check_size(&toplev->grid, ++toplev->given, line, toplev->error);
}

static const char *field_of(const struct toplev *toplev, const struct csv_record *record,
                            enum field field)
{
    return csv_field(record, toplev->fields[field]);
}

static bool read_record(struct toplev *toplev, const struct csv_record *record)
{
    const char *cell = field_of(toplev, record, VALUE);
    struct toplev_row row = {.has_stamp = toplev->fields[STAMP] != NO_FIELD,
                             .place = field_of(toplev, record, CPUS),
                             .node = field_of(toplev, record, AREA),
                             .unit = field_of(toplev, record, UNIT)};
    if (same_text_any_case(field_of(toplev, record, STAMP), "SUMMARY") || *record->fields[0] == '#')
        return true;
    if (!parse_saved_real(cell, &row.value)) {
        row.value = NAN;
        if (*row.unit != '%')
            return true;
        if (!field_is_blank(cell) && !same_text_any_case(cell, "nan"))
            return CSV_FAIL(record, toplev->error,
                            "the share '%.60s' is not a number; restore the original file", cell);
    }
    if (!parse_saved_real(field_of(toplev, record, MULTIPLEX), &row.running))
        row.running = 100;
    return (!row.has_stamp || field_read_amount(record, toplev->fields[STAMP], "Timestamp",
                                                &row.stamp, toplev->error)) &&
           add_row(toplev, &row, record->line);
}

static bool read_csv(struct toplev *toplev, const char *text)
{
    struct recording *recording = toplev->grid.recording;
    struct csv_reader *reader = csv_reader_open(recording->path, text);
    struct csv_record record;
    enum csv_step step = CSV_END;
    bool sound = true;
    while (sound && (step = csv_reader_next(reader, &record, toplev->error)) == CSV_RECORD) {
        if (record.may_be_cut)
            note_unended_line(toplev->grid.run, recording->path, record.line);
        if (field_find(&record, "Area") == NO_FIELD) {
            sound = !recording->line || read_record(toplev, &record);
        } else if (recording->line) {
            sound = CSV_FAIL(&record, toplev->error,
                             "a second heading; give each run of toplev a file of its own");
        } else {
            recording->line = (uint32_t)record.line;
            sound = fields_find(&record,
                                WORDS("Area", "Value", "Unit", "Timestamp", "CPUs", "Multiplex"),
                                REQUIRED_FIELDS, toplev->fields, toplev->error);
        }
    }
    csv_reader_close(reader);
    return sound && step == CSV_END;
}

static bool read_lines(struct toplev *toplev, const char *text)
{
    struct recording *recording = toplev->grid.recording;
    struct line_cursor cursor = {.path = recording->path, .next = text};
    bool sound = true;
    for (const char *line; sound && (line = line_next(&cursor));) {
        AUTO(arena_free) struct arena arena = {0};
        struct toplev_row row;
        const enum toplev_line kind = toplev_read_text(&arena, line, &row);
        if (kind == TOPLEV_COLUMNS && is_top_node(row.node))
            sound = LINE_FAIL(&cursor, toplev->error,
                              "this is toplev's table with a column for each CPU; run it without "
                              "--columns");
        /* --drilldown runs the program again for each level. The first of each share is kept. */
        if (starts_with(line, "Rerunning workload"))
            names_free(&toplev->top_shares);
        if (kind != TOPLEV_ROW)
            continue;
        if (!cursor.is_ended)
            note_unended_line(toplev->grid.run, recording->path, cursor.number);
        recording->line = recording->line ? recording->line : (uint32_t)cursor.number;
        sound = add_row(toplev, &row, cursor.number);
    }
    line_cursor_free(&cursor);
    return sound;
}

static void describe(const struct toplev *toplev)
{
    struct run *run = toplev->grid.run;
    struct recording *recording = toplev->grid.recording;
    recording_add_trait(recording, "source", "toplev", recording->line);
    run_info_set(&recording->facts, "Collected by", "toplev");
    recording->source = (struct count_source){.is_general_tool = true};
    for (size_t i = 0; toplev->is_multiplexed && i < recording->column_count; i++)
        if (starts_with(recording->columns[i].event, PRINTED_PREFIX))
            recording->columns[i].basis = BASIS_SCALED;
    if (toplev->places.count > 1)
        run_note(
            run, NOTE_WARNING,
            "toplev gives no cycles, so a total of its shares is a plain mean, in which an idle "
            "core weighs as much as a busy one");
    run_note(run, NOTE_REMARK,
             "without -v, toplev leaves out the shares under its limits, and their totals are n/a");
}

static bool read_toplev(const char *path, const char *text, struct run *run, struct error *error)
{
    struct toplev toplev = {.grid = {.run = run, .recording = run_add_recording(run, path)},
                            .error = error};
    bool sound = (is_csv(text) ? read_csv(&toplev, text) : read_lines(&toplev, text)) &&
                 (toplev.has_share || FAIL(error,
                                           "%s:1: toplev's output holds no share of a core; write "
                                           "them all with: toplev -l2 -v -o toplev.txt PROGRAM",
                                           path));
    printed_drop_spoilt(&toplev.grid);
    sound = sound && grid_sum_intervals(&toplev.grid, error);
    if (sound) {
        printed_finish(&toplev.grid);
        describe(&toplev);
    }
    grid_free(&toplev.grid);
    names_free(&toplev.places);
    names_free(&toplev.top_shares);
    return sound && imported_pass_place(run, error);
}

const struct reader toplev_reader = {.recognise = recognise, .read = read_toplev};
