#include "pa-report/document/letters.h"

#include <glib.h>

void letters_take(struct letters *letters, char letter)
{
    letters->is_taken[(unsigned char)letter] = true;
}

/* The first free one of `text`, as a capital or else small; 0 if there is none. */
static char first_free(const struct letters *letters, const char *text, bool only_initials)
{
    for (int small = 0; small < 2; small++) {
        for (const char *at = text; *at; at++) {
            const char letter = (char)(small ? g_ascii_tolower(*at) : g_ascii_toupper(*at));
            if (g_ascii_isalpha(letter) && !letters->is_taken[(unsigned char)letter] &&
                (!only_initials || at == text || at[-1] == ' '))
                return letter;
        }
    }
    return 0;
}

char letters_choose(struct letters *letters, const char *title)
{
    const char *const sources[] = {title, title, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        const char letter = first_free(letters, sources[i], i == 0);
        if (letter) {
            letters_take(letters, letter);
            return letter;
        }
    }
    return '#';
}
