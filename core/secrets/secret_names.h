/* Tells from the name of an option, a variable or a header whether its value is a secret. */
#ifndef CORE_SECRETS_SECRET_NAMES_H
#define CORE_SECRETS_SECRET_NAMES_H

#include <stdbool.h>

/* Least first. */
enum secrecy {
    SECRECY_NONE,
    SECRECY_UNLESS_NUMBER, /* --max-tokens 100, --key-size 2048 */
    SECRECY_UNLESS_INDEX,  /* sort --key=2,2n, --pass 3 */
    SECRECY_ALWAYS,
    SECRECY_PHRASE, /* always, and it may have blanks in it */
};

enum secrecy secrecy_of_name(const char *name);
bool is_secret_value(enum secrecy secrecy, const char *value);

/* A variable that sets threads and their places, and so is what two runs often differ in. */
bool is_tuning_variable(const char *name);

#endif
