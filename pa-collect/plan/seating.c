#include "pa-collect/plan/seating.h"

#include <stdlib.h>

#include "pa-collect/os/amount.h"

enum {
    ALL_COUNTERS = MOST_GENERAL_COUNTERS + MOST_FIXED_COUNTERS,
    MOST_GUESTS = ALL_COUNTERS,
};
/* As for Intel's offcore events. Where there is only one, a trial shows it. */
enum { EXTRA_REGISTERS = 2 };
#define EVEN_COUNTERS UINT64_C(0x55555555)

/* A bipartite matching. In a set of counters, the fixed ones come after the general ones. */
struct matching {
    uint64_t singles[MOST_GUESTS]; /* the counters that each may use */
    size_t single_count;
    uint64_t pairs[MOST_GUESTS]; /* likewise, for the first of its two */
    size_t pair_count;
    uint8_t seated[ALL_COUNTERS];
    uint64_t taken;
};

static uint64_t general_counters(const struct seating_pmu *pmu)
{
    return (UINT64_C(1) << pmu->counters) - 1;
}

static uint64_t lowest_bit(uint64_t bits)
{
    return bits & (~bits + 1);
}

/* Finds it a counter, moving others to theirs if need be. */
static bool seat(struct matching *matching, uint8_t single, uint64_t *tried)
{
    for (uint64_t left; (left = matching->singles[single] & ~*tried);) {
        const uint64_t vacant = left & ~matching->taken;
        const uint64_t bit = lowest_bit(vacant ? vacant : left);
        const int counter = __builtin_ctzll(bit);
        *tried |= bit;
        if (vacant || seat(matching, matching->seated[counter], tried)) {
            matching->seated[counter] = single;
            matching->taken |= bit;
            return true;
        }
    }
    return false;
}

static bool seat_all(struct matching *matching, size_t pair, uint64_t in_pairs)
{
    if (pair < matching->pair_count) {
        for (uint64_t left = matching->pairs[pair] & ~in_pairs; left; left &= left - 1)
            if (seat_all(matching, pair + 1, in_pairs | 3 * lowest_bit(left)))
                return true;
        return false;
    }
    matching->taken = 0;
    for (size_t single = 0; single < matching->single_count; single++) {
        uint64_t tried = in_pairs;
        if (!seat(matching, (uint8_t)single, &tried))
            return false;
    }
    return true;
}

static bool add_guest(struct matching *matching, const struct demand *demand, uint64_t general)
{
    const uint64_t counters = demand->general & general;
    if (matching->single_count + matching->pair_count == MOST_GUESTS)
        return false;
    if (demand->width > 1)
        matching->pairs[matching->pair_count++] = counters & EVEN_COUNTERS & general >> 1;
    else
        matching->singles[matching->single_count++] = counters | (uint64_t)demand->fixed_bit
                                                                     << MOST_GENERAL_COUNTERS;
    return true;
}

static bool fits_pmu(const struct seating *seating, size_t pmu, const uint32_t *events,
                     size_t count)
{
    const struct seating_pmu *counters = &seating->pmus[pmu];
    const uint64_t general = general_counters(counters);
    const uint32_t of_cycles = seating->demands[seating->cycles_event].fixed_bit;
    struct matching matching;
    matching.single_count = matching.pair_count = 0;
    uint32_t fixed_in_use = of_cycles;
    for (size_t i = 0; i < count; i++) {
        struct demand demand = seating->demands[events[i]];
        /* See count/parts.c. */
        const bool shares_counter = seating->pmu_count > 1 && demand.fixed_bit & fixed_in_use;
        if (!(demand.pmus >> pmu & 1) || shares_counter)
            continue;
        fixed_in_use |= demand.fixed_bit;
        demand.fixed_bit &= ~of_cycles;
        if (!add_guest(&matching, &demand, general))
            return false;
    }
    /* Whoever holds the other counters can do with any of them. */
    for (uint32_t i = counters->room; i < counters->counters; i++)
        if (!add_guest(&matching, &(struct demand){.general = UINT32_MAX}, general))
            return false;
    return seat_all(&matching, 0, 0);
}

