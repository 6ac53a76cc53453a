/* The functions that are wrapped, one set a file. */
#ifndef PA_WAIT_HOOKS_H
#define PA_WAIT_HOOKS_H

#include "pa-wait/rebind.h"

extern const struct hook_set gomp_hooks;
extern const struct hook_set gomp_task_hooks;
extern const struct hook_set omp_lock_hooks;
extern const struct hook_set pthread_wait_hooks;
extern const struct hook_set thread_start_hooks;
extern const struct hook_set mpi_start_hooks;
extern const struct hook_set sandbox_hooks;
extern const struct hook_set group_signal_hooks;
extern const struct hook_set heap_block_hooks;
extern const struct hook_set mapped_block_hooks;

/* Whether those last two are wanted. */
bool allocation_start(void);

/* The judge of a set that wants every caller's calls. */
static inline enum hook_verdict hook_take_all(const struct hook *hook, const struct loaded *caller,
                                              const struct loaded *provider)
{
    (void)hook;
    (void)caller;
    (void)provider;
    return HOOK_TAKE;
}

#endif
