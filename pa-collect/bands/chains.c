#include "pa-collect/bands/chains.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"

/* The search is quadratic, and in so long a body no chain is the limit. */
enum { MOST_STEPS = 600 };

/* The longest way from a step's result round to itself. */
struct lap {
    double cycles; /* negative if there is none */
    bool by_address;
    bool by_memory;
};

struct search {
    const struct walk *walk;
    const struct calibration *calibration;
    uint64_t written;
    double *stored; /* for each step, when what it stores is ready */
    struct lap *laps;
};

static double latest(const double *ready, uint64_t registers)
{
    double at = -INFINITY;
    for (; registers; registers &= registers - 1)
        at = fmax(at, ready[__builtin_ctzll(registers)]);
    return at;
}

static struct lap lap_of(const struct search *search, size_t first)
{
    const struct walk *walk = search->walk;
    const struct calibration *calibration = search->calibration;
    const double hit = calibration->latency_ns[LEVEL_L1] * calibration->mhz / 1000;
    double ready[REGISTER_COUNT];
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        ready[i] = -INFINITY;
    for (size_t i = 0; i < walk->count; i++)
        search->stored[i] = -INFINITY;
    struct lap lap = {0};
    for (size_t turn = 0; turn <= walk->count; turn++) {
        const size_t index = (first + turn) % walk->count;
        const struct walk_step *step = &walk->steps[index];
        const struct instruction *is = step->is;
        const double address = is->loads ? latest(ready, is->address_reads) + hit : -INFINITY;
        const double memory =
            step->feeder == SIZE_MAX ? -INFINITY : search->stored[step->feeder] + hit;
        const double start = fmax(latest(ready, is->reads), fmax(address, memory));
        lap = (struct lap){turn ? start + calibration->operation_cycles[is->operation] : 0,
                           address >= 0, memory >= 0};
        for (uint64_t writes = is->writes; writes; writes &= writes - 1)
            ready[__builtin_ctzll(writes)] = lap.cycles;
        search->stored[index] = lap.cycles;
    }
    return lap;
}

static bool is_counter(const struct walk_step *step)
{
    return step_counts(step) && !step->is->stores && step->feeder == SIZE_MAX;
}

/* Indices go up by a constant too, whatever else is done to them, and also a vector of them. */
static bool adds_constant(const struct search *search, const struct walk_step *step)
{
    const struct instruction *is = step->is;
    return !step_accesses(step) &&
           (is->stepped != NO_REGISTER ||
            (is->operation == OPERATION_VECTOR && !(is->reads & search->written & ~is->writes)));
}

/* Whether it may join its operands in any order, given those that come from the chain. */
static bool accumulates(const struct instruction *is, uint64_t chained)
{
    if (is->addend != NO_REGISTER)
        return chained == register_bit(is->addend);
    if (is->operation == OPERATION_INT && is->linear.is_known)
        return is->linear.factors[0] == 1 && llabs(is->linear.factors[1]) <= 1;
    return is->operation == OPERATION_MOVE || is->operation == OPERATION_INT ||
           is->operation == OPERATION_VECTOR || is->operation == OPERATION_FP_ADD;
}

/* Nothing else in the loop may use the running value, except to keep it at one address. */
static bool is_reduction(const struct search *search, double cycles)
{
    const struct walk *walk = search->walk;
    uint64_t chained = 0;
    for (size_t turn = 0; turn < 2 * walk->count; turn++) {
        const struct walk_step *step = &walk->steps[turn % walk->count];
        const struct instruction *is = step->is;
        const uint64_t used = (is->reads | is->address_reads) & chained;
        const bool is_link = search->laps[turn % walk->count].cycles >= cycles - 1e-6;
        const bool only_keeps = is->stores && is->operation == OPERATION_MOVE &&
                                step->addresses[0].number == step->addresses[1].number;
        /* An integer that is mixed with itself is a hash or a random number. */
        const bool mixes = __builtin_popcountll(used & (register_bit(SAMPLED_REGISTERS) - 1)) > 1;
        if (used && (is_link ? mixes || !accumulates(is, used) : !only_keeps))
            return false;
        chained = is_link ? chained | is->writes : chained & ~is->writes;
    }
    return true;
}

/* A sum that is spilled to the frame on its way is still a sum. */
static enum chain_kind kind_of(const struct search *search, double cycles)
{
    bool by_memory = false, by_data = false;
    for (size_t i = 0; i < search->walk->count; i++) {
        const struct lap *lap = &search->laps[i];
        if (lap->cycles < cycles - 1e-6)
            continue;
        if (lap->by_address)
            return CHAIN_POINTER;
        by_memory |= lap->by_memory;
        by_data |= lap->by_memory && !search->walk->steps[i].is->memory.on_stack;
    }
    return !by_data && is_reduction(search, cycles) ? CHAIN_REDUCTION
           : by_memory                              ? CHAIN_MEMORY
                                                    : CHAIN_RECURRENCE;
}

void chains_find(const struct loop *loop, const struct walk *walk,
                 const struct calibration *calibration, struct loop_facts *facts)
{
    if (walk->count > MOST_STEPS)
        return;
    AUTO_FREE double *stored = allocate(walk->count, sizeof *stored);
    AUTO_FREE struct lap *laps = allocate(walk->count, sizeof *laps);
    const struct search search = {walk, calibration, loop->written, stored, laps};
    double longest = 0;
    for (size_t i = 0; i < walk->count; i++) {
        const struct walk_step *step = &walk->steps[i];
        laps[i] = is_counter(step) ? (struct lap){.cycles = -INFINITY} : lap_of(&search, i);
        if (!adds_constant(&search, step))
            longest = fmax(longest, laps[i].cycles);
        if (laps[i].by_address)
            loop->members[step->member].node->access.motion = MOTION_CHASED;
    }
    facts->chain = longest > 0 ? kind_of(&search, longest) : CHAIN_NONE;
    facts->chain_cycles = (float)longest;
}
