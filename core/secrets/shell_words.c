#include "core/secrets/shell_words.h"

#include <string.h>

#include "core/util/text.h"

struct separator {
    size_t length; /* 0 if there is none */
    bool ends_command;
};

static struct separator separator_at(const char *text, enum quoting quoting)
{
    if (starts_with_any(text, WORDS("\\x09", "\\x0a", "\\x0d")))
        return (struct separator){4, text[3] != '9'};
    if (quoting == QUOTED_FOR_SHELL && starts_with(text, "\\\\x0a"))
        return (struct separator){5, false}; /* the line goes on */
    if (*text && strchr(quoting == QUOTED_FOR_SHELL ? "\n;&|()`" : "\n", *text))
        return (struct separator){1, true};
    return (struct separator){*text == ' ' || *text == '\t', false};
}

/* Each of these returns where the word goes on. */
static const char *take_quoted(const char *at, struct text *value)
{
    const char quote = *at++;
    for (; *at && *at != quote; at++) {
        if (quote == '"' && *at == '\\' && at[1] && strchr("\"\\$`", at[1]))
            at++;
        text_add_bytes(value, at, 1);
    }
    return *at ? at + 1 : at;
}

static const char *take_substitution(const char *start, struct text *value)
{
    const char *at = start + 1;
    for (size_t depth = 1; *at && depth; at++) {
        if (*at == (*start == '(' ? ')' : '`'))
            depth--;
        else if (*at == *start)
            depth++;
    }
    text_add_bytes(value, start, (size_t)(at - start));
    return at;
}

bool shell_word_read(const char *text, enum quoting quoting, struct shell_word *word)
{
    *word = (struct shell_word){0};
    for (struct separator gap; (gap = separator_at(text, quoting)).length; text += gap.length)
        word->starts_command |= gap.ends_command;
    if (!*text)
        return false;
    word->start = text;
    const bool is_quoted = quoting == QUOTED_FOR_SHELL;
    struct text value = {0};
    bool has_equals = false;
    while (*text) {
        /* In NAME=$(COMMAND) the command is part of the value. */
        if (is_quoted && has_equals && (*text == '(' || *text == '`')) {
            text = take_substitution(text, &value);
        } else if (separator_at(text, quoting).length) {
            break;
        } else if (is_quoted && (*text == '\'' || *text == '"')) {
            text = take_quoted(text, &value);
        } else {
            text += is_quoted && *text == '\\' && text[1];
            has_equals |= *text == '=';
            text_add_bytes(&value, text++, 1);
        }
    }
    word->end = text;
    word->value = text_take(&value);
    return true;
}
