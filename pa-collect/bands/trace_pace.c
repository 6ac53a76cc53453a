#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/order.h"
#include "pa-collect/bands/trace.h"

enum { FEWEST_PAIRS = 8, MOST_SIGHTINGS = 2048, SHORT_TRIPS = 200, MOST_UNITS_APART = 4 };

static int compare_sightings(const void *first, const void *second)
{
    const struct snapshot *a = ((const struct sighting *)first)->snapshot;
    const struct snapshot *b = ((const struct sighting *)second)->snapshot;
    return a->thread == b->thread ? COMPARE(a->number, b->number) : COMPARE(a->thread, b->thread);
}

struct trace trace_of(const struct loop *loop)
{
    struct trace all = {0}, kept = {0};
    for (size_t i = 0; i < loop->count; i++)
        for (size_t n = 0; n < loop->members[i].node->snapshot_count; n++)
            *APPEND(all.sightings, all.count) =
                (struct sighting){&loop->members[i].node->snapshots[n], i};
    if (!all.count)
        return all;
    qsort(all.sightings, all.count, sizeof *all.sightings, compare_sightings);
    size_t best_start = 0, best_count = 0;
    for (size_t start = 0, i = 0; i < all.count; i++) {
        if (all.sightings[i].snapshot->thread != all.sightings[start].snapshot->thread)
            start = i;
        if (i + 1 - start > best_count) {
            best_start = start;
            best_count = i + 1 - start;
        }
    }
    /* Whole bursts, from all through the run. */
    const size_t every = best_count / MOST_SIGHTINGS + 1;
    for (size_t i = 0, burst = 0; i < best_count; i++) {
        const struct sighting *sighting = &all.sightings[best_start + i];
        burst += i && sighting->snapshot->number / SNAPSHOT_BURST !=
                          sighting[-1].snapshot->number / SNAPSHOT_BURST;
        if (burst % every == 0)
            *APPEND(kept.sightings, kept.count) = *sighting;
    }
    free(all.sightings);
    return kept;
}

/* Two samples in a row that both fell in the loop. */
struct pair {
    const uint64_t *before;
    const uint64_t *after;
};

struct pairs {
    struct pair *items;
    size_t count;
    double cycles; /* that the loop runs for between the two */
    double period; /* all the cycles between them */
};

static struct pairs pairs_of(const struct trace *trace, const struct calibration *calibration)
{
    struct pairs pairs = {0};
    double ns = 0, chances = 0;
    for (size_t i = 0; i + 1 < trace->count; i++) {
        const struct snapshot *a = trace->sightings[i].snapshot;
        const struct snapshot *b = trace->sightings[i + 1].snapshot;
        if ((a->number + 1) % SNAPSHOT_BURST == 0)
            continue;
        chances++;
        if (b->number != a->number + 1)
            continue;
        *APPEND(pairs.items, pairs.count) = (struct pair){a->registers, b->registers};
        ns += (double)b->period_ns;
    }
    /* Other code runs in between as often as it takes the second sample. */
    pairs.cycles = chances > 0 ? ns / chances * calibration->mhz / 1000 : 0;
    pairs.period = pairs.count ? ns / (double)pairs.count * calibration->mhz / 1000 : 0;
    return pairs;
}

static int64_t change_of(const struct pair *pair, unsigned number)
{
    return (int64_t)(pair->after[number] - pair->before[number]);
}

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

struct sweep {
    double trips;     /* iterations from a stepped register's lowest value to its highest */
    bool is_even;     /* the values lie evenly between them, as when every pass is equally long */
    bool starts_over; /* if not, it runs on from one pass to the next */
};

