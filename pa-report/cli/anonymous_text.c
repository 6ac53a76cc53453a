#include "pa-report/cli/anonymous_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "core/secrets/secrets.h"
#include "core/util/memory.h"
#include "core/util/text.h"

#define HOST_FORMAT "host%" PRIu32

static const char WORD_ENDS[] = " '\"(),;`";

char *anonymous_host(const struct private_names *names, const char *host)
{
    return *host ? format_text(HOST_FORMAT, names_find(&names->hosts, host) + 1) : copy_text("");
}

/* Such as n/a, I/O and GB/s. */
static bool is_abbreviation(const char *word, size_t length)
{
    const size_t before = strcspn(word, "/");
    return before >= 1 && before <= 2 && isalpha((unsigned char)*word) &&
           isalpha((unsigned char)word[before + 1]) &&
           length - (word[length - 1] == '.') == before + 2;
}

/* A folder's name may have blanks, so a path from the root goes on while slashes follow. */
static size_t path_length(const char *word)
{
    size_t length = strcspn(word, WORD_ENDS);
    for (const char *at = word + length;
         *word == '/' && *at == ' ' && !strchr(":/", at[-1]) && at[1] != '/';) {
        const size_t next = strcspn(++at, WORD_ENDS);
        if (memchr(at, '/', next))
            length = (size_t)(at + next - word);
        at += next;
    }
    return length;
}

char *anonymous_paths(const char *text)
{
    struct text kept = {0};
    while (*text) {
        const size_t length = path_length(text);
        size_t start = length;
        while (start && text[start - 1] != '/')
            start--;
        if (start && (length == 1 || is_abbreviation(text, length)))
            start = 0;
        const size_t gap = strspn(text + length, WORD_ENDS);
        text_add_bytes(&kept, text + start, length - start + gap);
        text += length + gap;
    }
    return text_take(&kept);
}

static bool is_in_word(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '-';
}

/* The longest of the names that starts here as whole words, or NO_INDEX. It must have one of
 * `marks`: a node called 0 or a folder called run cannot be told from the words around it. */
static uint32_t find_name(const struct names *names, const char *at, const char *marks)
{
    uint32_t found = NO_INDEX;
    for (uint32_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (*at == *name && starts_with(at, name) && !is_in_word(at[strlen(name)]) &&
            strpbrk(name, marks) &&
            (found == NO_INDEX || strlen(name) > strlen(names->items[found])))
            found = i;
    }
    return found;
}

static char *replace_names(const struct private_names *names, const char *text, const char *end)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.";
    struct text kept = {0};
    for (const char *at = text; at < end;) {
        const bool starts_word = at == text || !is_in_word(at[-1]);
        const uint32_t folder = starts_word ? find_name(&names->folders, at, "/ ") : NO_INDEX;
        const uint32_t host = starts_word ? find_name(&names->hosts, at, letters) : NO_INDEX;
        if (folder != NO_INDEX) {
            text_add(&kept, "FOLDER");
            at += strlen(names->folders.items[folder]);
        } else if (host != NO_INDEX) {
            text_add(&kept, HOST_FORMAT, host + 1);
            at += strlen(names->hosts.items[host]);
        } else {
            text_add_bytes(&kept, at++, 1);
        }
    }
    return text_take(&kept);
}

/* The clause that leads to a command goes with it. */
static const char *end_before_advice(const char *text)
{
    const char *lead = strstr(text, ADVICE_LEAD);
    if (!lead)
        return text + strlen(text);
    const char *clause = lead;
    while (clause > text && *clause != ';')
        clause--;
    return clause > text ? clause : lead;
}

char *anonymous_text(const struct private_names *names, const char *text)
{
    AUTO_FREE char *replaced = replace_names(names, text, end_before_advice(text));
    return anonymous_paths(replaced);
}
