/* POSIX threads' locks, conditions and barriers. A lock is tried first, and is a wait only if it
 * is taken: libraries lock far too often to read the clock each time. */
#include <errno.h>
#include <pthread.h>
#include <string.h>

#include "pa-wait/hooks.h"
#include "pa-wait/openmp.h"

static const struct wait_site mutex_site = {ENGINE_WAIT_LOCK, "pthread_mutex_lock"};
static const struct wait_site read_site = {ENGINE_WAIT_LOCK, "pthread_rwlock_rdlock"};
static const struct wait_site write_site = {ENGINE_WAIT_LOCK, "pthread_rwlock_wrlock"};
static const struct wait_site spin_site = {ENGINE_WAIT_LOCK, "pthread_spin_lock"};
static const struct wait_site condition_site = {ENGINE_WAIT_LOCK, "pthread_cond_wait"};
static const struct wait_site barrier_site = {ENGINE_WAIT_BARRIER, "pthread_barrier_wait"};

#define TIMED_LOCK(name, attempt, site, parameters, ...)                                           \
    DECLARE_REAL(name);                                                                            \
    static int timed_##name parameters                                                             \
    {                                                                                              \
        int result = attempt(lock);                                                                \
        if (result != EBUSY)                                                                       \
            return result;                                                                         \
        pa_timing_begin(site);                                                                     \
        result = REAL(name)(__VA_ARGS__);                                                          \
        pa_timing_end(ENGINE_NO_MESSAGE);                                                          \
        return result;                                                                             \
    }

typedef const struct timespec *deadline;

TIMED_LOCK(pthread_mutex_lock, pthread_mutex_trylock, &mutex_site, (void *lock), lock)
TIMED_LOCK(pthread_mutex_timedlock, pthread_mutex_trylock, &mutex_site, (void *lock, deadline end),
           lock, end)
TIMED_LOCK(pthread_mutex_clocklock, pthread_mutex_trylock, &mutex_site,
           (void *lock, clockid_t clock, deadline end), lock, clock, end)
TIMED_LOCK(pthread_rwlock_rdlock, pthread_rwlock_tryrdlock, &read_site, (void *lock), lock)
TIMED_LOCK(pthread_rwlock_wrlock, pthread_rwlock_trywrlock, &write_site, (void *lock), lock)
TIMED_LOCK(pthread_spin_lock, pthread_spin_trylock, &spin_site, (void *lock), lock)
TIMED_FUNCTION(int, pthread_cond_wait, &condition_site, (void *condition, void *lock), condition,
               lock)
TIMED_FUNCTION(int, pthread_cond_timedwait, &condition_site,
               (void *condition, void *lock, deadline end), condition, lock, end)
TIMED_FUNCTION(int, pthread_cond_clockwait, &condition_site,
               (void *condition, void *lock, clockid_t clock, deadline end), condition, lock, clock,
               end)
TIMED_FUNCTION(int, pthread_barrier_wait, &barrier_site, (void *barrier), barrier)

static bool is_glibc(const struct loaded *object)
{
    const char *soname = loaded_soname(object);
    return strcmp(soname, "libc.so.6") == 0 || strcmp(soname, "libpthread.so.0") == 0;
}

/* Another's wrapper must see the calls that the program makes, and not our attempts. */
static enum hook_verdict judge(const struct hook *hook, const struct loaded *caller,
                               const struct loaded *provider)
{
    if (openmp_is_runtime(caller) && caller->position != 0) /* its waits are OpenMP's */
        return HOOK_LEAVE;
    const bool is_attempted = strstr(hook->name, "lock") && !strstr(hook->name, "cond");
    return provider->position == 0 || (is_attempted && !is_glibc(provider)) ? HOOK_MISSED
                                                                            : HOOK_TAKE;
}

static void missed(const struct hook *hook)
{
    if (hook->real == &real_pthread_barrier_wait)
        pa_engine_cannot_time(ENGINE_WAIT_BARRIER, "barriers are not measured: a sanitizer or "
                                                   "another tool wraps pthread_barrier_wait");
    else
        pa_engine_cannot_time(ENGINE_WAIT_LOCK,
                              "locks are not measured: a sanitizer or another tool wraps the "
                              "pthread functions, or the program uses two versions of them");
}

static const struct hook hooks[] = {
    HOOK(pthread_mutex_lock),
    HOOK(pthread_mutex_timedlock),
    HOOK(pthread_mutex_clocklock),
    HOOK(pthread_rwlock_rdlock),
    HOOK(pthread_rwlock_wrlock),
    HOOK(pthread_spin_lock),
    HOOK(pthread_cond_wait),
    HOOK(pthread_cond_timedwait),
    HOOK(pthread_cond_clockwait),
    HOOK(pthread_barrier_wait),
    {0},
};

const struct hook_set pthread_wait_hooks = {hooks, judge, missed, false};
