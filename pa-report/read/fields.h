/* What readers of CSV share: columns found by their heading, and checked fields. */
#ifndef REPORT_READ_FIELDS_H
#define REPORT_READ_FIELDS_H

#include "core/counts/counts.h"
#include "core/util/csv_reader.h"
#include "core/util/number.h"

#define NO_FIELD SIZE_MAX

/* Where the heading has this name, in any letter case; else NO_FIELD. */
size_t field_find(const struct csv_record *heading, const char *name);
/* Finds each of the NULL-terminated names; the first `required` of them must be there. */
bool fields_find(const struct csv_record *heading, const char *const *names, size_t required,
                 size_t *places, struct error *error);

/* Empty, or "-". */
bool field_is_blank(const char *field);

/* Whether it is blank or no number, as in a column of notes. */
bool field_is_note(const char *field);

/* Whether the row has that many fields, and after them only notes. */
bool field_check_noted_count(const struct csv_record *record, size_t expected, struct error *error);
bool field_check_count(const struct csv_record *record, size_t expected, struct error *error);

/* The tools end every line, so a last one without an end is suspect. */
void note_unended_line(struct run *run, const char *path, size_t line);
void note_rounded_counts(struct run *run, const char *path);
void note_column_left_out(struct run *run, const char *path, const char *name, const char *content);

/* The file's decimal mark, if the field needs it to be understood; else 0. */
char field_decimal_mark(const struct csv_record *record, const char *field);
enum count_syntax field_parse_count(const struct csv_record *record, const char *field,
                                    uint64_t *count);

/* A blank field leaves *counted false. `name` is the column's, for messages. */
bool field_read_count(struct run *run, const struct csv_record *record, size_t place,
                      const char *name, uint64_t *count, bool *counted, struct error *error);

/* A real number, not negative. */
bool field_read_amount(const struct csv_record *record, size_t place, const char *name,
                       double *amount, struct error *error);

/* A rank or a thread's number. A blank field gives NO_INDEX, if it is not `required`. */
bool field_read_index(const struct csv_record *record, size_t place, const char *name,
                      bool required, uint32_t *index, struct error *error);

#endif
