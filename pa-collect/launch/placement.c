#include "pa-collect/launch/placement.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

/* A main thread often only waits, so its core is the first to be shared. */
enum { MAIN_WEIGHT = 1, THREAD_WEIGHT = 2 };

struct placement {
    const struct cores *cores;
    uint32_t *loads;
    bool cores_were_shared;
    int failure; /* an errno */
};

struct placement *placement_open(const struct cores *cores)
{
    if (!cores)
        return NULL;
    struct placement *placement = allocate(1, sizeof *placement);
    placement->cores = cores;
    placement->loads = allocate(cores_count(cores), sizeof *placement->loads);
    return placement;
}

static uint32_t weight_of(const struct followed_thread *thread)
{
    return thread == thread->process->main ? MAIN_WEIGHT : THREAD_WEIGHT;
}

static void move(struct placement *placement, const struct followed_thread *thread, uint32_t core)
{
    if (!cores_bind(placement->cores, thread->tid, core) && errno != ESRCH)
        placement->failure = errno;
}

static void give_core(struct placement *placement, struct followed_thread *thread)
{
    uint32_t best = 0;
    for (uint32_t core = 1; core < cores_count(placement->cores); core++)
        if (placement->loads[core] < placement->loads[best])
            best = core;
    placement->cores_were_shared |= placement->loads[best] >= THREAD_WEIGHT;
    placement->loads[best] += weight_of(thread);
    thread->bound_core = best;
    move(placement, thread, best);
}

void placement_thread_started(struct placement *placement, struct followed_thread *thread)
{
    if (!placement)
        return;
    struct followed_thread *main = thread->process->main;
    if (thread == main) {
        move(placement, thread, NO_INDEX); /* its creator may have been bound */
        return;
    }
    if (!main->ended && main->bound_core == NO_INDEX)
        give_core(placement, main);
    give_core(placement, thread);
}

void placement_thread_executed(struct placement *placement, struct followed_thread *thread)
{
    if (!placement || thread->bound_core == NO_INDEX)
        return;
    placement_thread_ended(placement, thread);
    move(placement, thread, NO_INDEX);
}

void placement_thread_ended(struct placement *placement, struct followed_thread *thread)
{
    if (!placement || thread->bound_core == NO_INDEX)
        return;
    placement->loads[thread->bound_core] -= weight_of(thread);
    thread->bound_core = NO_INDEX;
}

void placement_warn(const struct placement *placement, struct warnings *warnings)
{
    if (!placement)
        return;
    const uint32_t count = cores_count(placement->cores);
    if (placement->cores_were_shared)
        warnings_add(warnings,
                     "--bind had %u core%s for more threads than that, so some shared one; start "
                     "fewer threads or give the job more cores",
                     count, message_plural(count));
    if (placement->failure)
        warnings_add(warnings, "--bind could not bind every thread: %s",
                     strerror(placement->failure));
}

void placement_close(struct placement *placement)
{
    if (placement)
        free(placement->loads);
    free(placement);
}
