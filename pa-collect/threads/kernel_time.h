/* Each thread's time in the kernel. /proc gives it in whole ticks, which say little about a short
 * thread; that one gets an estimate from its process's total instead. */
#ifndef PA_COLLECT_THREADS_KERNEL_TIME_H
#define PA_COLLECT_THREADS_KERNEL_TIME_H

#include "pa-collect/threads/threads.h"

/* Sets kernel_ns or kernel_estimate_ns of each thread that has a CPU time. */
void kernel_time_assign(const struct thread_table *table, uint64_t tick_ns);

#endif
