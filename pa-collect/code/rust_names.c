#include "pa-collect/code/rust_names.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/util/text.h"

enum { HASH_DIGITS = 16 };

/* Returns how many bytes it took. */
static size_t add_escape(struct text *text, const char *at, size_t left)
{
    static const char signs[] = "@*&<>(),";
    const char *const *codes = WORDS("$SP$", "$BP$", "$RF$", "$LT$", "$GT$", "$LP$", "$RP$", "$C$");
    for (size_t i = 0; codes[i]; i++) {
        if (strlen(codes[i]) <= left && starts_with(at, codes[i])) {
            text_add_bytes(text, &signs[i], 1);
            return strlen(codes[i]);
        }
    }
    char *end = NULL;
    const unsigned long code = starts_with(at, "$u") ? strtoul(at + 2, &end, 16) : 0;
    if (code >= ' ' && code <= '~' && *end == '$' && end < at + left) {
        text_add(text, "%c", (int)code);
        return (size_t)(end + 1 - at);
    }
    const bool is_path = left > 1 && starts_with(at, "..");
    text_add_bytes(text, is_path ? "::" : at, is_path ? 2 : 1);
    return is_path ? 2 : 1;
}

static bool is_hash(const char *part, size_t length)
{
    return length == HASH_DIGITS + 1 && part[0] == 'h' &&
           strspn(part + 1, "0123456789abcdef") == HASH_DIGITS && part[length] == 'E';
}

char *rust_name_readable(const char *name)
{
    if (!starts_with(name, "_ZN"))
        return NULL;
    struct text text = {0};
    for (const char *at = name + strlen("_ZN"); isdigit((unsigned char)*at);) {
        char *part;
        const size_t length = strtoul(at, &part, 10);
        if (strnlen(part, length) < length)
            break;
        if (text.length && is_hash(part, length))
            return text_take(&text);
        if (text.length)
            text_add_string(&text, "::");
        const char *end = part + length;
        for (at = part + (length > 1 && starts_with(part, "_$")); at < end;)
            at += add_escape(&text, at, (size_t)(end - at));
    }
    free(text.data);
    return NULL;
}
