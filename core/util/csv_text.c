#include "core/util/csv_text.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/text.h"

static bool needs_guard(const char *text)
{
    text += strspn(text, " ");
    /* A Japanese Excel takes the full-width forms for the same signs. */
    for (const char *const *sign = WORDS("\uff1d", "\uff0b", "\uff0d", "\uff20"); *sign; sign++)
        if (starts_with(text, *sign))
            return true;
    return *text && strchr("=+-@'", *text);
}

void csv_write_text(FILE *file, const char *text)
{
    char *printable = printable_copy(text);
    char *field = format_text("%s%s", needs_guard(printable) ? "'" : "", printable);
    if (strpbrk(field, "\",;| "))
        csv_fwrite(file, field, strlen(field));
    else
        fputs(field, file);
    free(field);
    free(printable);
}

const char *csv_unguarded(const char *field)
{
    return field[0] == '\'' && needs_guard(field + 1) ? field + 1 : field;
}
