/* Splits a command into words as a shell would, without expanding anything. */
#ifndef CORE_SECRETS_SHELL_WORDS_H
#define CORE_SECRETS_SHELL_WORDS_H

#include <stdbool.h>
#include <stddef.h>

enum quoting {
    QUOTED_FOR_SHELL,
    NOT_QUOTED, /* words were joined by blanks, as in perf's heading; a quote is just a character */
};

struct shell_word {
    const char *start; /* of its spelling in the text */
    const char *end;
    char *value;         /* without its quotes; the caller frees it */
    bool starts_command; /* it follows `;`, `|`, a line break or the like */
};

/* Reads the next word at or after `text`; false if there is none. A quote that is left open ends
 * with the text. The \xNN of printable_copy() for a tab or a line break stands for that. */
bool shell_word_read(const char *text, enum quoting quoting, struct shell_word *word);

#endif
