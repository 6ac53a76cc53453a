/* --before-pass. */
#ifndef PA_COLLECT_LAUNCH_BEFORE_PASS_H
#define PA_COLLECT_LAUNCH_BEFORE_PASS_H

#include <stdint.h>

#include "core/util/error.h"

/* Runs the shell command, if there is one. */
bool before_pass_run(const char *command, uint32_t pass, struct error *error);

#endif