static bool is_refused(const struct seating *seating, const uint32_t *events, size_t count)
{
    for (size_t r = 0; r < seating->refusal_count; r++) {
        size_t present = 0;
        for (size_t i = 0; i < count; i++)
            present += event_list_has(&seating->refusals[r], events[i]);
        if (present == seating->refusals[r].count)
            return true;
    }
    return false;
}

static bool is_within_limits(const struct seating *seating, const uint32_t *events, size_t count)
{
    uint32_t used[MOST_LIMITS] = {0};
    for (size_t i = 0; i < count; i++) {
        const struct demand *demand = &seating->demands[events[i]];
        for (uint32_t left = demand->limits; left; left &= left - 1) {
            const int limit = __builtin_ctz(left);
            used[limit] += demand->width;
            if (used[limit] > seating->limits[limit].places)
                return false;
        }
    }
    return true;
}

bool seating_fits(const struct seating *seating, const uint32_t *events, size_t count)
{
    if (!is_within_limits(seating, events, count) || is_refused(seating, events, count))
        return false;
    for (size_t pmu = 0; pmu < seating->pmu_count; pmu++)
        if (!fits_pmu(seating, pmu, events, count))
            return false;
    return true;
}

/* Events that need a counter out of one set on one PMU, or the same extra registers there. */
struct rivalry {
    size_t pmu;
    uint64_t counters;
    uint64_t extra_register;
};

static bool is_rival(const struct seating *seating, const struct demand *demand,
                     const struct rivalry *rivalry)
{
    if (!(demand->pmus >> rivalry->pmu & 1) || demand->fixed_bit)
        return false;
    if (rivalry->extra_register)
        return demand->width == 1 && demand->extra_register == rivalry->extra_register;
    const uint64_t all = general_counters(&seating->pmus[rivalry->pmu]);
    return ((demand->width > 1 ? all : demand->general & all) & ~rivalry->counters) == 0;
}

static void add_limit(struct seating *seating, struct rivalry *known, struct rivalry rivalry)
{
    for (size_t i = 0; i < seating->limit_count; i++)
        if (known[i].pmu == rivalry.pmu && known[i].counters == rivalry.counters &&
            known[i].extra_register == rivalry.extra_register)
            return;
    if (seating->limit_count == MOST_LIMITS || (!rivalry.counters && !rivalry.extra_register))
        return;
    const uint32_t bit = UINT32_C(1) << seating->limit_count;
    const uint64_t places =
        rivalry.extra_register ? EXTRA_REGISTERS : (uint64_t)__builtin_popcountll(rivalry.counters);
    known[seating->limit_count] = rivalry;
    seating->limits[seating->limit_count++] =
        (struct limit){(uint32_t)amount_min(places, seating->pmus[rivalry.pmu].room), UINT32_MAX};
    for (size_t event = 0; event < seating->event_count; event++)
        if (is_rival(seating, &seating->demands[event], &rivalry))
            seating->demands[event].limits |= bit;
}

void seating_find_limits(struct seating *seating)
{
    struct rivalry known[MOST_LIMITS];
    seating->limit_count = 0;
    for (size_t event = 0; event < seating->event_count; event++)
        seating->demands[event].limits = 0;
    for (size_t pmu = 0; pmu < seating->pmu_count; pmu++) {
        const uint64_t all = general_counters(&seating->pmus[pmu]);
        add_limit(seating, known, (struct rivalry){pmu, all, 0});
        for (size_t event = 0; event < seating->event_count; event++) {
            const struct demand *demand = &seating->demands[event];
            if (!(demand->pmus >> pmu & 1))
                continue;
            add_limit(seating, known, (struct rivalry){pmu, demand->general & all, 0});
            add_limit(seating, known, (struct rivalry){pmu, 0, demand->extra_register});
        }
    }
    for (size_t event = 0; event < seating->event_count; event++)
        for (uint32_t left = seating->demands[event].limits; left; left &= left - 1)
            seating->limits[__builtin_ctz(left)].within &= seating->demands[event].limits;
}

void seating_free(struct seating *seating)
{
    for (size_t i = 0; i < seating->refusal_count; i++)
        free(seating->refusals[i].events);
    free(seating->refusals);
    free(seating->demands);
}
