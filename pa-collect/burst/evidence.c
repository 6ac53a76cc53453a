#include "pa-collect/burst/evidence.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/burst/faults.h"
#include "pa-collect/burst/footprint.h"

#define USUAL_IPC 3.0
#define MOST_INSTRUCTIONS_PER_NS 30.0
#define BURST_SCATTER 0.2
#define LEEWAY 2.5

enum { ROUNDS = 3, LEAST_SIMULATED = 2000 };

/* The observations of one source, by unit. */
struct sorter {
    struct observations *observations;
    uint32_t *places; /* by unit, plus one */
    size_t first;
};

static struct observation *observation_in(struct sorter *sorter, uint32_t unit,
                                          struct observation pattern)
{
    struct observations *all = sorter->observations;
    if (sorter->places[unit] <= sorter->first) {
        pattern.unit = unit;
        *APPEND(all->items, all->count) = pattern;
        sorter->places[unit] = (uint32_t)all->count;
    }
    return &all->items[sorter->places[unit] - 1];
}

static struct execution_count execution_count_from(const struct seen_count *count)
{
    return (struct execution_count){0, count->block, count->length, count->is_of_idle_lanes,
                                    (int64_t)count->times};
}

static bool is_ours(const struct evidence *evidence, const struct code_object *object)
{
    return evidence->own_code && starts_with(code_object_path(object), evidence->own_code);
}

static struct site_list sites_of(struct evidence *evidence, uint32_t block)
{
    return census_sites(&evidence->census, block, evidence->record->blocks.items[block].length);
}

static const struct simulated_block *simulated_blocks(const struct burst_record *record,
                                                      size_t *count)
{
    *count = 0;
    return record->simulator ? simulator_results(record->simulator, count) : NULL;
}

static void take_census(struct evidence *evidence)
{
    const struct burst_record *record = evidence->record;
    struct census *census = &evidence->census;
    for (size_t i = 0; i < record->count_count; i++)
        execution_tally_add(&evidence->tally, execution_count_from(&record->counts[i]));
    *census = (struct census){.blocks = &record->blocks, .tally = &evidence->tally};
    census_take(census);
    size_t count;
    const struct simulated_block *seen = simulated_blocks(record, &count);
    for (size_t i = 0; i < count; i++)
        sites_of(evidence, seen[i].block);
    for (size_t i = 0; i < census->site_count; i++)
        census->sites[i].is_waiting |= is_ours(evidence, census->sites[i].object);
    evidence->sites = allocate(census->site_count, sizeof *evidence->sites);
}

static uint64_t function_key(struct code_object *object, uint64_t stretch)
{
    return (uintptr_t)object * UINT64_C(0x9e3779b97f4a7c15) + stretch;
}

static void make_units(struct evidence *evidence)
{
    const struct census *census = &evidence->census;
    uint64_t *samples = allocate(census->site_count, sizeof *samples);
    struct index_map functions = {0};
    for (const struct sampled_place *place = evidence->places;
         place < evidence->places + evidence->place_count; place++) {
        const struct counted_site *site = census_find(census, place->object, place->address);
        if (!site)
            continue;
        samples[site - census->sites] += place->samples;
        index_map_add(&functions, function_key(site->object, site->stretch), 0);
    }
    for (size_t i = 0; i < census->site_count; i++)
        evidence->sites[i].is_in_sampled_function =
            index_map_find(&functions, function_key(census->sites[i].object,
                                                    census->sites[i].stretch)) != NO_INDEX;
    evidence->units = units_make(census, samples);
    index_map_free(&functions);
    free(samples);
}

static uint32_t unit_of_place(const struct evidence *evidence, const struct sampled_place *place)
{
    const struct counted_site *site = census_find(&evidence->census, place->object, place->address);
    if (site)
        return evidence->units.of_site[site - evidence->census.sites];
    return is_ours(evidence, place->object) || code_is_waiting(place->object, place->address)
               ? UNIT_WAITING
               : UNIT_UNSEEN;
}

static void find_presences(struct evidence *evidence)
{
    struct execution_tally groups = {0};
    struct index_map places = {0};
    for (const struct sampled_place *place = evidence->places;
         place < evidence->places + evidence->place_count; place++) {
        const uint32_t unit = unit_of_place(evidence, place);
        const uint64_t key = (uint64_t)execution_tally_group(&groups, place->group) << 32 | unit;
        const uint32_t number = index_map_add(&places, key, evidence->presence_count);
        if (number == evidence->presence_count) {
            *APPEND(evidence->presences, evidence->presence_count) =
                (struct presence){.group = place->group, .unit = unit};
            rates_want(&evidence->per_ns, place->group, unit);
            rates_want(&evidence->per_instruction, place->group, unit);
        }
        evidence->presences[number].samples += place->samples;
        evidence->presences[number].weight_ns += (double)place->weight_ns;
    }
    execution_tally_free(&groups);
    index_map_free(&places);
}

