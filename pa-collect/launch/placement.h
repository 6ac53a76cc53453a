/* --bind: which core each thread gets.
 *
 * A process stays free within the cpuset until it creates a thread. Bound any earlier, it would
 * count one CPU when it decides how many threads to start. */
#ifndef PA_COLLECT_LAUNCH_PLACEMENT_H
#define PA_COLLECT_LAUNCH_PLACEMENT_H

#include "pa-collect/launch/cores.h"
#include "pa-collect/os/message.h"
#include "pa-collect/threads/threads.h"

struct placement;

/* NULL if `cores` is. The other functions then do nothing. */
struct placement *placement_open(const struct cores *cores);
void placement_thread_started(struct placement *placement, struct followed_thread *thread);
void placement_thread_executed(struct placement *placement, struct followed_thread *thread);
void placement_thread_ended(struct placement *placement, struct followed_thread *thread);
void placement_warn(const struct placement *placement, struct warnings *warnings);
void placement_close(struct placement *placement);

#endif
