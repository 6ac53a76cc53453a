/* Takes commands, folders and host names out of a sentence. */
#ifndef REPORT_CLI_ANONYMOUS_TEXT_H
#define REPORT_CLI_ANONYMOUS_TEXT_H

#include "core/util/names.h"

/* Starts as {0}. Each is known by its number from then on, alike in all runs. */
struct private_names {
    struct names hosts;
    struct names folders;
};

/* The caller frees what these return. */
char *anonymous_host(const struct private_names *names, const char *host); /* one of them, or "" */
char *anonymous_paths(const char *text);
char *anonymous_text(const struct private_names *names, const char *text);

#endif
