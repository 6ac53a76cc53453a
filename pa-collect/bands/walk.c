#include "pa-collect/bands/walk.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/number_set.h"

/* About as many as a core has under way. */
enum { REMEMBERED_STORES = 64 };

/* Of two ways, the one that skips less is taken if it is sampled at least this part as densely. */
static const double OFTEN_ENOUGH = 0.25;

struct stored {
    uint64_t address;
    uint64_t bytes;
    struct walked_value value;
    size_t time; /* in steps */
};

struct machine {
    struct walked_value registers[REGISTER_COUNT];
    struct stored stores[REMEMBERED_STORES];
    size_t store_count;
};

static double density(const struct loop *loop, size_t member)
{
    const struct node *block = &loop->graph->nodes[loop->members[member].node->block];
    return (double)block->block_samples / (block->block_length ? block->block_length : 1);
}

/* `count` stands for the start of the next iteration. */
static size_t next_member(const struct loop *loop, size_t from)
{
    size_t ways[WAYS], found = 0;
    const uint32_t *next = loop->members[from].node->next;
    const size_t wanted = (size_t)(next[FALLS] != NO_INDEX) + (next[JUMPS] != NO_INDEX);
    for (size_t to = from + 1; to <= loop->count && found < wanted; to++) {
        const uint32_t node = (uint32_t)(loop->members[to % loop->count].node - loop->graph->nodes);
        if (node == next[FALLS] || node == next[JUMPS])
            ways[found++] = to;
    }
    if (found < WAYS)
        return found ? ways[0] : loop->count;
    return density(loop, ways[0]) >= OFTEN_ENOUGH * density(loop, ways[1] % loop->count) ? ways[0]
                                                                                         : ways[1];
}

struct walk walk_plan(const struct loop *loop)
{
    struct walk walk = {allocate(loop->count, sizeof *walk.steps), 0};
    for (size_t member = 0; member < loop->count; member = next_member(loop, member))
        walk.steps[walk.count++] =
            (struct walk_step){.member = member, .is = &loop->members[member].node->is};
    return walk;
}

/* The finaliser of SplitMix64. */
static uint64_t scrambled(uint64_t number)
{
    number += UINT64_C(0x9e3779b97f4a7c15);
    number = (number ^ number >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    number = (number ^ number >> 27) * UINT64_C(0x94d049bb133111eb);
    return number ^ number >> 31;
}

static void add_value(struct walked_value *sum, struct walked_value value, int64_t factor)
{
    sum->number += value.number * (uint64_t)factor;
    sum->is_arbitrary |= value.is_arbitrary;
    sum->is_loaded |= value.is_loaded;
}

static struct walked_value address_of(const struct machine *machine, const struct instruction *is)
{
    struct walked_value address = {.number = (uint64_t)is->memory.offset};
    if (is->memory.base < REGISTER_COUNT)
        add_value(&address, machine->registers[is->memory.base], 1);
    if (is->memory.index < REGISTER_COUNT)
        add_value(&address, machine->registers[is->memory.index], is->memory.scale);
    return address;
}

static const struct stored *last_store_to(const struct machine *machine, uint64_t address,
                                          uint64_t bytes)
{
    for (size_t back = 1; back <= machine->store_count && back <= REMEMBERED_STORES; back++) {
        const struct stored *store =
            &machine->stores[(machine->store_count - back) % REMEMBERED_STORES];
        if (address - store->address < store->bytes || store->address - address < bytes)
            return store;
    }
    return NULL;
}

static struct walked_value result_of(const struct machine *machine, const struct instruction *is,
                                     struct walked_value loaded)
{
    const struct linear_form *form = &is->linear;
    struct walked_value result = {.number = (uint64_t)form->constant};
    if (!form->is_known) {
        result =
            (struct walked_value){scrambled(is->address ^ loaded.number), true, loaded.is_loaded};
        for (uint64_t reads = is->reads; reads; reads &= reads - 1) {
            add_value(&result, machine->registers[__builtin_ctzll(reads)], 1);
            result.number = scrambled(result.number);
        }
        return result;
    }
    struct walked_value sources[2] = {{0}};
    for (size_t i = 0; i < 2; i++) {
        if (form->sources[i] != NO_REGISTER)
            sources[i] =
                form->sources[i] == LOADED_VALUE ? loaded : machine->registers[form->sources[i]];
        add_value(&result, sources[i], form->factors[i]);
    }
    if (form->is_product)
        result.number = sources[0].number * sources[1].number;
    return result;
}

/* `time` counts steps, with the first whole iteration starting at `count`. */
static void take_step(struct machine *machine, const struct walk *walk, size_t time)
{
    struct walk_step *step = &walk->steps[time % walk->count];
    const struct instruction *is = step->is;
    const struct walked_value address = address_of(machine, is);
    const uint64_t bytes = is->memory.bytes;
    const struct stored *store = is->loads ? last_store_to(machine, address.number, bytes) : NULL;
    struct walked_value loaded = {0};
    if (store && store->address == address.number)
        loaded = store->value;
    else if (is->loads)
        loaded = (struct walked_value){scrambled(address.number), true, !is->memory.on_stack};
    const struct walked_value result = result_of(machine, is, loaded);
    const uint64_t divisor =
        is->divisor < REGISTER_COUNT ? machine->registers[is->divisor].number : loaded.number;
    step->feeder =
        store && time - store->time <= walk->count ? store->time % walk->count : SIZE_MAX;
    step->is_blocked =
        step->feeder != SIZE_MAX &&
        (bytes > store->bytes || address.number - store->address > store->bytes - bytes);
    for (uint64_t writes = is->writes; writes; writes &= writes - 1)
        machine->registers[__builtin_ctzll(writes)] = result;
    if (is->stores)
        machine->stores[machine->store_count++ % REMEMBERED_STORES] =
            (struct stored){address.number, bytes, result, time};
    if (time >= walk->count) {
        step->addresses[time / walk->count - 1] = address;
        step->results[time / walk->count - 1] = result.number;
        step->divisors[time / walk->count - 1] = divisor;
    }
}

bool walk_run(struct walk *walk, const struct sighting *sighting)
{
    size_t time = 0;
    while (sighting && time < walk->count && walk->steps[time].member != sighting->member)
        time++;
    if (time == walk->count)
        return false;
    struct machine machine = {.store_count = 0};
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        machine.registers[i] =
            sighting && i < SAMPLED_REGISTERS
                ? (struct walked_value){.number = sighting->snapshot->registers[i]}
                : (struct walked_value){.number = scrambled(i), .is_arbitrary = true};
    for (; time < (WALKED_ITERATIONS + 1) * walk->count; time++)
        take_step(&machine, walk, time);
    return true;
}

bool step_has_stride(const struct walk_step *step)
{
    const struct walked_value *at = step->addresses;
    return at[2].number - at[1].number == at[1].number - at[0].number;
}

bool step_counts(const struct walk_step *step)
{
    const uint64_t *at = step->results;
    return at[2] - at[1] == at[1] - at[0];
}

size_t walk_repeated_divisions(const struct walk *walk)
{
    AUTO(number_set_free) struct number_set divisors = {0};
    size_t count = 0;
    for (const struct walk_step *step = walk->steps; step < walk->steps + walk->count; step++) {
        if (step->is->divisor == NO_REGISTER)
            continue;
        const uint32_t known = divisors.count;
        count += number_set_add(&divisors, step->divisors[2]) < known ||
                 step->divisors[2] == step->divisors[1];
    }
    return count;
}
