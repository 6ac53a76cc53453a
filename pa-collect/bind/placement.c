#include "pa-collect/bind/placement.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"

/* A main thread often only waits, so its core is the first to be shared. */
enum { MAIN_WEIGHT = 1, THREAD_WEIGHT = 2 };

struct placement {
    struct instrument instrument;
    bool moves_threads;
    const struct cores *cores;
    uint32_t *loads;
    bool cores_were_shared;
    int failure; /* an errno */
};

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

static void place_newborn(struct placement *placement, struct followed_thread *thread)
{
    struct followed_thread *main = thread->process->main;
    if (thread == main) {
        move(placement, thread, NO_INDEX); /* its creator may have been bound */
        return;
    }
    if (!main->ended && main->bound_core == NO_INDEX)
        give_core(placement, main);
    give_core(placement, thread);
}

static void notice(struct instrument *self, struct execution *execution, enum thread_event event,
                   struct followed_thread *thread)
{
    (void)execution;
    struct placement *placement = (struct placement *)self;
    if (event == THREAD_BORN && placement->moves_threads)
        place_newborn(placement, thread);
    if ((event != THREAD_EXECUTED && event != THREAD_ENDED) || thread->bound_core == NO_INDEX)
        return;
    placement->loads[thread->bound_core] -= weight_of(thread);
    thread->bound_core = NO_INDEX;
    if (event == THREAD_EXECUTED)
        move(placement, thread, NO_INDEX);
}

static bool prepare(struct instrument *self, struct execution *execution, struct error *error)
{
    (void)error;
    execution_add_settings(execution, cores_openmp_settings(((struct placement *)self)->cores));
    execution->marks.greets = true;
    return true;
}

static void finish(struct instrument *self, struct execution *execution)
{
    const struct placement *placement = (struct placement *)self;
    struct warnings *warnings = &execution->warnings;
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

static void free_placement(struct instrument *self)
{
    free(((struct placement *)self)->loads);
    free(self);
}

struct instrument *placement_new(const struct cores *cores, bool moves_threads)
{
    static const struct instrument_type type = {
        .prepare = prepare, .notice = notice, .finish = finish, .free = free_placement};
    struct placement *placement = allocate(1, sizeof *placement);
    *placement = (struct placement){.instrument.type = &type,
                                    .moves_threads = moves_threads,
                                    .cores = cores,
                                    .loads = allocate(cores_count(cores), sizeof(uint32_t))};
    return &placement->instrument;
}
