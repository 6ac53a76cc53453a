/* Records of CSV text, with their line numbers, over libcsv. */
#ifndef CORE_UTIL_CSV_READER_H
#define CORE_UTIL_CSV_READER_H

#include <stddef.h>

#include "core/util/error.h"

/* Valid until the next call on its reader. */
struct csv_record {
    struct csv_reader *reader;
    const char *path;
    size_t line;
    const char *const *fields; /* without surrounding blanks, unless quoted */
    size_t field_count;        /* up to the last field that is not empty */
    size_t written_count;      /* with the empty ones at its end */
    bool may_be_cut;           /* the text ends in this record with neither newline nor quote */
};

enum csv_step { CSV_RECORD, CSV_END, CSV_FAILED };

struct csv_reader;

/* `path` is for messages; it and `text` must outlive the reader. The delimiter (comma, semicolon,
 * tab or bar) is taken from the text. */
struct csv_reader *csv_reader_open(const char *path, const char *text);
/* Skips records whose fields are all empty. */
enum csv_step csv_reader_next(struct csv_reader *reader, struct csv_record *record,
                              struct error *error);
/* Lets `take` move the start of the next line over whole lines. Both return how many those were. */
size_t csv_reader_skim(struct csv_reader *reader, size_t (*take)(void *context, const char **line),
                       void *context);
void csv_reader_close(struct csv_reader *reader);

/* The decimal marks that the numbers of the record's file show, by a fraction or by their groups:
 * "", ".", "," or, if they disagree, ".,". The first call reads the whole text. */
const char *csv_decimal_marks(const struct csv_record *record);
/* That mark if there is just one; else 0. */
char csv_decimal_mark(const struct csv_record *record);

/* The field, or "" past the record's end. */
static inline const char *csv_field(const struct csv_record *record, size_t index)
{
    return index < record->field_count ? record->fields[index] : "";
}

/* Sets "PATH:LINE: message". */
void csv_record_error(const struct csv_record *record, struct error *error, const char *format, ...)
    PRINTF_LIKE(3, 4);
#define CSV_FAIL(...) (csv_record_error(__VA_ARGS__), false)

#endif
