/* The program to measure: finding it, and telling whether it is still the same. */
#ifndef PA_COLLECT_OS_PROGRAM_H
#define PA_COLLECT_OS_PROGRAM_H

#include "core/util/error.h"

/* Searches PATH as a shell does. Returns a path to free, or NULL and an errno in `cause`. */
char *program_find(const char *name, int *cause);
/* Explains why the program could not be run, and returns the exit status for that. */
int program_refusal(const char *name, int cause, struct error *error);

/* A digest of the file's bytes, or "" if it cannot be read. The caller frees it. */
char *program_digest(const char *path);
/* The words, quoted for a shell. The caller frees it. */
char *program_quote(char *const *words);
const char *program_base_name(const char *path);
/* Whether it is setuid or setgid to someone else. */
bool program_changes_user(const char *path);

#endif
