/* The CSV of pmu-tools' toplev -x: docs/inputs.md. It has shares and no counts. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/read/fields.h"
#include "pa-report/read/imported_passes.h"
#include "pa-report/read/line_cursor.h"
#include "pa-report/read/printed_figures.h"
#include "pa-report/read/reader.h"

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
    size_t left_out;
    struct error *error;
};

static bool is_heading(const char *line)
{
    return strlen(line) < 200 && strcasestr(line, "Multiplex") && strcasestr(line, "Area") &&
           strcasestr(line, "Value");
}

static bool recognise(const char *text)
{
    struct line_cursor cursor = {.next = strcasestr(text, "Multiplex") ? text : ""};
    bool found = false;
    while (!found && line_next(&cursor))
        found = is_heading(cursor.line.data);
    line_cursor_free(&cursor);
    return found;
}

static const char *field_of(const struct toplev *toplev, const struct csv_record *record,
                            enum field field)
{
    return csv_field(record, toplev->fields[field]);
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

static bool read_stamp(struct toplev *toplev, const struct csv_record *record)
{
    double seconds;
    if (toplev->fields[STAMP] == NO_FIELD)
        return true;
    if (!field_read_amount(record, toplev->fields[STAMP], "Timestamp", &seconds, toplev->error))
        return false;
    const uint64_t stamp_ns = seconds < 1e9 ? (uint64_t)round(seconds * 1e9) : 0;
    if (!stamp_ns || stamp_ns < toplev->stamp_ns)
        return CSV_FAIL(record, toplev->error,
                        "the time stamp does not follow the one before; give each run of toplev a "
                        "file of its own");
    toplev->start_ns = stamp_ns > toplev->stamp_ns ? toplev->stamp_ns : toplev->start_ns;
    toplev->stamp_ns = stamp_ns;
    return true;
}

/* A core's threads have rows of their own for some nodes, which would count the core twice. */
static bool is_thread_of_core(const char *place)
{
    const char *thread = strstr(place, "-T");
    return thread && isdigit((unsigned char)thread[2]);
}

static bool read_row(struct toplev *toplev, const struct csv_record *record)
{
    struct count_grid *grid = &toplev->grid;
    const char *place = field_of(toplev, record, CPUS);
    const char *cell = field_of(toplev, record, VALUE);
    if (same_text_any_case(field_of(toplev, record, STAMP), "SUMMARY") || *record->fields[0] == '#')
        return true;
    if (*field_of(toplev, record, UNIT) != '%' || is_thread_of_core(place)) {
        toplev->left_out += *field_of(toplev, record, UNIT) != '\0';
        return true;
    }
    double value = NAN;
    double running = 100;
    if (!field_is_blank(cell) && !same_text_any_case(cell, "nan") &&
        !parse_saved_real(cell, &value))
        return CSV_FAIL(record, toplev->error,
                        "the share '%.60s' is not a number; restore the original file", cell);
    if (!read_stamp(toplev, record))
        return false;
    const bool is_scaled =
        parse_saved_real(field_of(toplev, record, MULTIPLEX), &running) && running < 100;
    const uint32_t thread = grid_thread(grid, 0, *place ? THREAD_CORE : THREAD_UNNAMED,
                                        names_add(&toplev->places, place), place);
    const size_t row = grid_row(grid, WHOLE_PROGRAM, thread, toplev->stamp_ns, record->line);
    const double length = (double)(toplev->stamp_ns - toplev->start_ns);
    if (length > 0 && !grid_column(grid, ELAPSED_EVENT, NULL)->counted[row])
        column_add(grid_column(grid, ELAPSED_EVENT, NULL), row, length);
    AUTO_FREE char *name = figure_name(field_of(toplev, record, AREA));
    printed_add(
        grid, row, length > 0 ? length : PRINTED_PLAIN_WEIGHT,
        &(struct printed_figure){name, "%", value, is_scaled ? BASIS_SCALED : BASIS_MEASURED});
    return grid_check_size(grid, ++toplev->given, record->line, toplev->error);
}

static bool read_rows(struct toplev *toplev, const char *text)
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
            sound = !recording->line || read_row(toplev, &record);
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
    return sound && step == CSV_END &&
           (toplev->given || FAIL(toplev->error,
                                  "%s:1: toplev's CSV holds no share; write them all with: toplev "
                                  "-l2 -v -x, -o toplev.csv PROGRAM",
                                  recording->path));
}

static void describe(const struct toplev *toplev)
{
    struct run *run = toplev->grid.run;
    struct recording *recording = toplev->grid.recording;
    recording_add_trait(recording, "source", "toplev", recording->line);
    run_info_set(&recording->facts, "Collected by", "toplev");
    recording->source = (struct count_source){.is_general_tool = true};
    if (toplev->left_out)
        run_note(run, NOTE_WARNING,
                 "%s: %zu rows are left out, as they are no shares, or are of one thread of a core",
                 recording->path, toplev->left_out);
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
    const bool sound = read_rows(&toplev, text) && grid_sum_intervals(&toplev.grid, error);
    if (sound) {
        printed_finish(&toplev.grid);
        describe(&toplev);
    }
    grid_free(&toplev.grid);
    names_free(&toplev.places);
    return sound && imported_pass_place(run, error);
}

const struct reader toplev_reader = {.recognise = recognise, .read = read_toplev};
