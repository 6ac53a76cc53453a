/* Finds the pipes, FIFOs and sockets among a command's arguments. The first run would use one up,
 * and a second would find it empty, or wait for ever. */
#ifndef PA_COLLECT_LAUNCH_STREAMS_H
#define PA_COLLECT_LAUNCH_STREAMS_H

#include "core/util/error.h"

/* Fails if there is one. Standard input, output and error do not count, nor does one with a name
 * in the file system if --before-pass may serve it anew. Call it before any thread starts. */
bool streams_check_arguments(char *const *command, bool has_before_pass, struct error *error);

#endif
