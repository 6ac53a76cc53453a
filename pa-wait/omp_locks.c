/* OpenMP's lock routines, for every runtime. OMPT will not do: libomp reports a failed
 * omp_test_lock() as the start of a wait that never ends. */
#include "pa-wait/hooks.h"
#include "pa-wait/timing.h"

static const struct wait_site lock_site = {ENGINE_WAIT_LOCK, "omp_set_lock"};
static const struct wait_site nest_lock_site = {ENGINE_WAIT_LOCK, "omp_set_nest_lock"};

TIMED_PROCEDURE(omp_set_lock, &lock_site, (void *lock), lock)
TIMED_PROCEDURE(omp_set_lock_, &lock_site, (void *lock), lock)
TIMED_PROCEDURE(omp_set_nest_lock, &nest_lock_site, (void *lock), lock)
TIMED_PROCEDURE(omp_set_nest_lock_, &nest_lock_site, (void *lock), lock)

static enum hook_verdict judge(const struct hook *hook, const struct loaded *caller,
                               const struct loaded *provider)
{
    (void)hook;
    (void)caller;
    return provider->position == 0 ? HOOK_MISSED : HOOK_TAKE;
}

static void missed(const struct hook *hook)
{
    (void)hook;
    pa_engine_cannot_time(ENGINE_WAIT_LOCK, "locks are not measured: the program has two versions "
                                            "of OpenMP's lock routines, or its own");
}

static const struct hook hooks[] = {
    HOOK(omp_set_lock), HOOK(omp_set_lock_), HOOK(omp_set_nest_lock), HOOK(omp_set_nest_lock_), {0},
};

const struct hook_set omp_lock_hooks = {hooks, judge, missed, false};
