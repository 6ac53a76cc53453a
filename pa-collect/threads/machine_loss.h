/* Time that the machine kept from the program: a hypervisor's steal time, and a cgroup's CPU quota.
 * See docs/waits.md. */
#ifndef PA_COLLECT_THREADS_MACHINE_LOSS_H
#define PA_COLLECT_THREADS_MACHINE_LOSS_H

#include <sched.h>

#include "pa-collect/threads/threads.h"

/* Each is NOT_COUNTED where the machine cannot tell. */
struct lost_time {
    uint64_t steal_ns;
    uint64_t throttled_ns;
};

/* Running totals, over the CPUs that the collector may use. */
struct machine_reading {
    struct lost_time lost;
    uint64_t busy_ns;
};

struct machine_loss {
    struct lost_time total;  /* machine.steal_ns and machine.throttled_ns */
    double steal_per_cpu_ns; /* both are negative where the total is not counted */
    double throttled_per_run_queue_ns;
};

struct machine_reading machine_loss_read(void);
/* The same from the proc and sys folders under `root`, for the CPUs given or NULL for all. */
struct machine_reading machine_loss_read_tree(const char *root, const cpu_set_t *cpus);

/* For readings before and after a pass, whose rows are finished. */
struct machine_loss machine_loss_between(const struct machine_reading *before,
                                         const struct machine_reading *after,
                                         const struct thread_table *table);
/* The thread's estimated part: its steal_ns and throttled_ns columns. */
struct lost_time machine_loss_of(const struct machine_loss *loss,
                                 const struct followed_thread *thread);

#endif
