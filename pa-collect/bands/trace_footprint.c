#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/order.h"
#include "pa-collect/bands/trace.h"
#include "pa-collect/os/amount.h"

enum { FEWEST_ADDRESSES = 6, MOST_ADDRESSES = 512, LINE_BYTES = 64, WIDEST_WINDOW = 128 * 1024 };

struct addresses {
    uint64_t items[MOST_ADDRESSES];
    size_t count;
};

static uint64_t value_of(const struct snapshot *snapshot, uint8_t number)
{
    return number < SAMPLED_REGISTERS ? snapshot->registers[number] : 0;
}

static void add_address(struct addresses *addresses, const struct memory_operand *memory,
                        const struct snapshot *snapshot)
{
    if (addresses->count < MOST_ADDRESSES)
        addresses->items[addresses->count++] =
            value_of(snapshot, memory->base) + value_of(snapshot, memory->index) * memory->scale;
}

/* The bytes that the addresses were drawn from, in pieces of `piece` bytes; infinite if there are
 * too few to tell. */
static double footprint(struct addresses *addresses, uint64_t piece)
{
    uint64_t *items = addresses->items;
    if (addresses->count < FEWEST_ADDRESSES)
        return INFINITY;
    qsort(items, addresses->count, sizeof *items, compare_wholes);
    size_t gaps = 0;
    for (size_t i = 1; i < addresses->count; i++) {
        const uint64_t gap = items[i] / piece - items[i - 1] / piece;
        if (gap)
            items[gaps++] = gap;
    }
    /* Pieces that keep coming up are nearly all there are. */
    if (2 * (gaps + 1) <= addresses->count)
        return (double)(gaps + 1) * (double)piece;
    /* A gap far wider than most lies between two arrays. */
    qsort(items, gaps, sizeof *items, compare_wholes);
    const uint64_t median = items[gaps / 2];
    double pieces = 1;
    for (size_t i = 0; i < gaps; i++)
        pieces += fmin((double)items[i], 8 * (double)median);
    return pieces * (double)piece;
}

/* The size of the window that addresses in order of time stay in from one sample to the next. Rows
 * or tiles that are used again and again have a small one, however far it moves in the end. */
static double window(const struct addresses *addresses)
{
    if (addresses->count < FEWEST_ADDRESSES)
        return INFINITY;
    const uint64_t *items = addresses->items;
    uint64_t moves[MOST_ADDRESSES];
    const size_t count = addresses->count - 1;
    for (size_t i = 0; i < count; i++)
        moves[i] = amount_max(items[i], items[i + 1]) - amount_min(items[i], items[i + 1]);
    qsort(moves, count, sizeof *moves, compare_wholes);
    const uint64_t upper_quartile = moves[count * 3 / 4];
    return 1.5 * (double)upper_quartile + LINE_BYTES;
}

static bool is_sampled(uint64_t registers)
{
    return registers < register_bit(SAMPLED_REGISTERS);
}

/* Marks the members before which the registers hold an address that member `user` uses, give or
 * take a step. */
static void mark_address_in_view(const struct loop *loop, size_t user, bool *in_view)
{
    const uint64_t needed = loop->members[user].node->is.address_reads & ~loop->stepped;
    for (size_t i = 0; i < loop->count; i++)
        in_view[i] = i == user;
    for (size_t i = user, left = loop->count; left > 0; left--) {
        if (loop->members[i].node->is.writes & needed)
            break;
        in_view[i = (i + 1) % loop->count] = true;
    }
    for (size_t i = user, left = loop->count; left > 0; left--) {
        i = (i + loop->count - 1) % loop->count;
        if (loop->members[i].node->is.writes & needed)
            break;
        in_view[i] = true;
    }
}

static double step_of(const struct loop *loop, uint8_t number)
{
    return loop->stepped & register_bit(number) ? loop->steps[number] : 0;
}

double access_stride(const struct loop *loop, const struct instruction *is)
{
    return is->address_reads & loop->written & ~loop->stepped
               ? NAN
               : step_of(loop, is->memory.base) +
                     step_of(loop, is->memory.index) * is->memory.scale;
}

/* The accesses that make their addresses from the same registers. */
struct array {
    const struct memory_operand *memory;
    double bytes;
    double stride; /* in an iteration; 0 unless it is walked in order */
    double accesses;
    bool written;
};

double access_span(const struct trace *trace, const struct loop *loop, size_t user, double stride)
{
    const struct instruction *is = &loop->members[user].node->is;
    /* Whatever its address, a variable that is used in every iteration stays in the cache. */
    if (is->memory.on_stack || !(is->address_reads & loop->written))
        return LINE_BYTES;
    if (!is_sampled(is->address_reads) || is->operation == OPERATION_BULK)
        return INFINITY;
    struct addresses addresses = {.count = 0};
    AUTO_FREE bool *in_view = allocate(loop->count, sizeof *in_view);
    mark_address_in_view(loop, user, in_view);
    const size_t spare = amount_less(trace->count, MOST_ADDRESSES);
    for (size_t i = spare / 2; i < trace->count; i++)
        if (in_view[trace->sightings[i].member])
            add_address(&addresses, &is->memory, trace->sightings[i].snapshot);
    const double near = window(&addresses);
    const double bytes = footprint(&addresses, amount_max(LINE_BYTES, (uint64_t)stride));
    return near <= WIDEST_WINDOW ? fmin(bytes, near) : bytes;
}