/* A block that runs on into a loop belongs to the loop. */
static uint32_t unit_of_sites(const struct evidence *evidence, struct site_list list)
{
    return evidence->units.of_site[list.items[list.count - 1]];
}

static void observe_burst(struct evidence *evidence, uint32_t number, struct sorter *sorter)
{
    const struct burst *burst = &evidence->record->bursts[number];
    const struct observation pattern = {burst->group, number,
                                        .weight = evidence->times[number].weight};
    sorter->first = sorter->observations->count;
    for (size_t i = burst->first_count; i < burst->first_count + burst->count_count; i++) {
        const struct execution_count count = execution_count_from(&evidence->record->counts[i]);
        uint64_t sums[QUANTITY_MISSES] = {0};
        const struct site_list list = quantities_add(sums, &evidence->census, &count);
        struct observation *seen = observation_in(sorter, unit_of_sites(evidence, list), pattern);
        for (size_t value = 0; value < QUANTITY_MISSES; value++)
            seen->values[value] += (double)(int64_t)sums[value];
    }
}

/* `seen` is any of the burst's observations. */
static void count_sites(struct evidence *evidence, const struct observation *seen)
{
    const struct burst *burst = &evidence->record->bursts[seen->source];
    for (size_t i = burst->first_count; i < burst->first_count + burst->count_count; i++) {
        const struct execution_count count = execution_count_from(&evidence->record->counts[i]);
        const struct site_list list = census_sites(&evidence->census, count.block, count.length);
        for (size_t site = 0; !count.is_of_idle_lanes && site < list.count; site++) {
            evidence->sites[list.items[site]].executions += seen->weight * (double)count.times;
            evidence->sites[list.items[site]].sightings += (uint64_t)count.times;
        }
    }
}

static double executed_in(const struct observation *seen)
{
    return seen->values[QUANTITY_INSTRUCTIONS] + seen->values[QUANTITY_WAITING];
}

/* Gives each its part of its burst's time, at these costs of an instruction. They also say what a
 * burst's work is worth: by its own time, one that was only held up would weigh most. */
static void apportion(const struct evidence *evidence, struct observations *all,
                      const double *costs)
{
    for (size_t first = 0, end = 0; first < all->count; first = end) {
        double total = 0;
        for (; end < all->count && all->items[end].source == all->items[first].source; end++)
            total += all->items[end].base =
                executed_in(&all->items[end]) * costs[all->items[end].unit];
        const uint32_t source = all->items[first].source;
        const struct burst *burst = &evidence->record->bursts[source];
        const struct burst_time *time = &evidence->times[source];
        const double weight = timing_weight(burst, time->blur_ns, fmin(time->native_ns, total));
        for (struct observation *seen = all->items + first; seen < all->items + end; seen++) {
            seen->base = fmax(total > 0 ? seen->base * time->native_ns / total : 0,
                              executed_in(seen) / MOST_INSTRUCTIONS_PER_NS);
            seen->weight = weight;
            seen->values[PAGE_FAULTS] = (double)burst->page_faults * seen->base / time->native_ns;
        }
    }
}

/* A unit that has only slivers of bursts is counted as often as they happened to meet it. And
 * a few bursts can agree by chance. */
static void find_doubts(struct evidence *evidence, const struct observations *all,
                        const double *totals_ns)
{
    struct unit_doubt *doubts = allocate(evidence->units.count, sizeof *doubts);
    for (const struct observation *seen = all->items; seen < all->items + all->count; seen++) {
        const struct burst_time *time = &evidence->times[seen->source];
        const double part = seen->base > 0 ? seen->weight * seen->base / totals_ns[seen->unit] : 0;
        doubts[seen->unit].of_time += part * time->doubt;
        doubts[seen->unit].of_chance =
            hypot(doubts[seen->unit].of_chance,
                  1.8 * part * hypot(BURST_SCATTER, 1 - seen->base / time->native_ns));
    }
    evidence->unit_doubts = doubts;
}

/* How often the bursts met a unit. */
struct meetings {
    double executed; /* by weight */
    double squares;  /* of each burst's part of that */
    double sampled_ns;
};

/* Returns the time of all bursts, by weight. */
static double count_meetings(const struct evidence *evidence, const struct observations *all,
                             struct meetings *units)
{
    double bursts_ns = 0;
    for (size_t i = 0; i < evidence->units.count; i++)
        units[i].executed = units[i].squares = 0;
    for (const struct observation *seen = all->items; seen < all->items + all->count; seen++) {
        units[seen->unit].executed += seen->weight * executed_in(seen);
        units[seen->unit].squares += pow(seen->weight * executed_in(seen), 2);
        if (seen == all->items || seen->source != seen[-1].source)
            bursts_ns += seen->weight * evidence->times[seen->source].native_ns;
    }
    return bursts_ns;
}

