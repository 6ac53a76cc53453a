/* CPU time that the kernel gave for the whole program, and that no thread's row holds. */
#ifndef PA_COLLECT_THREADS_UNREAD_H
#define PA_COLLECT_THREADS_UNREAD_H

#include "pa-collect/os/message.h"
#include "pa-collect/threads/threads.h"

/* Gives it, as cpu_estimate_ns, to the threads that ended before they could be read, in proportion
 * to their lives. Warns of what is left, if that is much. */
void unread_time_share_out(const struct thread_table *table, struct warnings *warnings);

#endif
