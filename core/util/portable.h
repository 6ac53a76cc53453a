/* What GNU's and the BSDs' C libraries have and POSIX lacks. pa-report keeps to POSIX. */
#ifndef CORE_UTIL_PORTABLE_H
#define CORE_UTIL_PORTABLE_H

#include <stddef.h>
#include <stdint.h>
#include <time.h>

/* As strsep: ends the text at its first separator, and moves `rest` past that, or to NULL. */
char *cut_piece(char **rest, const char *separators);

/* As strcasestr. */
const char *find_any_case(const char *text, const char *word);

/* As memmem. */
const char *find_bytes(const void *bytes, size_t length, const void *wanted, size_t wanted_length);

/* As timegm, for a month from 0 to 11: 31 April becomes 1 May, in `parts` too. */
int64_t utc_seconds(struct tm *parts);

#endif