/* A burst's time is known only as a whole, and the samples say how it divides. A unit that few
 * bursts met may have had more or less than its share of them, which the later rounds learn from
 * those bursts' times. For the others that would only add noise. */
static void divide_time(struct evidence *evidence, struct observations *all)
{
    const uint32_t count = evidence->units.count;
    struct meetings *units = allocate(count, sizeof *units);
    double *costs = allocate(count, sizeof *costs);
    double *totals_ns = allocate(count, sizeof *totals_ns);
    double sampled_ns = 1;
    for (const struct presence *each = evidence->presences;
         each < evidence->presences + evidence->presence_count; each++) {
        if (each->unit < count) {
            units[each->unit].sampled_ns += each->weight_ns;
            sampled_ns += each->weight_ns;
        }
    }
    for (size_t round = 0; round < ROUNDS; round++) {
        const double bursts_ns = count_meetings(evidence, all, units);
        for (size_t i = 0; i < count; i++) {
            const double fair_ns = (units[i].sampled_ns + 1) * bursts_ns / sampled_ns;
            const double chance =
                units[i].executed > 0 ? sqrt(units[i].squares) / units[i].executed : 0;
            const double leeway = exp(LEEWAY * chance * chance);
            const double total_ns =
                round == 0 ? fair_ns : fmax(fair_ns / leeway, fmin(fair_ns * leeway, totals_ns[i]));
            costs[i] = units[i].executed > 0 ? total_ns / units[i].executed : 0;
            totals_ns[i] = 0;
        }
        apportion(evidence, all, costs);
        for (const struct observation *seen = all->items; seen < all->items + all->count; seen++)
            totals_ns[seen->unit] += seen->weight * seen->base;
    }
    find_doubts(evidence, all, totals_ns);
    free(units);
    free(costs);
    free(totals_ns);
}

static void observe_bursts(struct evidence *evidence)
{
    struct observations all = {0};
    struct sorter sorter = {&all, allocate(evidence->units.count, sizeof *sorter.places), 0};
    for (uint32_t i = 0; i < evidence->record->burst_count; i++)
        observe_burst(evidence, i, &sorter);
    divide_time(evidence, &all);
    for (size_t i = 0; i < all.count; i++)
        if (i == 0 || all.items[i].source != all.items[i - 1].source)
            count_sites(evidence, &all.items[i]);
    rates_add(&evidence->per_ns, &all);
    free(sorter.places);
    free(all.items);
}

static void note_votes(struct evidence *evidence, uint32_t number)
{
    const struct burst_record *record = evidence->record;
    const struct block *block = &record->blocks.items[number];
    for (size_t i = block->first_access; i < block->first_access + block->access_count; i++) {
        const struct site_list list =
            census_sites(&evidence->census, number, record->blocks.accesses[i].offset + 1U);
        const struct stride_vote **best = &evidence->sites[list.items[list.count - 1]].vote;
        if (!*best || record->votes[i].steps > (*best)->steps)
            *best = &record->votes[i];
    }
}

static void observe_block(struct evidence *evidence, const struct simulated_block *block,
                          struct observation *seen, struct memory_share share)
{
    const struct site_list list = sites_of(evidence, block->block);
    double *simulated = evidence->sites[list.items[list.count - 1]].simulated;
    seen->base += (double)block->runs * (double)list.count;
    for (size_t i = 0; i < MISS_COUNT; i++) {
        const bool is_of_l2 = i == MISS_L2 || i == MISS_LAST_LEVEL;
        const double all = (double)block->misses[i] - (is_of_l2 ? block->cold_misses / 2 : 0);
        /* A store that passes the caches by reaches memory, however small the data. */
        const double kept = i < MISS_LAST_LEVEL    ? all
                            : i == MISS_WRITE_BACK ? (double)block->bypasses
                                                   : 0;
        const double open = all - kept;
        const double misses = kept + open * (share.least + share.most) / 2;
        seen->values[QUANTITY_MISSES + i] += misses;
        seen->values[DOUBT_OF_MEMORY] += open * (share.most - share.least) / 2;
        simulated[i] += misses;
    }
    seen->values[DOUBT_OF_L2] += block->cold_misses;
}

/* Windows start evenly in time, so they fall more often where each instruction takes longer. */
static double pace_of(const struct observation *first, const struct observation *end)
{
    static const double cycles[MISS_COUNT] = {
        [MISS_L1I] = 8, [MISS_L1D] = 4, [MISS_L2] = 20, [MISS_BRANCH] = 14};
    double instructions = 0;
    double stalls = 0;
    for (const struct observation *seen = first; seen < end; seen++) {
        instructions += seen->base;
        for (size_t i = 0; i < MISS_COUNT; i++)
            stalls += cycles[i] * seen->values[QUANTITY_MISSES + i];
    }
    return instructions / (instructions / USUAL_IPC + stalls);
}

