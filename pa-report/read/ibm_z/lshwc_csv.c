/* lshwc's CSV: Date, Time, CPU and a column for each counter. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/read/fields.h"
#include "pa-report/read/ibm_z/lshwc.h"

enum { DATE, TIME, CPU, KEY_COUNT, MOST_TITLE_LINES = 20 };
static const char *const KEYS[] = {"Date", "Time", "CPU", NULL};

struct heading {
    size_t places[KEY_COUNT];
    uint32_t *numbers; /* for each field: its counter, or NO_INDEX */
    size_t field_count;
    uint32_t start;
    char date[16]; /* those of the row before, which the next CPU's repeats */
    char time[16];
};

/* "L1D_DIR_WRITES(4)" or "B4"; NO_INDEX for any other title. */
static uint32_t counter_of(const char *title)
{
    const char *bracket = strrchr(title, '(');
    if (!bracket && !(*title && strchr("BPCEMU", toupper((unsigned char)*title))))
        return NO_INDEX;
    const char *digits = bracket ? bracket + 1 : title + 1;
    char *end;
    const unsigned long number = strtoul(digits, &end, 10);
    return isdigit((unsigned char)*digits) && same_text(end, bracket ? ")" : "") &&
                   number < CPUMF_COUNTERS
               ? (uint32_t)number
               : NO_INDEX;
}

static bool is_heading(const struct csv_record *record)
{
    for (size_t i = 0; i < KEY_COUNT; i++)
        if (field_find(record, KEYS[i]) == NO_FIELD)
            return false;
    for (size_t i = 0; i < record->field_count; i++)
        if (counter_of(record->fields[i]) != NO_INDEX)
            return true;
    return false;
}

bool lshwc_csv_recognise(const char *text)
{
    struct csv_reader *reader = csv_reader_open("", text);
    struct csv_record record;
    struct error ignored;
    bool found = false;
    for (size_t i = 0;
         !found && i < MOST_TITLE_LINES && csv_reader_next(reader, &record, &ignored) == CSV_RECORD;
         i++)
        found = is_heading(&record);
    csv_reader_close(reader);
    return found;
}

static bool read_heading(struct lshwc_file *file, const struct csv_record *record,
                         struct heading *heading)
{
    bool seen[CPUMF_COUNTERS] = {false};
    heading->numbers = reallocate(heading->numbers, record->field_count, sizeof *heading->numbers);
    heading->field_count = record->field_count;
    heading->start++;
    for (size_t i = 0; i < record->field_count; i++) {
        const char *title = record->fields[i];
        const uint32_t number = heading->numbers[i] = counter_of(title);
        if (number == NO_INDEX)
            continue;
        if (seen[number])
            return CSV_FAIL(record, file->error, "counter %u has two columns; remove one",
                            (unsigned)number);
        seen[number] = true;
        if (strchr(title, '('))
            cpumf_name_counter(file->cpumf, number, title, strcspn(title, " ("));
    }
    return fields_find(record, KEYS, KEY_COUNT, heading->places, file->error);
}

static void keep_time(struct heading *heading, const char *date, const char *time)
{
    const bool fits = strlen(date) < sizeof heading->date && strlen(time) < sizeof heading->time;
    memcpy(heading->date, fits ? date : "", fits ? strlen(date) + 1 : 1);
    memcpy(heading->time, fits ? time : "", fits ? strlen(time) + 1 : 1);
}

static bool read_row(struct lshwc_file *file, const struct csv_record *record,
                     struct heading *heading)
{
    const char *date = csv_field(record, heading->places[DATE]);
    const char *time = csv_field(record, heading->places[TIME]);
    const bool has_empty_end =
        record->field_count < heading->field_count && record->written_count >= heading->field_count;
    if (!has_empty_end && !field_check_count(record, heading->field_count, file->error))
        return false;
    struct lshwc_row *row = lshwc_add_row(file, record->line);
    row->start = heading->start;
    if (*date && same_text(date, heading->date) && same_text(time, heading->time))
        row->local = row[-1].local;
    else if (parse_clock_time(date, time, &row->local))
        keep_time(heading, date, time);
    else
        return CSV_FAIL(record, file->error,
                        "'%.30s %.30s' is not a time like 2025-03-26 10:34:19, or its day and "
                        "month could be either way round; use the original "
                        "file, or format its Date and Time so",
                        date, time);
    if (!lshwc_read_label(file, row, csv_field(record, heading->places[CPU])))
        return false;
    for (size_t i = 0; i < record->field_count; i++) {
        uint64_t value;
        if (heading->numbers[i] == NO_INDEX || field_is_blank(record->fields[i]))
            continue;
        file->point = field_decimal_mark(record, record->fields[i]);
        if (!lshwc_read_number(file, record->line, record->fields[i], &value))
            return false;
        lshwc_add_count(file, heading->numbers[i], value);
    }
    return true;
}

static bool read_record(struct lshwc_file *file, const struct csv_record *record,
                        struct heading *heading)
{
    const bool is_dated = heading->numbers &&
                          isdigit((unsigned char)*csv_field(record, heading->places[DATE])) &&
                          *record->fields[0] != '#';
    if (!is_dated && is_heading(record))
        return read_heading(file, record, heading);
    /* Titles, a spreadsheet's total, and lshwc's own messages where its two streams went into one
     * file. */
    if (!is_dated &&
        (!heading->numbers || starts_with_any(record->fields[0], WORDS("lshwc:", "#", "```")) ||
         same_text_any_case(csv_field(record, heading->places[DATE]), "Total")))
        return true;
    if (record->may_be_cut && record->written_count < heading->field_count) {
        run_note(file->run, NOTE_PARTIAL, "%s:%zu: the last row is cut short, and was left out",
                 file->path, record->line);
        return true;
    }
    if (record->may_be_cut)
        note_unended_line(file->run, file->path, record->line);
    return read_row(file, record, heading);
}

bool lshwc_csv_parse(struct lshwc_file *file, const char *text)
{
    struct csv_reader *reader = csv_reader_open(file->path, text);
    struct heading heading = {0};
    struct csv_record record;
    enum csv_step step;
    do
        step = csv_reader_next(reader, &record, file->error);
    while (step == CSV_RECORD && read_record(file, &record, &heading));
    csv_reader_close(reader);
    free(heading.numbers);
    return step == CSV_END;
}
