/* The command that gets an exact pass that was skipped. */
#ifndef PA_COLLECT_RUN_EXACT_COMMAND_H
#define PA_COLLECT_RUN_EXACT_COMMAND_H

#include "pa-collect/plan/options.h"

/* Our own command line, with what it lacks of --resume, -o and --exact always. To be freed. */
char *exact_command_of(const struct collect_options *options, const char *folder);

#endif
