/* The environment that loads pa-wait/'s library into the program, to time its waits. */
#ifndef PA_COLLECT_WAIT_PRELOAD_H
#define PA_COLLECT_WAIT_PRELOAD_H

#include "core/util/memory.h"

/* Where our libraries are. */
const char *preload_folder(struct arena *arena);
/* NAME=VALUE settings, ending with NULL. If the library cannot be used there are none, and it says
 * so the first time. */
char *const *preload_settings(struct arena *arena);

#endif
