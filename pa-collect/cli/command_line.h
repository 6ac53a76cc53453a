/* Reads the options from the command line. */
#ifndef PA_COLLECT_CLI_COMMAND_LINE_H
#define PA_COLLECT_CLI_COMMAND_LINE_H

#include "pa-collect/plan/options.h"

/* The caller frees `options` either way. */
bool collect_options_parse(int argc, char *const *argv, struct collect_options *options,
                           struct error *error);
void collect_options_free(struct collect_options *options);

#endif
