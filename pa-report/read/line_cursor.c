#include "pa-report/read/line_cursor.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/util/memory.h"

char *line_next(struct line_cursor *cursor)
{
    if (!*cursor->next)
        return NULL;
    const char *end = strchr(cursor->next, '\n');
    cursor->is_ended = end != NULL;
    cursor->number++;
    cursor->line.length = 0;
    text_add_bytes(&cursor->line, cursor->next,
                   end ? (size_t)(end - cursor->next) : strlen(cursor->next));
    cursor->next += cursor->line.length + cursor->is_ended;
    return cursor->line.data;
}

void line_cursor_free(struct line_cursor *cursor)
{
    free(cursor->line.data);
    cursor->line = (struct text){0};
}

void line_error(const struct line_cursor *cursor, struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *cause = format_text_list(format, arguments);
    va_end(arguments);
    error_set(error, "%s:%zu: %s", cursor->path, cursor->number, cause);
}

char *trim(char *text, const char *edges)
{
    text += strspn(text, edges);
    for (size_t length = strlen(text); length && strchr(edges, text[length - 1]);)
        text[--length] = '\0';
    return text;
}

bool take_prefix_any_case(const char **text, const char *prefix)
{
    const bool found = strncasecmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

bool take_small_number(const char **text, uint32_t *number)
{
    const size_t digits = strspn(*text, DIGITS);
    if (!digits || digits > 9)
        return false;
    *number = (uint32_t)strtoul(*text, NULL, 10);
    *text += digits;
    return true;
}
