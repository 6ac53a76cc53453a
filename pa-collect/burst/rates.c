#include "pa-collect/burst/rates.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/burst/units.h"

enum tier { TIER_GROUP, TIER_REGIONS, TIER_UNIT, TIER_ALL, TIER_COUNT };
enum { ENOUGH_OBSERVATIONS = 3 };

/* Threads that run the same loop mostly run it at the same pace, but nothing says that they must.
 */
#define LEAST_BORROWING 0.05
#define LEAST_REST 0.1

/* Each fold's own; the last has all. */
struct rate_sums {
    struct folded values;
    double bases[FOLDS + 1];
    double squares; /* of the key's rate, by base */
    double amount;  /* bases and keys, with no weights */
    uint32_t count;
};

static uint64_t group_key(struct tally_group group, enum tier tier)
{
    return (uint64_t)(tier == TIER_GROUP ? group.thread : NO_INDEX - tier) << 32 |
           (tier <= TIER_REGIONS ? group.context : 0);
}

static uint64_t place_key(uint32_t group, uint32_t unit, enum tier tier)
{
    return (uint64_t)group << 32 | (tier == TIER_ALL ? ANY_UNIT : unit);
}

void rates_want(struct rates *rates, struct tally_group group, uint32_t unit)
{
    for (enum tier tier = 0; tier < TIER_COUNT; tier++) {
        const uint32_t number =
            index_map_add(&rates->groups, group_key(group, tier), rates->groups.count);
        if (index_map_add(&rates->places, place_key(number, unit, tier), rates->count) ==
            rates->count)
            rates->sums = make_room(rates->sums, rates->count++, sizeof(struct rate_sums *));
    }
}

static struct rate_sums **slot_of(const struct rates *rates, struct tally_group group,
                                  uint32_t unit, enum tier tier)
{
    const uint32_t number = index_map_find(&rates->groups, group_key(group, tier));
    const uint32_t place = index_map_find(&rates->places, place_key(number, unit, tier));
    return place == NO_INDEX ? NULL : &rates->sums[place];
}

static void add(struct rate_sums *sums, const struct observation *seen, enum quantity key)
{
    const size_t folds[] = {seen->source % FOLDS, ALL_FOLDS};
    for (size_t i = 0; i < COUNT_OF(folds); i++) {
        sums->bases[folds[i]] += seen->weight * seen->base;
        for (size_t value = 0; value < VALUE_WIDTH; value++)
            sums->values.values[folds[i]][value] += seen->weight * seen->values[value];
    }
    sums->squares += seen->weight * seen->values[key] * seen->values[key] / seen->base;
    sums->amount += seen->base + seen->values[key];
    sums->count++;
}

void rates_add(struct rates *rates, const struct observations *observations)
{
    for (size_t i = 0; i < observations->count; i++) {
        const struct observation *seen = &observations->items[i];
        const enum tier end = seen->unit == UNIT_WAITING ? TIER_ALL : TIER_COUNT;
        for (enum tier tier = 0; tier < end && seen->base > 0; tier++) {
            struct rate_sums **slot = slot_of(rates, seen->group, seen->unit, tier);
            if (slot && !*slot)
                *slot = allocate(1, sizeof **slot);
            if (slot)
                add(*slot, seen, rates->key);
        }
    }
}

/* False if only slivers are left without that fold. */
static bool divide(const struct rate_sums *sums, size_t fold, double *values)
{
    const double part = fold == ALL_FOLDS ? 0 : 1;
    const double base = sums ? sums->bases[ALL_FOLDS] - part * sums->bases[fold] : 0;
    if (!sums || base <= LEAST_REST * sums->bases[ALL_FOLDS])
        return false;
    for (size_t i = 0; i < VALUE_WIDTH; i++)
        values[i] =
            (sums->values.values[ALL_FOLDS][i] - part * sums->values.values[fold][i]) / base;
    return true;
}

static double scatter_of(const struct rate_sums *sums, enum quantity key)
{
    const double total = sums->values.values[ALL_FOLDS][key];
    return total > 0 ? sqrt(fmax(0, sums->squares * sums->bases[ALL_FOLDS] / total / total - 1))
                     : 0;
}

struct rate_doubt rates_find(const struct rates *rates, struct tally_group group, uint32_t unit,
                             struct folded *found)
{
    const struct rate_sums *sums[TIER_COUNT];
    for (enum tier tier = 0; tier < TIER_COUNT; tier++) {
        struct rate_sums **slot = slot_of(rates, group, unit, tier);
        sums[tier] = slot && *slot && (*slot)->amount >= rates->least_amount ? *slot : NULL;
    }
    enum tier first = 0;
    while (first < TIER_UNIT && (!sums[first] || (sums[first]->count < ENOUGH_OBSERVATIONS &&
                                                  sums[first]->count < sums[TIER_UNIT]->count)))
        first++;
    *found = (struct folded){0};
    struct rate_doubt doubt = {.of_borrowing = 1};
    if (!sums[first]) {
        for (size_t fold = 0; unit != UNIT_WAITING && fold <= FOLDS; fold++)
            divide(sums[TIER_ALL], fold, found->values[fold]);
        return doubt;
    }
    for (size_t fold = 0; fold <= FOLDS; fold++) {
        enum tier tier = first;
        while (tier < TIER_ALL && !divide(sums[tier], fold, found->values[fold]))
            tier++;
        if (tier == TIER_ALL)
            doubt.is_lonely = divide(sums[first], ALL_FOLDS, found->values[fold]);
    }
    doubt.of_borrowing = first == TIER_GROUP
                             ? 0
                             : fmin(1, LEAST_BORROWING + scatter_of(sums[first], rates->key) / 2);
    return doubt;
}

void rates_free(struct rates *rates)
{
    for (size_t i = 0; i < rates->count; i++)
        free(rates->sums[i]);
    free(rates->sums);
    index_map_free(&rates->groups);
    index_map_free(&rates->places);
}
