/* Whether a burst would be harmless to a thread. Each returns why not, or NULL. */
#ifndef PA_COLLECT_TRANSLATE_FITNESS_H
#define PA_COLLECT_TRANSLATE_FITNESS_H

#include "pa-collect/translate/cache/machine.h"

/* Before it is made to map our memory. */
const char *fitness_for_memory(pid_t tid);
/* Before each burst, while it is stopped. */
const char *fitness_for_burst(pid_t tid, const struct registers *registers);

#endif
