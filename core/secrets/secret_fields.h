/* Secrets inside one word: in a URL, a NAME=VALUE pair, a header or JSON. */
#ifndef CORE_SECRETS_SECRET_FIELDS_H
#define CORE_SECRETS_SECRET_FIELDS_H

/* What stands in place of a secret. It needs no quotes in a shell. */
#define HIDDEN_VALUE "HIDDEN"

/* The caller frees the copy. */
char *secret_fields_hide(const char *word);

#endif