static struct array array_seen(const struct trace *trace, const struct loop *loop, size_t user)
{
    const struct instruction *is = &loop->members[user].node->is;
    const double stride = fmax(0, fabs(access_stride(loop, is)));
    return (struct array){
        .memory = &is->memory, .bytes = access_span(trace, loop, user, stride), .stride = stride};
}

struct arrays {
    struct array *items;
    size_t count;
};

static size_t add_access(struct arrays *arrays, const struct trace *trace, const struct loop *loop,
                         size_t user)
{
    const struct instruction *is = &loop->members[user].node->is;
    /* A register that is computed may hold something else at each use. */
    size_t i = is->address_reads & loop->written & ~loop->stepped ? arrays->count : 0;
    while (i < arrays->count && (arrays->items[i].memory->base != is->memory.base ||
                                 arrays->items[i].memory->index != is->memory.index))
        i++;
    if (i == arrays->count)
        *APPEND(arrays->items, arrays->count) = array_seen(trace, loop, user);
    arrays->items[i].accesses += loop->members[user].runs;
    arrays->items[i].written |= is->stores;
    return i;
}

static enum cache_level level_holding(const struct calibration *calibration, double bytes)
{
    enum cache_level level = LEVEL_L1;
    while (level < LEVEL_MEMORY && bytes > (double)calibration->cache_bytes[level])
        level++;
    return level;
}

static enum access access_to(const struct array *array, double all_bytes,
                             const struct calibration *calibration)
{
    if (!isinf(array->bytes) &&
        level_holding(calibration, fmin(all_bytes, 2 * array->bytes)) == LEVEL_L1)
        return ACCESS_HIT;
    const bool uses_every_line = array->stride > 0 && array->stride <= array->accesses * LINE_BYTES;
    return uses_every_line && calibration->read_gbs[level_holding(calibration, all_bytes)] > 0
               ? ACCESS_STREAM
               : ACCESS_MAY_MISS;
}

static double cycles_to_move(double moved, double all_bytes, const struct calibration *calibration)
{
    const double gbs = calibration->read_gbs[level_holding(calibration, all_bytes)];
    return gbs > 0 ? moved / gbs * calibration->mhz / 1000 : 0;
}

/* Only the lines that one sweep touches are sure to compete for the cache. */
static double strided_store_cycles(const struct array *array, const struct calibration *calibration)
{
    if (!array->written || array->stride == 0 || isinf(array->bytes))
        return 0;
    return cycles_to_move(2 * LINE_BYTES * fmin(array->accesses, 1),
                          array->bytes / array->stride * LINE_BYTES, calibration);
}

struct traffic trace_accesses(const struct trace *trace, const struct loop *loop,
                              const struct calibration *calibration, enum access *accesses)
{
    struct arrays arrays = {0};
    size_t *used = allocate(loop->count, sizeof *used);
    for (size_t i = 0; i < loop->count; i++) {
        const struct instruction *is = &loop->members[i].node->is;
        used[i] = is->loads || is->stores ? add_access(&arrays, trace, loop, i) : SIZE_MAX;
    }
    double all_bytes = 0, streamed = 0, strided = 0;
    bool is_known = true;
    for (size_t i = 0; i < arrays.count; i++)
        is_known = is_known && !isinf(arrays.items[i].bytes);
    /* A stream of unknown length may come from memory. */
    for (size_t i = 0; i < arrays.count; i++)
        if (!isinf(arrays.items[i].bytes) || arrays.items[i].stride > 0)
            all_bytes += arrays.items[i].bytes;
    for (size_t i = 0; i < arrays.count; i++) {
        const enum access access = access_to(&arrays.items[i], all_bytes, calibration);
        if (access == ACCESS_STREAM)
            streamed += arrays.items[i].stride * (arrays.items[i].written ? 2 : 1);
        else if (access == ACCESS_MAY_MISS)
            strided += strided_store_cycles(&arrays.items[i], calibration);
    }
    for (size_t i = 0; i < loop->count; i++)
        accesses[i] = used[i] < arrays.count
                          ? access_to(&arrays.items[used[i]], all_bytes, calibration)
                          : ACCESS_NONE;
    free(used);
    free(arrays.items);
    return (struct traffic){cycles_to_move(streamed, all_bytes, calibration), strided,
                            is_known ? all_bytes : 0};
}

bool access_hits(const struct graph *graph, uint32_t node, const struct calibration *calibration)
{
    const struct instruction *is = &graph->nodes[node].is;
    if (is->memory.on_stack)
        return true;
    const uint32_t after = graph->nodes[node].next[FALLS];
    if (after == NO_INDEX || is->address_reads & is->writes || !is_sampled(is->address_reads))
        return false;
    const struct node *seen = &graph->nodes[calibration->skid ? after : node];
    struct addresses addresses = {.count = 0};
    for (size_t i = 0; i < seen->snapshot_count; i++)
        if (seen->snapshots[i].thread == seen->snapshots[0].thread)
            add_address(&addresses, &is->memory, &seen->snapshots[i]);
    return level_holding(calibration, 2 * footprint(&addresses, LINE_BYTES)) == LEVEL_L1;
}
