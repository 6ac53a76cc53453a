/* Text fields in the CSV that we write. */
#ifndef CORE_UTIL_CSV_TEXT_H
#define CORE_UTIL_CSV_TEXT_H

#include "core/util/text.h"

/* Writes one field, made printable and quoted where needed. Text that a spreadsheet would run as
 * a formula, or that starts with an apostrophe, gets an apostrophe in front. */
void csv_write_text(FILE *file, const char *text);
/* The same, at the end of a line in memory. */
void csv_append_text(struct text *line, const char *text);

bool csv_needs_guard(const char *text);

/* Undoes that apostrophe. */
static inline const char *csv_unguarded(const char *field)
{
    return field[0] == '\'' && csv_needs_guard(field + 1) ? field + 1 : field;
}

#endif
