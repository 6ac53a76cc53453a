#include "pa-report/analyse/profile/wait_parts.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"

/* A size class spans a factor of two, so a call may take twice the shortest and not have waited. */
static const double SPREAD = 2;

/* What a message can cost, in seconds and bytes a second. The quickest call may have returned
 * before its data moved, and if the other side is always late, every call has waited. */
static const struct link_speed {
    double latency;
    double bandwidth;
} FASTEST = {2e-6, 25e9}, SLOWEST = {200e-6, 50e6};

enum family {
    FAMILY_MESSAGE,    /* a blocking send or receive: either side shows what a size costs */
    FAMILY_COMPLETION, /* the same, but the transfer may have overlapped other work */
    FAMILY_PROBE,      /* moves no data */
    FAMILY_POLL,       /* may wait or move data, in calls that are all short */
    FAMILY_SET_UP,
    FAMILY_BARRIER,
    FAMILY_COLLECTIVE, /* and all else: only the same routine shows what it costs */
};

static bool starts_with_one(const char *text, const char *const *starts)
{
    while (*starts && !starts_with(text, *starts))
        starts++;
    return *starts != NULL;
}

static enum family family_of(const char *routine)
{
    if (starts_with_one(routine,
                        WORDS("MPI_Send", "MPI_Ssend", "MPI_Rsend", "MPI_Recv", "MPI_Mrecv")))
        return FAMILY_MESSAGE;
    if (starts_with(routine, "MPI_Wait"))
        return FAMILY_COMPLETION;
    if (starts_with_one(routine, WORDS("MPI_Probe", "MPI_Iprobe", "MPI_Mprobe", "MPI_Improbe")))
        return FAMILY_PROBE;
    if (starts_with_one(routine, WORDS("MPI_Test", "MPI_Win_test", "MPI_Request_")))
        return FAMILY_POLL;
    if (starts_with_one(routine, WORDS("MPI_Init", "MPI_Finalize", "MPI_Comm_", "MPI_Cart_",
                                       "MPI_Win_create", "MPI_Win_allocate", "MPI_Win_free")))
        return FAMILY_SET_UP;
    return same_text(routine, "MPI_Barrier") ? FAMILY_BARRIER : FAMILY_COLLECTIVE;
}

/* The calls that should cost the same. */
struct pool {
    double least_mean; /* seconds a call, on the thread that waited least */
    double shortest;
    uint32_t first_recording;
    bool has_several_ranks;
};

struct transfer_costs {
    const struct code_map *code;
    struct number_set keys;
    struct pool *pools;
    size_t pool_count;
};

/* Pools of no routine: the blocking messages of a size, and all messages of a size. */
enum { POOL_OF_BLOCKING = NO_INDEX - 1, POOL_OF_MESSAGES = NO_INDEX - 2 };

static uint64_t key_of(uint32_t routine, uint64_t bytes)
{
    const int size = bytes == UINT64_MAX ? 0 : bytes ? 2 + __builtin_clzll(bytes) : 1;
    return number_pair(routine, (uint32_t)size);
}

static void add_to_pool(struct transfer_costs *costs, uint32_t routine, uint32_t recording,
                        const struct timed_wait *wait)
{
    const uint32_t index = number_set_add(&costs->keys, key_of(routine, wait->bytes));
    if (index == costs->pool_count)
        *APPEND(costs->pools, costs->pool_count) =
            (struct pool){INFINITY, INFINITY, recording, false};
    struct pool *pool = &costs->pools[index];
    /* A call that is too quick for its size had its data moved at another time. */
    const double least =
        wait->bytes == UINT64_MAX ? 0 : (double)wait->bytes / SPREAD / FASTEST.bandwidth;
    const double mean = (double)wait->nanoseconds / 1e9 / (double)wait->calls;
    const double shortest = (double)wait->shortest_ns / 1e9;
    if (mean >= least)
        pool->least_mean = fmin(pool->least_mean, mean);
    if (shortest > least)
        pool->shortest = fmin(pool->shortest, shortest);
    pool->has_several_ranks |= recording != pool->first_recording;
}

static uint32_t pool_of(const struct timed_wait *wait, enum family family)
{
    if (wait->bytes == UINT64_MAX || family > FAMILY_COMPLETION)
        return wait->routine;
    return family == FAMILY_MESSAGE ? POOL_OF_BLOCKING : POOL_OF_MESSAGES;
}

struct transfer_costs *transfer_costs_new(const struct analysis *analysis)
{
    const struct pass *first = &analysis->joined.passes[0];
    struct transfer_costs *costs = allocate(1, sizeof *costs);
    costs->code = &analysis->run->code;
    for (uint32_t r = 0; r < first->recording_count; r++) {
        const struct recording *recording = first->recordings[r];
        const uint32_t whole = names_find(&recording->regions, WHOLE_PROGRAM);
        for (size_t i = 0; i < recording->profile.wait_count; i++) {
            const struct timed_wait *wait = &recording->profile.waits[i];
            /* A region may hold only a part of a call. */
            if (wait->kind != WAIT_IN_MPI || wait->region != whole || !wait->calls)
                continue;
            const uint32_t pool = pool_of(wait, family_of(costs->code->texts.items[wait->routine]));
            add_to_pool(costs, pool, r, wait);
            if (pool == POOL_OF_BLOCKING)
                add_to_pool(costs, POOL_OF_MESSAGES, r, wait);
        }
    }
    return costs;
}

void transfer_costs_free(struct transfer_costs *costs)
{
    if (!costs)
        return;
    number_set_free(&costs->keys);
    free(costs->pools);
    free(costs);
}

static double seconds_at(struct link_speed speed, uint64_t bytes)
{
    return speed.latency + (double)bytes / speed.bandwidth;
}

/* Of a call that waits for nobody, in seconds; NAN if the run does not show it. */
static double cost_of_call(const struct transfer_costs *costs, const struct timed_wait *wait,
                           enum family family)
{
    const uint32_t index =
        number_set_find(&costs->keys, key_of(pool_of(wait, family), wait->bytes));
    if (index == NO_INDEX || family == FAMILY_POLL)
        return NAN;
    const struct pool *pool = &costs->pools[index];
    const double quickest = fmin(pool->least_mean, SPREAD * pool->shortest);
    if (wait->bytes != UINT64_MAX) {
        /* A collective's size is of one block, so it has no greatest cost. */
        const double most =
            family <= FAMILY_COMPLETION ? seconds_at(SLOWEST, wait->bytes) : INFINITY;
        return fmin(most, fmax(quickest, seconds_at(FASTEST, wait->bytes / 2)));
    }
    if (!pool->has_several_ranks)
        return NAN;
    /* Calls of unknown sizes differ, so a short one says nothing of the others. */
    return family == FAMILY_BARRIER ? fmax(quickest, FASTEST.latency) : pool->least_mean;
}

struct wait_parts wait_parts_of(const struct transfer_costs *costs, const struct timed_wait *wait)
{
    const double seconds = (double)wait->nanoseconds / 1e9;
    const enum family family = family_of(costs->code->texts.items[wait->routine]);
    if (wait->kind != WAIT_IN_MPI || family == FAMILY_PROBE)
        return (struct wait_parts){.waiting = seconds};
    const double cost = cost_of_call(costs, wait, family);
    if (isnan(cost))
        return (struct wait_parts){NAN, NAN};
    const double own = fmin(seconds, cost * (double)wait->calls);
    return (struct wait_parts){seconds - own, family == FAMILY_SET_UP ? 0 : own};
}
