/* Bin packing with shared items is hard, so a greedy fit is tried in many orders. */
#include "pa-collect/plan/packing.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"

enum { ORDERS_TRIED = 200 };

struct attempt {
    struct packing packing;
    bool *is_missing;                   /* for each event: wanted, and in no pass yet */
    uint32_t missing_load[MOST_LIMITS]; /* of those */
    size_t most_passes;
    size_t used_slots;
    size_t split_bundles;
};

/* What packing_add() was asked, in the order in which to try it. */
struct task {
    const struct packing *start;
    struct event_list wanted; /* those with the least choice of counters first */
    struct bundle *order;     /* those that could be whole, the highest rank first */
    size_t count;
    size_t most_passes;
};

static bool holds(const struct packed_pass *pass, uint32_t event)
{
    return events_include(pass->events, pass->count, event);
}

static void put(struct attempt *attempt, size_t pass_index, uint32_t event)
{
    struct packing *packing = &attempt->packing;
    while (!packing->passes || packing->pass_count <= pass_index)
        APPEND(packing->passes, packing->pass_count)->count = 0;
    struct packed_pass *pass = &packing->passes[pass_index];
    if (holds(pass, event))
        return;
    pass->events[pass->count++] = event;
    attempt->used_slots++;
    const struct demand *demand = &packing->seating->demands[event];
    for (uint32_t left = demand->limits; left; left &= left - 1) {
        pass->load[__builtin_ctz(left)] += (uint8_t)demand->width;
        attempt->missing_load[__builtin_ctz(left)] -= attempt->is_missing[event] * demand->width;
    }
    attempt->is_missing[event] = false;
}

/* False if that makes too many events for a pass. */
static bool with_members(const struct packed_pass *pass, const struct event_list *members,
                         struct packed_pass *result)
{
    memcpy(result->events, pass->events, pass->count * sizeof *pass->events);
    result->count = pass->count;
    for (size_t i = 0; i < members->count; i++) {
        if (holds(pass, members->events[i]))
            continue;
        if (result->count == MOST_EVENTS_A_PASS)
            return false;
        result->events[result->count++] = members->events[i];
    }
    return true;
}

/* The pass that takes the bundle with fewest additions, which may be a new one. */
static size_t best_pass(const struct packing *packing, const struct event_list *members)
{
    size_t best = packing->pass_count;
    size_t fewest = members->count + 1;
    for (size_t p = 0; p < packing->pass_count && fewest > 0; p++) {
        struct packed_pass fuller;
        if (!with_members(&packing->passes[p], members, &fuller))
            continue;
        const size_t additions = fuller.count - packing->passes[p].count;
        if (additions < fewest &&
            (additions == 0 || seating_fits(packing->seating, fuller.events, fuller.count))) {
            best = p;
            fewest = additions;
        }
    }
    return best;
}

static size_t places_left(const struct seating *seating, const uint8_t *load, size_t limit)
{
    size_t places = SIZE_MAX;
    for (uint32_t left = seating->limits[limit].within; left; left &= left - 1) {
        const int wider = __builtin_ctz(left);
        places = amount_min(places, amount_less(seating->limits[wider].places, load[wider]));
    }
    return places;
}

/* A lower bound on the passes that it will take to hold the missing events too. */
static size_t fewest_passes(const struct attempt *attempt)
{
    const struct packing *packing = &attempt->packing;
    const struct seating *seating = packing->seating;
    size_t further = 0;
    for (size_t limit = 0; limit < seating->limit_count; limit++) {
        size_t missing = attempt->missing_load[limit];
        for (size_t p = 0; missing > 0 && p < packing->pass_count; p++)
            missing = amount_less(missing, places_left(seating, packing->passes[p].load, limit));
        const size_t places = amount_max(1, seating->limits[limit].places);
        further = amount_max(further, (missing + places - 1) / places);
    }
    return packing->pass_count + further;
}

static void put_all(struct attempt *attempt, size_t pass, const struct event_list *members)
{
    for (size_t i = 0; i < members->count; i++)
        put(attempt, pass, members->events[i]);
}

static bool place_within_budget(struct attempt *attempt, const struct event_list *members)
{
    const size_t pass = best_pass(&attempt->packing, members);
    if (pass >= attempt->most_passes)
        return false;
    const struct attempt before = *attempt;
    const struct packed_pass pass_before =
        pass < before.packing.pass_count ? before.packing.passes[pass] : (struct packed_pass){0};
    bool was_missing[MOST_EVENTS_A_PASS];
    for (size_t i = 0; i < members->count; i++)
        was_missing[i] = attempt->is_missing[members->events[i]];
    put_all(attempt, pass, members);
    if (attempt->used_slots == before.used_slots || fewest_passes(attempt) <= attempt->most_passes)
        return true;
    struct packed_pass *passes = attempt->packing.passes; /* which may have moved */
    *attempt = before;
    attempt->packing.passes = passes;
    passes[pass] = pass_before;
    for (size_t i = 0; i < members->count; i++)
        attempt->is_missing[members->events[i]] = was_missing[i];
    return false;
}

