/* If the collector is killed, the kernel kills the program, and under ptrace its descendants too.
 * Without ptrace that is left to the guardian, a process that sleeps until then. */
#ifndef PA_COLLECT_LAUNCH_GUARDIAN_H
#define PA_COLLECT_LAUNCH_GUARDIAN_H

#include "pa-collect/threads/threads.h"

/* Call it before any file is open. If it cannot start, the run goes on without it. */
void guardian_start(void);
/* The processes of the table's live threads are now the ones to kill; NULL for none. */
void guardian_entrust(const struct thread_table *table);
void guardian_stop(void);

#endif
