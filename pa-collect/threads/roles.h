/* Tells the threads that do the work from those that only start it, which would spoil the balance
 * figures. The rules are in docs/collect.md. */
#ifndef PA_COLLECT_THREADS_ROLES_H
#define PA_COLLECT_THREADS_ROLES_H

#include "pa-collect/threads/threads.h"

void roles_assign(const struct thread_table *table);
/* Afterwards: it is of an OpenMP team or has entered a region, so it counts even if it only slept.
 */
void roles_enlist(struct followed_thread *thread);
/* The worker thread that used most CPU time. */
const struct followed_thread *roles_busiest_worker(const struct thread_table *table);

#endif