static struct sweep sweep_of(const struct pairs *pairs, const struct loop *loop, unsigned number)
{
    double low = 0, high = 0, mean = 0;
    size_t advances = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        advances += (double)change_of(&pairs->items[i], number) / loop->steps[number] > 0;
        const struct pair since_start = {pairs->items[0].before, pairs->items[i].after};
        const double value = (double)change_of(&since_start, number);
        low = fmin(low, value);
        high = fmax(high, value);
        mean += value / (double)pairs->count;
    }
    return (struct sweep){(high - low) / fabs(loop->steps[number]) + 1,
                          fabs(mean - (low + high) / 2) <= (high - low) / 8,
                          16 * advances <= 15 * pairs->count};
}

/* A search can end anywhere, so counting its passes says nothing of its iterations. */
static bool ends_early(const struct loop *loop)
{
    const struct node *nodes = loop->graph->nodes;
    size_t used_exits = 0;
    for (size_t i = 0; i < loop->count; i++) {
        const struct node *node = loop->members[i].node;
        for (size_t way = 0; way < WAYS && node->is.flow == FLOW_CONDITIONAL; way++)
            used_exits += node->next[way] != NO_INDEX && nodes[node->next[way]].block_samples &&
                          !loop_contains(loop, node->next[way]);
    }
    return used_exits > 1;
}

static bool surroundings_changed(const struct pair *pair, const struct loop *loop)
{
    for (unsigned number = 0; number < SAMPLED_REGISTERS; number++)
        if (!(loop->written & register_bit(number)) && change_of(pair, number))
            return true;
    return false;
}

/* Iterations between two samples, by a register of the loop itself; 0 if it may have started over
 * in between. `at_bound` is how many there would be at full speed. */
static double own_iterations(const struct pairs *pairs, const struct loop *loop, unsigned number,
                             double at_bound)
{
    double *advances = allocate(pairs->count, sizeof *advances);
    size_t count = 0, undisturbed = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        const double advance = (double)change_of(&pairs->items[i], number) / loop->steps[number];
        if (advance <= 0)
            continue;
        advances[count++] = advance;
        undisturbed += !surroundings_changed(&pairs->items[i], loop);
    }
    qsort(advances, count, sizeof *advances, compare_reals);
    const double median = advances[count / 2];
    const double spread = advances[count * 3 / 4] - advances[count / 4];
    free(advances);
    if (5 * count < 3 * pairs->count || spread > median)
        return 0;
    /* An outer loop may send it back over the same ground, which only makes it look slower. */
    if (10 * undisturbed < 9 * count)
        return median > at_bound / 2 ? median : 0;
    const bool too_long_to_repeat = sweep_of(pairs, loop, number).trips > 1.5 * at_bound;
    const bool steady = 5 * count >= 4 * pairs->count && spread < median / 4;
    return too_long_to_repeat || steady ? median : 0;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* What a counter goes up by, from its sorted changes. The extremes are left out, since it may wrap
 * there, unless the others are all alike. */
static uint64_t counting_unit(const uint64_t *changes, size_t count)
{
    const size_t extremes = changes[count / 8] == changes[count - 1 - count / 8] ? 0 : count / 8;
    uint64_t unit = 0;
    for (size_t i = extremes; i < count - extremes; i++)
        unit = common_divisor(unit, changes[i]);
    return unit;
}

/* A counter's sorted changes differ by single units. Those of a multiple of it that has wrapped in
 * between differ by that multiple, whatever their common divisor. */
static bool skips_units(const uint64_t *changes, size_t count)
{
    uint64_t spacing = 0;
    for (size_t i = count / 8 + 1; i < count - count / 8; i++)
        spacing = common_divisor(spacing, changes[i] - changes[i - 1]);
    return spacing / MOST_UNITS_APART > counting_unit(changes, count);
}

/* How often the loop starts over between two samples, if the register counts that; 0 if it hardly
 * changes, and negative if it changes like no counter. */
