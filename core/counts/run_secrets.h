/* Keeps secrets out of a pass's info, and still tells runs apart that differ only in one. */
#ifndef CORE_COUNTS_RUN_SECRETS_H
#define CORE_COUNTS_RUN_SECRETS_H

#include "core/counts/run_folder.h"

/* The keyed_digest() of the whole command, if `command` has a value hidden. */
#define RUN_HIDDEN_KEY "hidden_digest"

/* Hides the secrets in `command`, and makes `run_id` a digest of what is left. Info whose command
 * has none, or has had them hidden, keeps both as they are. */
void run_secrets_hide(struct run_info *info);

/* A copy of the value, for the caller to free, that is without secrets if it is a message. */
char *run_secrets_hide_in_value(const char *key, const char *value);

enum hidden_match { HIDDEN_SAME, HIDDEN_DIFFERENT, HIDDEN_UNKNOWN };

/* Compares two values of RUN_HIDDEN_KEY, of which either may be "". */
enum hidden_match run_secrets_match(const char *digest, const char *other);

#endif
