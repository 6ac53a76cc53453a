#include "core/secrets/secret_names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/text.h"

static const char DIGITS[] = "0123456789";

/* "dbPass", "DB_PASS" and "--db-pass" all become "db pass". The caller frees it. */
static char *spell_out(const char *name)
{
    struct text words = {0};
    for (const char *at = name; *at; at++) {
        const unsigned char letter = (unsigned char)*at;
        if (at > name && isupper(letter) && islower((unsigned char)at[-1]))
            text_add(&words, " ");
        text_add(&words, "%c", isalpha(letter) ? tolower(letter) : ' ');
    }
    return text_take(&words);
}

static bool contains_any(const char *text, const char *const *parts)
{
    while (*parts && !strstr(text, *parts))
        parts++;
    return *parts != NULL;
}

static bool ends_with_any(const char *text, const char *const *endings)
{
    while (*endings && !ends_with_any_case(text, *endings))
        endings++;
    return *endings != NULL;
}

static enum secrecy secrecy_of_word(const char *word, bool is_last)
{
    if (contains_any(word, WORDS("passw", "passphrase", "authorization", "cookie")))
        return SECRECY_PHRASE;
    if (contains_any(word, WORDS("secret", "credential", "passcode", "apikey", "bearer")) ||
        word_index(word, WORDS("pw", "cred", "creds", "jwt", "psk")) >= 0 ||
        ends_with_any_case(word, "pwd"))
        return SECRECY_ALWAYS;
    if (word_index(word, WORDS("bypass", "compass", "lowpass", "highpass", "bandpass")) >= 0)
        return SECRECY_NONE;
    if (ends_with_any(word, WORDS("key", "token", "pass", "auth")) ||
        word_index(word, WORDS("sig", "signature")) >= 0)
        return is_last ? SECRECY_UNLESS_INDEX : SECRECY_UNLESS_NUMBER;
    return ends_with_any(word, WORDS("keys", "tokens")) ? SECRECY_UNLESS_NUMBER : SECRECY_NONE;
}

enum secrecy secrecy_of_name(const char *name)
{
    AUTO_FREE char *words = spell_out(name);
    char *rest = NULL;
    enum secrecy most = SECRECY_NONE;
    for (char *word = strtok_r(words, " ", &rest), *next; word; word = next) {
        next = strtok_r(NULL, " ", &rest);
        const enum secrecy own = secrecy_of_word(word, !next);
        most = own > most ? own : most;
    }
    return most;
}

/* Up to two digits, or a key of sort such as 2.3,2nr. */
static bool is_index(const char *value)
{
    for (int part = 0; part < 4; part++, value++) {
        const size_t digits = strspn(value, DIGITS);
        const size_t flags = strspn(value + digits, "bdfghinrMRV");
        value += digits + flags;
        if (digits < 1 || digits > 2 || flags > 3)
            return false;
        if (*value != '.' && *value != ',')
            return !*value;
    }
    return false;
}

bool is_secret_value(enum secrecy secrecy, const char *value)
{
    enum { MOST_DIGITS = 10 };
    if (secrecy == SECRECY_NONE || !*value)
        return false;
    if (secrecy == SECRECY_UNLESS_NUMBER)
        return value[strspn(value, DIGITS)] || strlen(value) > MOST_DIGITS;
    return secrecy != SECRECY_UNLESS_INDEX || !is_index(value);
}

bool is_tuning_variable(const char *name)
{
    return (starts_with_any(name, WORDS("OMP_", "GOMP_", "KMP_")) ||
            ends_with_any_case(name, "_NUM_THREADS")) &&
           secrecy_of_name(name) == SECRECY_NONE;
}