static double restarts_counted(const struct pairs *pairs, unsigned number)
{
    size_t ups = 0, downs = 0, count = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        ups += change_of(&pairs->items[i], number) > 0;
        downs += change_of(&pairs->items[i], number) < 0;
    }
    const size_t with = ups > downs ? ups : downs, against = ups + downs - with;
    if (8 * with < pairs->count)
        return 0;
    if (3 * against > with)
        return -1;
    uint64_t *changes = allocate(with, sizeof *changes);
    for (size_t i = 0; i < pairs->count; i++) {
        const int64_t change = change_of(&pairs->items[i], number);
        if (ups > downs ? change > 0 : change < 0)
            changes[count++] = magnitude(change);
    }
    qsort(changes, count, sizeof *changes, compare_wholes);
    const double unit = (double)counting_unit(changes, count);
    const bool wrapped = skips_units(changes, count);
    const uint64_t spread = changes[count * 3 / 4] - changes[count / 4];
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += (double)changes[i] / unit / (double)(pairs->count - against);
    free(changes);
    return !wrapped && (double)spread / unit <= fmax(1, mean / 2) ? mean : -1;
}

/* Whether a counter that moves by `restarts` from one sample to the next could have gone all the
 * way round as well, if there were `possible` restarts. */
static bool may_wrap(const struct pairs *pairs, unsigned number, double restarts, double possible)
{
    double forward = 0, backward = 0, largest = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        const double change = (double)change_of(&pairs->items[i], number);
        forward += fmax(change, 0);
        backward += fmax(-change, 0);
        largest = fmax(largest, fabs(change));
    }
    const double unit = fmax(forward, backward) / (double)pairs->count / restarts;
    return forward > 0 && backward > 0 && largest / unit < 1.5 * possible;
}

/* Iterations between two samples, by the counter of a loop around this one. */
static double counted_iterations(const struct pairs *pairs, const struct loop *loop, double trips,
                                 double most, double at_bound)
{
    double best = 0, least = INFINITY;
    bool hidden_level = false;
    for (unsigned number = 0; number < SAMPLED_REGISTERS; number++) {
        if (loop->written & register_bit(number))
            continue;
        const double iterations = restarts_counted(pairs, number) * trips;
        hidden_level |=
            iterations < 0 ||
            (iterations > 0 && may_wrap(pairs, number, iterations / trips, at_bound / trips));
        if (iterations > 0)
            least = fmin(least, iterations);
        if (iterations <= most)
            best = fmax(best, iterations);
    }
    /* A loop in between would make this one look slow. It cannot make it look fast. */
    return (hidden_level || best > 1.5 * least) && best < at_bound / 2 ? 0 : best;
}

struct pace trace_pace(const struct trace *trace, const struct loop *loop,
                       const struct bound *bound, const struct calibration *calibration)
{
    const struct pairs pairs = pairs_of(trace, calibration);
    const double at_bound = pairs.cycles / bound_cycles(bound);
    const double most = 2 * pairs.cycles / bound->busy;
    double iterations = 0;
    struct sweep shortest = {.trips = INFINITY};
    for (unsigned number = 0; number < SAMPLED_REGISTERS && pairs.count >= FEWEST_PAIRS; number++) {
        if (!(loop->stepped & register_bit(number)))
            continue;
        const double own = own_iterations(&pairs, loop, number, at_bound);
        if (own <= most)
            iterations = fmax(iterations, own);
        const struct sweep sweep = sweep_of(&pairs, loop, number);
        if (sweep.trips < shortest.trips)
            shortest = sweep;
    }
    /* Only short loops overlap their chains; a register that says otherwise is no counter. */
    if (iterations == 0 && shortest.is_even && shortest.starts_over && !ends_early(loop))
        iterations =
            counted_iterations(&pairs, loop, shortest.trips,
                               shortest.trips > SHORT_TRIPS ? 2 * at_bound : most, at_bound);
    size_t undisturbed = 0;
    for (size_t i = 0; i < pairs.count; i++)
        undisturbed += !surroundings_changed(&pairs.items[i], loop);
    free(pairs.items);
    return iterations > 0 ? (struct pace){pairs.cycles / iterations, pairs.period / iterations,
                                          2 * undisturbed > pairs.count}
                          : (struct pace){0};
}
