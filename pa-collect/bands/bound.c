#include "pa-collect/bands/bound.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"

enum { LEAST_WIDTH = 4 };
enum { MOST_VARIABLES = 32, VALUE_COUNT = REGISTER_COUNT + MOST_VARIABLES, ITERATIONS = 8 };

enum band operation_band(enum operation operation)
{
    switch (operation) {
    case OPERATION_FP_ADD:
    case OPERATION_FP_MULTIPLY:
    case OPERATION_FP_DIVIDE:
        return BAND_EXEC_FP;
    case OPERATION_SYNC:
    case OPERATION_PAUSE:
        return BAND_SYNC;
    case OPERATION_SYSTEM:
        return BAND_OTHER;
    default:
        return BAND_EXEC_INT;
    }
}

/* An instruction that starts in every cycle also commits in every cycle, so a full pipeline counts
 * as committing. Every x86-64 core of the last decade has at least these. */
static struct bound throughput_bound(const struct loop *loop, const struct calibration *calibration)
{
    double all = 0, loads = 0, stores = 0, by_operation[OPERATION_COUNT] = {0};
    for (size_t i = 0; i < loop->count; i++) {
        const struct instruction *is = &loop->members[i].node->is;
        const double runs = loop->members[i].runs;
        const bool is_free =
            !is->loads && !is->stores && (is->operation == OPERATION_MOVE || is->fuses);
        all += is_free ? 0 : runs;
        loads += is->loads ? runs : 0;
        stores += is->stores ? runs : 0;
        by_operation[is->operation] += runs;
    }
    const double fp = fmax(by_operation[OPERATION_FP_ADD], by_operation[OPERATION_FP_MULTIPLY]);
    const double pipelines =
        fmax(fmax(loads, fp) / 2, fmax(stores, by_operation[OPERATION_INT_MULTIPLY]));
    /* A thread on the same core can make the measured width too low, and never too high. */
    const double at_width = all / fmax(calibration->int_per_cycle, LEAST_WIDTH);
    return (struct bound){.busy = fmax(fmax(at_width, pipelines), 1), .burst = at_width / 2};
}

/* When a value is ready, and what it waited for. */
struct ready {
    double at;
    double cycles[BAND_COUNT];
};

/* The values along some of the ways through an iteration. */
struct path {
    struct ready values[VALUE_COUNT]; /* the registers, then the variables */
    double runs;
};

struct step {
    struct path *arrived;
    size_t ways[WAYS]; /* the members that can come next */
    size_t way_count;
};

struct dataflow {
    const struct loop *loop;
    const struct calibration *calibration;
    struct step *steps;                              /* by member */
    struct memory_operand variables[MOST_VARIABLES]; /* at addresses that the loop never changes */
    size_t variable_count;
};

static struct ready *variable_of(struct dataflow *flow, struct path *path,
                                 const struct instruction *is)
{
    if ((!is->loads && !is->stores) || is->address_reads & flow->loop->written)
        return NULL;
    size_t i = 0;
    while (i < flow->variable_count && (flow->variables[i].base != is->memory.base ||
                                        flow->variables[i].index != is->memory.index ||
                                        flow->variables[i].offset != is->memory.offset))
        i++;
    if (i == flow->variable_count && is->stores && i < MOST_VARIABLES)
        flow->variables[flow->variable_count++] = is->memory;
    return i < flow->variable_count ? &path->values[REGISTER_COUNT + i] : NULL;
}

static struct ready later(struct ready a, struct ready b)
{
    return a.at >= b.at ? a : b;
}

static struct ready latest(const struct path *path, uint64_t registers)
{
    struct ready ready = {0};
    for (; registers; registers &= registers - 1)
        ready = later(ready, path->values[__builtin_ctzll(registers)]);
    return ready;
}

static struct ready delayed(struct ready ready, enum band band, double cycles)
{
    ready.at += cycles;
    ready.cycles[band] += cycles;
    return ready;
}

