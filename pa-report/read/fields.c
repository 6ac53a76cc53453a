#include "pa-report/read/fields.h"

#include <string.h>

#include "core/util/text.h"

size_t field_find(const struct csv_record *heading, const char *name)
{
    for (size_t i = 0; i < heading->field_count; i++)
        if (same_text_any_case(heading->fields[i], name))
            return i;
    return NO_FIELD;
}

bool fields_find(const struct csv_record *heading, const char *const *names, size_t required,
                 size_t *places, struct error *error)
{
    for (size_t i = 0; names[i]; i++) {
        places[i] = field_find(heading, names[i]);
        if (places[i] == NO_FIELD && i < required)
            return CSV_FAIL(heading, error,
                            "the heading has no column '%s'; the file looks cut short or edited",
                            names[i]);
    }
    return true;
}

bool field_is_blank(const char *field)
{
    return !field[0] || (field[0] == '-' && !field[1]);
}

bool field_check_count(const struct csv_record *record, size_t expected, struct error *error)
{
    if (record->field_count < expected)
        return CSV_FAIL(record, error,
                        "the row ends after %zu of %zu fields; the file looks cut short, so copy "
                        "it again",
                        record->field_count, expected);
    if (record->field_count > expected)
        return CSV_FAIL(record, error,
                        "the row has %zu fields and its heading %zu; quote any field that holds "
                        "the delimiter",
                        record->field_count, expected);
    return true;
}

bool field_is_note(const char *field)
{
    return parse_count(field, &(uint64_t){0}) == COUNT_NOT_A_NUMBER;
}

bool field_check_noted_count(const struct csv_record *record, size_t expected, struct error *error)
{
    size_t count = record->field_count;
    while (count > expected && field_is_note(record->fields[count - 1]))
        count--;
    return count == expected || field_check_count(record, expected, error);
}

void note_unended_line(struct run *run, const char *path, size_t line)
{
    run_note(run, NOTE_WARNING,
             "%s:%zu: the last line has no end, so the file and its last count may be cut short",
             path, line);
}

void note_rounded_counts(struct run *run, const char *path)
{
    run_note(run, NOTE_WARNING,
             "%s: a spreadsheet rounded counts to a few digits, as in 1.23E+11, so differences "
             "between them may be wrong; use the original file if you have it",
             path);
}

void note_column_left_out(struct run *run, const char *path, const char *name, const char *content)
{
    run_note(run, NOTE_WARNING, "%s: '%s' is left out: it holds %s, not counts", path, name,
             content);
}

char field_decimal_mark(const struct csv_record *record, const char *field)
{
    const size_t length = strlen(field);
    const bool may_be_open = length >= strlen("1.000") && length <= strlen("100.000") &&
                             *field != '0' &&
                             (field[length - 4] == '.' || field[length - 4] == ',');
    return (char)(may_be_open ? csv_decimal_mark(record) : 0);
}

enum count_syntax field_parse_count(const struct csv_record *record, const char *field,
                                    uint64_t *count)
{
    return parse_plain_count(field, count)
               ? COUNT_OK
               : parse_marked_count(field, field_decimal_mark(record, field), count);
}

bool field_read_count(struct run *run, const struct csv_record *record, size_t place,
                      const char *name, uint64_t *count, bool *counted, struct error *error)
{
    const char *field = csv_field(record, place);
    *counted = !field_is_blank(field);
    const enum count_syntax syntax = *counted ? field_parse_count(record, field, count) : COUNT_OK;
    if (syntax == COUNT_ROUNDED)
        note_rounded_counts(run, record->path);
    else if (syntax != COUNT_OK)
        return CSV_FAIL(record, error, "the count '%.60s' under %s %s; restore the original file",
                        field, name, count_syntax_problem(syntax));
    return true;
}

bool field_read_amount(const struct csv_record *record, size_t place, const char *name,
                       double *amount, struct error *error)
{
    const char *field = csv_field(record, place);
    uint64_t whole;
    if (parse_plain_count(field, &whole))
        *amount = (double)whole;
    else if (!parse_marked_real(field, field_decimal_mark(record, field), amount) || *amount < 0)
        return CSV_FAIL(record, error,
                        "'%.60s' under %s is not a number of 0 or more; restore the original file",
                        field, name);
    return true;
}

bool field_read_index(const struct csv_record *record, size_t place, const char *name,
                      bool required, uint32_t *index, struct error *error)
{
    const char *field = csv_field(record, place);
    uint64_t value = NO_INDEX;
    if ((required || !field_is_blank(field)) &&
        (field_parse_count(record, field, &value) != COUNT_OK || value > INT32_MAX))
        return CSV_FAIL(
            record, error,
            "'%.60s' under %s is not a whole number from 0 to %d; restore the original file", field,
            name, INT32_MAX);
    *index = (uint32_t)value;
    return true;
}
