/* Sees threads start: to tell of their lives, to label the MPI library's own, and to notice an
 * unknown OpenMP runtime. */
#include <pthread.h>

#include "pa-wait/hooks.h"
#include "pa-wait/lives.h"
#include "pa-wait/openmp.h"

enum { MOST_STARTING = 1024 };

typedef void *(*thread_body)(void *);

struct start {
    thread_body body;
    void *argument;
    struct birth birth;
    bool is_helper;
};

/* Not from malloc(): freeing one would give every thread an arena that it might never have had. */
static struct handover {
    atomic_bool is_taken;
    struct start start;
} handovers[MOST_STARTING];

static PER_THREAD bool is_helper;

static struct handover *take_handover(void)
{
    for (size_t i = 0; i < MOST_STARTING; i++)
        if (!atomic_exchange(&handovers[i].is_taken, true))
            return &handovers[i];
    return NULL;
}

static void *run_thread(void *context)
{
    struct handover *handover = context;
    const struct start start = handover->start;
    atomic_store(&handover->is_taken, false);
    lives_begin(start.birth);
    is_helper = start.is_helper;
    if (is_helper)
        pa_engine_set_role(ENGINE_ROLE_HELPER);
    return start.body(start.argument);
}

static bool is_inside_mpi(void)
{
    const struct wait_site *site = timing_current();
    return is_helper || (site && site->kind == ENGINE_WAIT_MPI);
}

DECLARE_REAL(pthread_create);
static int timed_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                thread_body body, void *argument)
{
    struct loaded owner;
    const bool has_owner = loaded_find((uintptr_t)body, &owner);
    /* A reduction's operator may be the first to use OpenMP, whose threads are workers. */
    const bool is_worker =
        !is_inside_mpi() || (has_owner && owner.position != 0 && openmp_is_runtime(&owner));
    if (is_worker) {
        pa_engine_times_waits(ENGINE_WAIT_LOCK);
        timing_prepare();
        if (has_owner)
            openmp_check_thread_starter(&owner);
    }
    struct handover *handover = take_handover();
    if (!handover)
        return REAL(pthread_create)(thread, attributes, body, argument);
    handover->start = (struct start){body, argument, lives_prepare(), !is_worker};
    const int result = REAL(pthread_create)(thread, attributes, run_thread, handover);
    if (result != 0)
        atomic_store(&handover->is_taken, false);
    return result;
}

static const struct hook hooks[] = {HOOK(pthread_create), {0}};

const struct hook_set thread_start_hooks = {hooks, hook_take_all, NULL, false};
