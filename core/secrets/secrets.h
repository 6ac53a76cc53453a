/* Hides the secrets of a command line: docs/safety.md lists what is taken for one. */
#ifndef CORE_SECRETS_SECRETS_H
#define CORE_SECRETS_SECRETS_H

#include "core/secrets/shell_words.h"

/* In a message, a command to paste follows this, and goes on to the end. */
#define ADVICE_LEAD "run: "

/* Each returns a copy for the caller to free, which is the same text if it has no secret. */
char *secrets_hide_in_command(const char *command, enum quoting quoting);
char *secrets_hide_in_message(const char *message);

#endif