static void run_instruction(struct dataflow *flow, struct path *path, const struct instruction *is)
{
    const struct calibration *calibration = flow->calibration;
    const double hit = calibration->latency_ns[LEVEL_L1] * calibration->mhz / 1000;
    struct ready *variable = variable_of(flow, path, is);
    struct ready result = latest(path, is->reads);
    if (is->loads) {
        const struct ready source = variable ? *variable : latest(path, is->address_reads);
        const enum band band = is->operation == OPERATION_SYNC ? BAND_SYNC : BAND_LOAD;
        result = later(result, delayed(source, band, hit));
    }
    result = delayed(result, operation_band(is->operation),
                     calibration->operation_cycles[is->operation]);
    for (uint64_t registers = is->writes; registers; registers &= registers - 1)
        path->values[__builtin_ctzll(registers)] = result;
    if (variable && is->stores)
        *variable = result;
}

/* Where paths meet, a value is ready at the mean of their times. Takes `path` over. */
static void arrive(struct path **there, struct path *path)
{
    if (!*there) {
        *there = path;
        return;
    }
    (*there)->runs += path->runs;
    const double share = path->runs / (*there)->runs;
    for (size_t i = 0; i < VALUE_COUNT; i++) {
        struct ready *value = &(*there)->values[i];
        value->at += (path->values[i].at - value->at) * share;
        for (size_t band = 0; band < BAND_COUNT; band++)
            value->cycles[band] += (path->values[i].cycles[band] - value->cycles[band]) * share;
    }
    free(path);
}

/* The ways to the loop's start and to later members; those into inner loops hardly run. */
static void find_ways(const struct loop *loop, size_t from, struct step *step)
{
    for (size_t way = 0; way < WAYS; way++) {
        const uint32_t next = loop->members[from].node->next[way];
        for (size_t to = from + 1; to <= loop->count && next != NO_INDEX; to++) {
            if (loop->members[to % loop->count].node == &loop->graph->nodes[next]) {
                step->ways[step->way_count++] = to % loop->count;
                break;
            }
        }
    }
}

static void go_on(struct dataflow *flow, const struct step *step, struct path *path)
{
    if (!step->way_count) {
        free(path);
        return;
    }
    path->runs /= (double)step->way_count;
    for (size_t way = 1; way < step->way_count; way++)
        arrive(&flow->steps[step->ways[way]].arrived,
               memcpy(allocate(1, sizeof *path), path, sizeof *path));
    arrive(&flow->steps[step->ways[0]].arrived, path);
}

/* Returns the values at the start of the next one. */
static const struct path *run_iterations(struct dataflow *flow)
{
    struct path **start = &flow->steps[0].arrived;
    for (size_t i = 0; i < ITERATIONS * flow->loop->count; i++) {
        const size_t member = i % flow->loop->count;
        struct path *path = flow->steps[member].arrived;
        flow->steps[member].arrived = NULL;
        if (!path)
            continue;
        path->runs = member == 0 ? 1 : path->runs;
        run_instruction(flow, path, &flow->loop->members[member].node->is);
        go_on(flow, &flow->steps[member], path);
    }
    if (!*start) /* only code that hardly runs leads back */
        *start = allocate(1, sizeof **start);
    return *start;
}

static struct ready last_value(const struct path *path)
{
    struct ready ready = {0};
    for (size_t i = 0; i < VALUE_COUNT; i++)
        ready = later(ready, path->values[i]);
    return ready;
}

struct bound bound_of(const struct loop *loop, const struct calibration *calibration)
{
    struct dataflow flow = {.loop = loop,
                            .calibration = calibration,
                            .steps = allocate(loop->count, sizeof *flow.steps)};
    for (size_t i = 0; i < loop->count; i++)
        find_ways(loop, i, &flow.steps[i]);
    flow.steps[0].arrived = allocate(1, sizeof(struct path));
    /* Until a chain has outgrown the work that merely hangs off it. */
    for (int round = 0; round < 3; round++)
        run_iterations(&flow);
    const struct ready before = last_value(run_iterations(&flow));
    const struct ready after = last_value(run_iterations(&flow));
    free(flow.steps[0].arrived);
    free(flow.steps);

    struct bound bound = throughput_bound(loop, calibration);
    bound.chain = (after.at - before.at) / ITERATIONS;
    double total = 0;
    for (size_t band = 0; band < BAND_COUNT; band++)
        total += bound.chain_shares[band] = fmax(after.cycles[band] - before.cycles[band], 0);
    for (size_t band = 0; band < BAND_COUNT && total > 0; band++)
        bound.chain_shares[band] /= total;
    return bound;
}

double bound_cycles(const struct bound *bound)
{
    return fmax(bound->busy, bound->chain);
}
