/* The waiting that samples of user code cannot see: asleep, or in the kernel. See docs/waits.md.
 */
#ifndef PA_COLLECT_SAMPLE_SLEEP_WATCH_H
#define PA_COLLECT_SAMPLE_SLEEP_WATCH_H

#include "pa-collect/code/object.h"
#include "pa-collect/threads/threads.h"

/* The WAIT_ columns. Each may be NOT_COUNTED. */
struct thread_waits {
    uint64_t asleep_ns;
    uint64_t asleep_sync_ns;
    uint64_t kernel_ns;
    uint64_t kernel_sync_ns;
};

struct sleeper {
    const struct followed_thread *thread;
    uint64_t span_ns; /* that the look stands for */
    bool is_sync;
};

struct sleep_watch;

struct sleep_watch *sleep_watch_new(void);
/* Accepts NULL. */
void sleep_watch_free(struct sleep_watch *watch);

/* Looks at the live threads if a look is due. Returns how soon it wants the next call. */
uint64_t sleep_watch_poll(struct sleep_watch *watch, const struct thread_table *table);
/* Those that the last call found asleep. Returns how many. */
size_t sleep_watch_sleepers(const struct sleep_watch *watch, const struct sleeper **sleepers);
/* Takes in each sample of user code, a thread's in order of time. `thread` is its number. */
void sleep_watch_sample(struct sleep_watch *watch, size_t thread, uint64_t time_ns,
                        uint64_t period_ns, struct code_object *object, uint64_t address);

/* Once the thread's row is finished. */
struct thread_waits sleep_watch_result(struct sleep_watch *watch,
                                       const struct followed_thread *thread);
/* A warning if the reason for some thread's sleep could not be read, else NULL. */
const char *sleep_watch_obstacle(const struct sleep_watch *watch);

#endif
