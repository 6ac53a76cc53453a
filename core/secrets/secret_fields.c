#include "core/secrets/secret_fields.h"

#include <stdlib.h>
#include <string.h>

#include "core/secrets/secret_names.h"
#include "core/util/memory.h"
#include "core/util/text.h"

static const char NAME_CHARACTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";

/* Part of the word; empty if there is no secret. */
struct span {
    const char *start;
    size_t length;
};

static const char *find_last(const char *text, size_t length, char wanted)
{
    while (length--)
        if (text[length] == wanted)
            return text + length;
    return NULL;
}

/* In USER:PASSWORD@HOST. People leave `/` and `@` in a password unescaped, so the last `@` ends it,
 * unless the colon is a port's. */
static struct span find_password(const char *user)
{
    const char *colon = user + strcspn(user, ":/?[ ");
    if (*colon != ':')
        return (struct span){0};
    const char *after_digits = colon + 1 + strspn(colon + 1, "0123456789");
    const char *at = find_last(colon, strcspn(colon, " "), '@');
    if (!at || (after_digits > colon + 1 && strchr("/?,", *after_digits)))
        return (struct span){0};
    return (struct span){colon + 1, (size_t)(at - colon - 1)};
}

/* Web services take a token in place of the user's name. */
static struct span find_in_url(const char *scheme, const char *user)
{
    const struct span password = find_password(user);
    const char *at = find_last(user, strcspn(user, "/? "), '@');
    if (password.length || !at || !starts_with(scheme, "http"))
        return password;
    return (struct span){user, (size_t)(at - user)};
}

static size_t quoted_length(const char *quote)
{
    const char *at = quote + 1;
    while (*at && *at != *quote)
        at += *at == '\\' && at[1] ? 2 : 1;
    return (size_t)(at - quote - 1);
}

/* What ends a value depends on what came before its name: a list's separator, or nothing. */
static struct span find_value(char before, const char *after_name)
{
    const char *sign = after_name + strspn(after_name, "\"'");
    sign += strspn(sign, " ");
    const bool is_field = *sign == ':' && strchr(" =\"'{,", before) && sign[1] != ':';
    if (*sign != '=' && !is_field)
        return (struct span){0};
    const char *value = sign + 1;
    if (is_field || sign[-1] == ' ')
        value += strspn(value, " ");
    if (before && (*value == '"' || *value == '\''))
        return (struct span){value + 1, quoted_length(value)};
    const char *ends = before == '?' || before == '&'                  ? "& "
                       : before == ' ' && !is_field                    ? " "
                       : is_field && (before == '"' || before == '\'') ? "\"'"
                                                                       : "";
    return (struct span){value, strcspn(value, ends)};
}

static struct span find_after_name(const char *word, const char *name, size_t length)
{
    if (starts_with(name + length, "://"))
        return find_in_url(name, name + length + strlen("://"));
    const char *before = name > word ? name - 1 : "";
    char *own_name = format_text("%.*s", (int)length, name);
    const enum secrecy secrecy = secrecy_of_name(own_name);
    free(own_name);
    if (secrecy == SECRECY_NONE) /* a data source may have no scheme */
        return name[length] == ':' && strchr(" =", *before) ? find_password(name)
                                                            : (struct span){0};
    const struct span span = find_value(*before, name + length);
    AUTO_FREE char *value = format_text("%.*s", (int)span.length, span.length ? span.start : "");
    const bool is_secret = is_secret_value(secrecy, value);
    return is_secret ? span : (struct span){0};
}

char *secret_fields_hide(const char *word)
{
    struct text hidden = {0};
    const char *copied = word;
    for (const char *at = word; *(at += strcspn(at, NAME_CHARACTERS));) {
        const size_t length = strspn(at, NAME_CHARACTERS);
        const struct span secret = find_after_name(word, at, length);
        at += length;
        if (!secret.length)
            continue;
        text_add(&hidden, "%.*s" HIDDEN_VALUE, (int)(secret.start - copied), copied);
        at = copied = secret.start + secret.length;
    }
    text_add(&hidden, "%s", copied);
    return text_take(&hidden);
}
