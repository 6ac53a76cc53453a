#include "core/util/csv_text.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"

bool csv_needs_guard(const char *text)
{
    text += strspn(text, " ");
    /* A Japanese Excel takes the full-width forms for the same signs. */
    for (const char *const *sign = WORDS("\uff1d", "\uff0b", "\uff0d", "\uff20"); *sign; sign++)
        if (starts_with(text, *sign))
            return true;
    return *text && strchr("=+-@'", *text);
}

void csv_append_text(struct text *line, const char *text)
{
    AUTO_FREE char *printable = printable_copy(text);
    AUTO_FREE char *field = format_text("%s%s", csv_needs_guard(printable) ? "'" : "", printable);
    AUTO_FREE char *quoted = allocate(2 * strlen(field) + 3, 1);
    csv_write(quoted, 2 * strlen(field) + 2, field, strlen(field));
    text_add_string(line, strpbrk(field, "\",;| ") ? quoted : field);
}

void csv_write_text(FILE *file, const char *text)
{
    AUTO(text_free) struct text field = {0};
    if (text[plain_length(text)])
        csv_append_text(&field, text);
    fputs(field.data ? field.data : text, file);
}
