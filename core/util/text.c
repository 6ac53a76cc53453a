#include "core/util/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdlib.h>
#include <strings.h>

#include "core/util/memory.h"

void text_reserve(struct text *text, size_t extra)
{
    text->capacity = 2 * (text->length + extra) + 16;
    text->data = reallocate(text->data, text->capacity, 1);
}

void text_add(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *added = format_text_list(format, arguments);
    va_end(arguments);
    text_add_string(text, added);
}

void text_flush(struct text *text, FILE *file, size_t least)
{
    if (!text->length || text->length < least)
        return;
    fwrite(text->data, 1, text->length, file);
    text->length = 0;
    text->data[0] = '\0';
}

void text_add_item(struct text *text, const char *separator, const char *item)
{
    text_add(text, "%s%s", text->length ? separator : "", item);
}

void text_add_shell_word(struct text *text, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    if (*word && !word[strspn(word, plain)]) {
        text_add(text, "%s", word);
        return;
    }
    text_add(text, "'");
    for (; *word; word++)
        text_add_bytes(text, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    text_add(text, "'");
}

bool brief_list_add(struct brief_list *list, const char *format, ...)
{
    if (list->count++ >= list->most)
        return false;
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *item = format_text_list(format, arguments);
    va_end(arguments);
    text_add_item(&list->text, list->separator, item);
    return true;
}

char *brief_list_take(struct brief_list *list)
{
    if (list->count > list->most)
        text_add(&list->text, "%sand %zu more", *list->separator == ',' ? " " : list->separator,
                 list->count - list->most);
    return text_take(&list->text);
}

void text_free(struct text *text)
{
    free(text->data);
}

char *text_take(struct text *text)
{
    char *data = text->data ? text->data : copy_text("");
    *text = (struct text){0};
    return data;
}

bool same_text_any_case(const char *a, const char *b)
{
    return (*a | ' ') == (*b | ' ') && strcasecmp(a, b) == 0;
}

bool starts_with_any(const char *text, const char *const *prefixes)
{
    while (*prefixes && !starts_with(text, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

bool ends_with_any_case(const char *text, const char *suffix)
{
    const size_t length = strlen(text);
    const size_t suffix_length = strlen(suffix);
    return length >= suffix_length && same_text_any_case(text + length - suffix_length, suffix);
}

bool fits_pattern(const char *text, const char *pattern)
{
    const bool may_fit = *pattern == *text || !isalpha((unsigned char)*pattern);
    return may_fit && fnmatch(pattern, text, 0) == 0;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

int word_index(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (same_text_any_case(word, words[i]))
            return i;
    return -1;
}

size_t utf8_decode(const char *text, uint32_t *character)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return 0;
    const size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t value = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < smallest[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *character = value;
    return length;
}

static bool is_printable(uint32_t character)
{
    const bool control = character < 0x20 || (character >= 0x7f && character < 0xa0);
    const bool noncharacter =
        (character & 0xfffe) == 0xfffe || (character >= 0xfdd0 && character <= 0xfdef);
    return !control && !noncharacter;
}

char *printable_copy(const char *text)
{
    size_t plain = 0;
    while (text[plain] >= ' ' && text[plain] <= '~')
        plain++;
    if (!text[plain])
        return copy_text(text);
    struct text copy = {0};
    while (*text) {
        uint32_t character;
        const size_t length = utf8_decode(text, &character);
        if (length && is_printable(character)) {
            text_add_bytes(&copy, text, length);
            text += length;
        } else {
            text_add(&copy, "\\x%02x", (unsigned char)*text++);
        }
    }
    return text_take(&copy);
}

/* Steps over one character and returns its width. wcwidth() would need a UTF-8 locale. */
static size_t step_width(const char **text)
{
    static const uint32_t wide[][2] = {{0x1100, 0x115f},  {0x2e80, 0xa4cf}, {0xac00, 0xd7a3},
                                       {0xf900, 0xfaff},  {0xfe30, 0xfe6f}, {0xff00, 0xff60},
                                       {0x1f300, 0x3fffd}};
    uint32_t character;
    const size_t length = utf8_decode(*text, &character);
    *text += length ? length : 1;
    for (size_t i = 0; i < COUNT_OF(wide) && character >= wide[i][0]; i++)
        if (character <= wide[i][1])
            return 2;
    return 1;
}

size_t display_width(const char *text)
{
    size_t width = 0;
    while (*text)
        width += step_width(&text);
    return width;
}

char *shortened_copy(const char *text, size_t width)
{
    size_t remaining = display_width(text);
    if (remaining <= width)
        return copy_text(text);
    if (!width)
        return copy_text("");
    const size_t room = width - 1;
    const char *head_end = text;
    size_t head = 0;
    while (head + 2 <= room - room / 3)
        head += step_width(&head_end);
    const char *tail = head_end;
    for (remaining -= head; remaining > room - head;)
        remaining -= step_width(&tail);
    return format_text("%.*s…%s", (int)(head_end - text), text, tail);
}

static size_t edit_distance(const char *a, const char *b)
{
    const size_t b_length = strlen(b);
    AUTO_FREE size_t *row = allocate(b_length + 1, sizeof *row);
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 0; a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b_length; j++) {
            size_t best = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            diagonal = row[j + 1];
            if (diagonal + 1 < best)
                best = diagonal + 1;
            row[j + 1] = row[j] + 1 < best ? row[j] + 1 : best;
        }
    }
    return row[b_length];
}

void suggestion_consider(struct suggestion *suggestion, const char *candidate)
{
    const size_t distance = edit_distance(suggestion->word, candidate);
    if (distance <= 1 + strlen(suggestion->word) / 4 &&
        (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

bool suggestion_append(const struct suggestion *suggestion, struct error *error)
{
    if (suggestion->best)
        error_set(error, "%s; did you mean '%s'?", error->text, suggestion->best);
    return false;
}
