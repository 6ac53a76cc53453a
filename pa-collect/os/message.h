/* What pa-collect says. It all goes to standard error, since standard output is the program's. */
#ifndef PA_COLLECT_OS_MESSAGE_H
#define PA_COLLECT_OS_MESSAGE_H

#include <stddef.h>
#include <stdint.h>

#include "core/util/error.h"

/* --quiet leaves progress out. */
enum message_kind { MESSAGE_PROGRESS, MESSAGE_WARNING, MESSAGE_PROBLEM };

void message_set_quiet(bool quiet);
/* In a job, rank 0 speaks for all; the others print only problems, under their number. */
void message_set_rank(uint32_t rank);
void message_print(enum message_kind kind, const char *format, ...) PRINTF_LIKE(2, 3);

/* "s" unless the count is 1. */
const char *message_plural(size_t count);
/* As "40 s", "12 min" or "2.5 h". The caller frees it. */
char *message_duration(uint64_t duration_ns);

/* Warnings that also go into a pass's info file. Starts as {0}. */
struct warnings {
    char **items;
    size_t count;
    bool is_silent; /* they are kept, but not printed */
};

/* Prints the warning and keeps it. */
void warnings_add(struct warnings *warnings, const char *format, ...) PRINTF_LIKE(2, 3);
void warnings_free(struct warnings *warnings);

#endif
