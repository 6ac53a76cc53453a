/* Strings: building them, comparing them, and making users' bytes safe to show. */
#ifndef CORE_UTIL_TEXT_H
#define CORE_UTIL_TEXT_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "core/util/error.h"

/* A growing string. Starts as {0}; `data` is NULL until something is added. */
struct text {
    char *data;
    size_t length;
    size_t capacity;
};

/* Makes room for `extra` more bytes, and then some. */
void text_reserve(struct text *text, size_t extra);

static inline void text_add_bytes(struct text *text, const char *bytes, size_t length)
{
    if (!text->data || text->length + length >= text->capacity)
        text_reserve(text, length);
    char *end = text->data + text->length;
    text->length += length;
    if (length)
        memcpy(end, bytes, length);
    end[length] = '\0';
}

static inline void text_add_string(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds `separator` first, unless the text is empty. */
void text_add_item(struct text *text, const char *separator, const char *item);
/* Adds the word, in quotes if a shell would change it. */
void text_add_shell_word(struct text *text, const char *word);
/* Hands the string over, never NULL, and leaves `text` empty. */
char *text_take(struct text *text);
void text_free(struct text *text);

/* Joins items, but names only the first few, as in "a, b and 3 more". */
struct brief_list {
    const char *separator;
    size_t most;
    size_t count;
    struct text text;
};
#define BRIEF_LIST(between, named)                                                                 \
    {                                                                                              \
        .separator = (between), .most = (named)                                                    \
    }

/* Counts the item, and returns whether it is named; then more may be added to `text`. */
bool brief_list_add(struct brief_list *list, const char *format, ...) PRINTF_LIKE(2, 3);
/* Hands the string over, never NULL. */
char *brief_list_take(struct brief_list *list);

/* Writes the text out and empties it, if it has at least `least` bytes. TEXT_BLOCK makes for few
 * system calls. */
void text_flush(struct text *text, FILE *file, size_t least);
enum { TEXT_BLOCK = 1 << 17 };

/* How many bytes at the start are letters, digits or one of % . / : _, which CSV, JSON and XML all
 * take as they are. Most names have no others. */
static inline size_t plain_length(const char *text)
{
    __extension__ static const bool is_plain[256] = {
        ['%'] = 1, ['.' ... ':'] = 1, ['A' ... 'Z'] = 1, ['_'] = 1, ['a' ... 'z'] = 1};
    size_t length = 0;
    while (is_plain[(unsigned char)text[length]])
        length++;
    return length;
}

/* Most comparisons fail at the first byte, and are spared the call. */
static inline bool same_text(const char *a, const char *b)
{
    return *a == *b && strcmp(a, b) == 0;
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return !*prefix || (*text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0);
}

bool same_text_any_case(const char *a, const char *b);
bool starts_with_any(const char *text, const char *const *prefixes);
bool ends_with_any_case(const char *text, const char *suffix);
/* Whether the text fits a shell pattern, such as solve*. */
bool fits_pattern(const char *text, const char *pattern);

/* What follows a path's last slash. */
const char *base_name(const char *path);

/* Index of `word` in a NULL-terminated list, ignoring case; -1 if it is not there. */
int word_index(const char *word, const char *const *words);
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Decodes one character. Returns its length in bytes, or 0 if it is not valid UTF-8. */
size_t utf8_decode(const char *text, uint32_t *character);

/* A copy that is valid in XML, JSON and on a terminal: control characters and bytes that are not
 * UTF-8 become \xNN, so different names stay different. The caller frees it. */
char *printable_copy(const char *text);

/* Terminal cells that printable text takes; East Asian characters take two. */
size_t display_width(const char *text);
/* A copy of at most `width` cells, with an ellipsis in the middle if it was longer. */
char *shortened_copy(const char *text, size_t width);

/* Finds the candidate that a mistyped word most likely meant. Starts as {.word = WORD}. */
struct suggestion {
    const char *word;
    const char *best; /* NULL while nothing is close */
    size_t distance;
};

void suggestion_consider(struct suggestion *suggestion, const char *candidate);
/* Appends "; did you mean 'BEST'?" to the error if there is one. Returns false. */
bool suggestion_append(const struct suggestion *suggestion, struct error *error);

#endif