static struct attempt begin(const struct task *task)
{
    const struct seating *seating = task->start->seating;
    struct attempt attempt = {.packing.seating = seating,
                              .is_missing = allocate(seating->event_count, sizeof(bool))};
    for (size_t i = 0; i < task->wanted.count; i++) {
        const struct demand *demand = &seating->demands[task->wanted.events[i]];
        attempt.is_missing[task->wanted.events[i]] = true;
        for (uint32_t left = demand->limits; left; left &= left - 1)
            attempt.missing_load[__builtin_ctz(left)] += demand->width;
    }
    for (size_t p = 0; p < task->start->pass_count; p++)
        for (size_t i = 0; i < task->start->passes[p].count; i++)
            put(&attempt, p, task->start->passes[p].events[i]);
    return attempt;
}

static struct attempt fill(const struct task *task)
{
    struct attempt attempt = begin(task);
    const struct bundle *bundle = task->order;
    const struct bundle *end = task->order + task->count;
    for (; bundle < end && bundle->rank == BUNDLE_REQUIRED; bundle++)
        put_all(&attempt, best_pass(&attempt.packing, &bundle->members), &bundle->members);
    attempt.most_passes = amount_max(amount_max(1, task->most_passes), fewest_passes(&attempt));
    for (; bundle < end; bundle++)
        if (!place_within_budget(&attempt, &bundle->members))
            attempt.split_bundles += bundle->rank == BUNDLE_PREFERRED ? task->count : 1;
    for (size_t i = 0; i < task->wanted.count; i++) {
        const struct event_list single = {&task->wanted.events[i], 1};
        if (attempt.is_missing[*single.events])
            put_all(&attempt, best_pass(&attempt.packing, &single), &single);
    }
    free(attempt.is_missing);
    return attempt;
}

static bool is_better(const struct attempt *a, const struct attempt *b, size_t most_passes)
{
    const size_t a_passes = a->packing.pass_count;
    const size_t b_passes = b->packing.pass_count;
    if (a_passes != b_passes && amount_max(a_passes, b_passes) > most_passes)
        return a_passes < b_passes;
    if (a->split_bundles != b->split_bundles)
        return a->split_bundles < b->split_bundles;
    return a_passes != b_passes ? a_passes < b_passes : a->used_slots < b->used_slots;
}

static void shuffle_within_ranks(const struct task *task, uint64_t *seed)
{
    for (size_t i = 0, first = 0; i < task->count; i++) {
        if (task->order[i].rank != task->order[first].rank)
            first = i;
        *seed = *seed * UINT64_C(6364136223846793005) + 1;
        const size_t other = first + (size_t)(*seed >> 33) % (i - first + 1);
        const struct bundle moved = task->order[i];
        task->order[i] = task->order[other];
        task->order[other] = moved;
    }
}

static bool is_listed(const struct task *task, const struct event_list *members)
{
    for (size_t b = 0; b < task->count; b++) {
        size_t shared = 0;
        while (shared < members->count &&
               event_list_has(&task->order[b].members, members->events[shared]))
            shared++;
        if (shared == members->count &&
            (task->order[b].rank == BUNDLE_REQUIRED || shared == task->order[b].members.count))
            return true;
    }
    return false;
}

static void order_bundles(struct task *task, const struct bundle *bundles, size_t count)
{
    task->order = allocate(count, sizeof *task->order);
    for (int rank = BUNDLE_REQUIRED; rank >= BUNDLE_OPTIONAL; rank--) {
        for (size_t b = 0; b < count; b++) {
            const struct event_list *members = &bundles[b].members;
            if ((int)bundles[b].rank == rank && members->count > 1 &&
                members->count <= MOST_EVENTS_A_PASS && !is_listed(task, members) &&
                seating_fits(task->start->seating, members->events, members->count))
                task->order[task->count++] = bundles[b];
        }
    }
}

static int choosiness(const struct demand *demand)
{
    return __builtin_popcount(demand->limits) + (int)demand->width;
}

static void order_events(struct task *task, const struct bundle *bundles, size_t count)
{
    const struct demand *demands = task->start->seating->demands;
    for (size_t b = 0; b < count; b++)
        for (size_t i = 0; i < bundles[b].members.count; i++)
            event_list_add(&task->wanted, bundles[b].members.events[i]);
    uint32_t *events = task->wanted.events;
    for (size_t i = 1; i < task->wanted.count; i++) { /* stable, unlike qsort() */
        const uint32_t event = events[i];
        size_t place = i;
        for (; place > 0 && choosiness(&demands[events[place - 1]]) < choosiness(&demands[event]);
             place--)
            events[place] = events[place - 1];
        events[place] = event;
    }
}

void packing_add(struct packing *packing, const struct bundle *bundles, size_t bundle_count,
                 size_t most_passes)
{
    struct task task = {.start = packing, .most_passes = most_passes};
    order_bundles(&task, bundles, bundle_count);
    order_events(&task, bundles, bundle_count);
    struct attempt best = fill(&task);
    uint64_t seed = 1;
    for (size_t round = 1; round < ORDERS_TRIED && round < task.count * task.count; round++) {
        shuffle_within_ranks(&task, &seed);
        struct attempt attempt = fill(&task);
        if (is_better(&attempt, &best, most_passes)) {
            packing_free(&best.packing);
            best = attempt;
        } else {
            packing_free(&attempt.packing);
        }
    }
    packing_free(packing);
    *packing = best.packing;
    free(task.order);
    free(task.wanted.events);
}

void packing_free(struct packing *packing)
{
    free(packing->passes);
    packing->passes = NULL;
    packing->pass_count = 0;
}
