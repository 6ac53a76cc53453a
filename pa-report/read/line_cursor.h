/* What readers of plain text share: its lines with their numbers, and the words in a line. */
#ifndef REPORT_READ_LINE_CURSOR_H
#define REPORT_READ_LINE_CURSOR_H

#include "core/util/text.h"

#define BLANKS " \t"
#define DIGITS "0123456789"

/* Starts as {PATH, TEXT}. */
struct line_cursor {
    const char *path; /* for messages */
    const char *next;
    size_t number;
    struct text line; /* a copy without its end, which the reader may change */
    bool is_ended;    /* else it is the last, and may be cut short */
};

/* NULL at the end of the text. The line lasts until the next call. */
char *line_next(struct line_cursor *cursor);
void line_cursor_free(struct line_cursor *cursor);

/* For `return LINE_FAIL(...)`: sets "PATH:LINE: message". */
void line_error(const struct line_cursor *cursor, struct error *error, const char *format, ...)
    PRINTF_LIKE(3, 4);
#define LINE_FAIL(...) (line_error(__VA_ARGS__), false)

static inline const char *skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

/* Cuts those characters off the text's end, and returns what follows them at its start. */
char *trim(char *text, const char *edges);

/* Each steps over what it names, if *text starts with that. */
static inline bool take_prefix(const char **text, const char *prefix)
{
    const size_t length = strlen(prefix);
    const bool found = strncmp(*text, prefix, length) == 0;
    *text += found ? length : 0;
    return found;
}

bool take_prefix_any_case(const char **text, const char *prefix);
bool take_small_number(const char **text, uint32_t *number);

#endif
