/* The text of --help. */
#ifndef PA_COLLECT_CLI_HELP_H
#define PA_COLLECT_CLI_HELP_H

#include <stdio.h>

void help_write(FILE *file);

#endif