/* Windows are also aimed at new code. Each is weighed so that together they run the units in the
 * same proportions as the bursts do, and so the phases that share a function too. */
static void weigh_windows(const struct evidence *evidence, struct observations *all)
{
    double *seen_in = allocate(evidence->units.count, sizeof *seen_in);
    for (size_t round = 0; round <= ROUNDS; round++) {
        for (size_t unit = 0; unit < evidence->units.count; unit++)
            seen_in[unit] = 0;
        for (const struct observation *seen = all->items; seen < all->items + all->count; seen++)
            seen_in[seen->unit] += seen->weight * seen->base;
        for (struct observation *first = all->items, *end = first; first < all->items + all->count;
             first = end) {
            double instructions = 0;
            double wanted = 0;
            for (; end < all->items + all->count && end->source == first->source; end++) {
                instructions += end->base;
                wanted += end->base * (evidence->unit_totals[end->unit].executions + 1) /
                          seen_in[end->unit];
            }
            const double weight =
                round == 0 ? pace_of(first, end) : first->weight * wanted / instructions;
            for (struct observation *seen = first; seen < end; seen++)
                seen->weight = weight;
        }
    }
    free(seen_in);
}

/* A window may meet only a minor loop of a unit, whose misses would then stand for all of it. */
static bool is_typical(struct evidence *evidence, uint32_t block, uint32_t unit)
{
    const struct site_list list = sites_of(evidence, block);
    return evidence->sites[list.items[list.count - 1]].executions > 0 ||
           evidence->unit_totals[unit].executions <= 0;
}

static void observe_windows(struct evidence *evidence)
{
    const struct burst_record *record = evidence->record;
    size_t count;
    const struct simulated_block *blocks = simulated_blocks(record, &count);
    uint32_t *unit_of_block = allocate(record->blocks.count, sizeof *unit_of_block);
    for (size_t i = 0; i < count; i++)
        unit_of_block[blocks[i].block] =
            unit_of_sites(evidence, sites_of(evidence, blocks[i].block));
    struct memory_share *shares = footprint_judge(record, unit_of_block, evidence->units.count);
    struct observations all = {0};
    struct sorter sorter = {&all, allocate(evidence->units.count, sizeof *sorter.places), 0};
    for (size_t i = 0; i < count; i++) {
        const uint32_t unit = unit_of_block[blocks[i].block];
        const struct window *window = &record->windows[blocks[i].group];
        if (i > 0 && blocks[i].group != blocks[i - 1].group)
            sorter.first = all.count;
        const struct observation pattern = {window->group, blocks[i].group, .weight = 1};
        if (unit == UNIT_WAITING)
            continue;
        note_votes(evidence, blocks[i].block);
        if (is_typical(evidence, blocks[i].block, unit))
            observe_block(evidence, &blocks[i], observation_in(&sorter, unit, pattern),
                          shares[unit]);
    }
    weigh_windows(evidence, &all);
    rates_add(&evidence->per_instruction, &all);
    evidence->has_misses = all.count > 0;
    free(sorter.places);
    free(all.items);
    free(shares);
    free(unit_of_block);
}

void evidence_gather(struct evidence *evidence)
{
    evidence->per_ns.key = QUANTITY_INSTRUCTIONS;
    evidence->per_instruction.key = QUANTITY_MISSES + MISS_L1D;
    evidence->per_instruction.least_amount = LEAST_SIMULATED;
    take_census(evidence);
    make_units(evidence);
    find_presences(evidence);
    observe_bursts(evidence);
    evidence->fault_corrections = faults_correct(evidence);
    evidence->unit_totals = allocate(evidence->units.count, sizeof *evidence->unit_totals);
    const uint32_t *unit_of = evidence->units.of_site;
    for (size_t i = 0; i < evidence->census.site_count; i++)
        evidence->unit_totals[unit_of[i]].executions += evidence->sites[i].executions;
    observe_windows(evidence);
    for (size_t i = 0; i < evidence->census.site_count; i++)
        for (size_t miss = 0; miss < MISS_COUNT; miss++)
            evidence->unit_totals[unit_of[i]].simulated[miss] += evidence->sites[i].simulated[miss];
}

void evidence_free(struct evidence *evidence)
{
    execution_tally_free(&evidence->tally);
    census_free(&evidence->census);
    rates_free(&evidence->per_ns);
    rates_free(&evidence->per_instruction);
    free(evidence->units.of_site);
    free(evidence->sites);
    free(evidence->unit_totals);
    free(evidence->unit_doubts);
    free(evidence->presences);
    free(evidence->fault_corrections);
}
