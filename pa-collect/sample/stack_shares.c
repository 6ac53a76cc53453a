#include "pa-collect/sample/stack_shares.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"

/* Functions with fewer are scaled together: alone, those that a stack missed would be lost. */
enum { FEWEST_STACKS = 3 };
/* The C library's frames that start a thread: clone, start_thread, and perhaps a wrapper. */
enum { MOST_STARTING_FRAMES = 4 };
enum { GRAFTS_PER_SAMPLE = 2, MOST_GRAFTS = 256 };

struct stratum {
    double stack_samples;
    double stack_ns;
    double sampled_ns;
};

struct strata {
    struct number_set parts;
    struct number_set keys;
    struct stratum *items;
};

static uint32_t number_of_function(struct number_set *parts, struct code_place place)
{
    struct code_function function = {0};
    code_object_function(place.object, place.address, &function);
    const uint32_t object = number_set_add(parts, (uintptr_t)place.object);
    return number_set_add(parts, number_pair(object, number_set_add(parts, function.start)));
}

static struct stratum *stratum_of(struct strata *strata, struct stack_key key, uint32_t function)
{
    const uint32_t owner = number_set_add(&strata->parts, number_pair(key.thread, key.context));
    uint32_t count = strata->keys.count;
    const uint32_t index = number_set_add(&strata->keys, number_pair(owner, function));
    return index == count ? APPEND(strata->items, count) : &strata->items[index];
}

static struct stratum *own_stratum(struct strata *strata, struct stack_key key,
                                   struct code_place place)
{
    return stratum_of(strata, key, number_of_function(&strata->parts, place));
}

static struct stratum *final_stratum(struct strata *strata, struct stack_key key,
                                     struct code_place place)
{
    struct stratum *own = own_stratum(strata, key, place);
    return own->stack_samples >= FEWEST_STACKS && own->sampled_ns > 0
               ? own
               : stratum_of(strata, key, NO_INDEX);
}

static struct stack_key key_of(const struct tally_cell *cell)
{
    return (struct stack_key){cell->thread, cell->context, STACK_RUNNING};
}

static void add_lone_frame(struct stack_tally *stacks, const struct tally_cell *cell)
{
    struct code_place *frame = allocate(1, sizeof *frame);
    *frame = cell->place;
    *APPEND(stacks->cells, stacks->count) = (struct stack_cell){.key = key_of(cell),
                                                                .frames = frame,
                                                                .depth = 1,
                                                                .is_cut = true,
                                                                .amount = (double)cell->weight_ns};
}

void stacks_fit_to_samples(struct stack_tally *stacks, const struct tally *samples)
{
    struct strata strata = {0};
    const size_t taken = stacks->count;
    const struct tally_cell *end = samples->cells + samples->capacity;
    for (size_t i = 0; i < taken; i++)
        if (stacks->cells[i].key.kind == STACK_RUNNING)
            own_stratum(&strata, stacks->cells[i].key, *stacks->cells[i].frames)->stack_samples +=
                stacks->cells[i].samples;
    for (const struct tally_cell *cell = samples->cells; cell < end; cell++) {
        if (!cell->samples)
            continue;
        struct stratum *own = own_stratum(&strata, key_of(cell), cell->place);
        if (own->stack_samples < FEWEST_STACKS)
            own = stratum_of(&strata, key_of(cell), NO_INDEX);
        own->sampled_ns += (double)cell->weight_ns;
    }
    for (size_t i = 0; i < taken; i++)
        if (stacks->cells[i].key.kind == STACK_RUNNING)
            final_stratum(&strata, stacks->cells[i].key, *stacks->cells[i].frames)->stack_ns +=
                stacks->cells[i].amount;
    for (size_t i = 0; i < taken; i++) {
        struct stack_cell *cell = &stacks->cells[i];
        if (cell->key.kind != STACK_RUNNING)
            continue;
        const struct stratum *stratum = final_stratum(&strata, cell->key, *cell->frames);
        cell->amount *= stratum->stack_ns > 0 ? stratum->sampled_ns / stratum->stack_ns : 0;
    }
    for (const struct tally_cell *cell = samples->cells; cell < end; cell++)
        if (cell->samples && final_stratum(&strata, key_of(cell), cell->place)->stack_ns <= 0)
            add_lone_frame(stacks, cell);
    number_set_free(&strata.parts);
    number_set_free(&strata.keys);
    free(strata.items);
}

/* Where a stack first passes from its outer part, through the runtime, into a region's body. */
struct team_entry {
    uint32_t body; /* the outlined function, or NO_INDEX if there is no such passage */
    size_t inner;  /* how many frames lie inside the runtime's */
    bool is_worker;
};

static struct team_entry find_entry(struct number_set *parts, const struct stack_cell *cell)
{
    size_t inner = cell->depth;
    while (inner > 0 && !code_is_openmp(cell->frames[inner - 1]))
        inner--;
    bool is_worker = !cell->is_cut && cell->depth - inner <= MOST_STARTING_FRAMES;
    for (size_t i = inner; is_worker && i < cell->depth; i++)
        is_worker = code_starts_threads(cell->frames[i]);
    while (inner > 0 && code_is_openmp(cell->frames[inner - 1]))
        inner--;
    return (struct team_entry){
        inner ? number_of_function(parts, cell->frames[inner - 1]) : NO_INDEX, inner, is_worker};
}

/* One path of calls that opened a body. */
struct opener {
    size_t cell; /* the first that has it */
    size_t inner;
    double ns;
};

struct openers {
    struct opener *items;
    size_t count;
    double ns;
};

static bool have_same_callers(const struct stack_cell *a, size_t a_inner,
                              const struct stack_cell *b, size_t b_inner)
{
    const size_t outer = a->depth - a_inner;
    return a->is_cut == b->is_cut && outer == b->depth - b_inner &&
           memcmp(a->frames + a_inner, b->frames + b_inner, outer * sizeof *a->frames) == 0;
}

static struct stack_cell grafted(const struct stack_cell *worker, size_t inner,
                                 const struct stack_cell *opener, size_t opener_inner, double share)
{
    struct stack_cell cell = *worker;
    cell.depth = inner + opener->depth - opener_inner;
    cell.frames = allocate(cell.depth, sizeof *cell.frames);
    memcpy(cell.frames, worker->frames, inner * sizeof *cell.frames);
    memcpy(cell.frames + inner, opener->frames + opener_inner,
           (cell.depth - inner) * sizeof *cell.frames);
    cell.is_cut = opener->is_cut;
    cell.samples *= share;
    cell.amount *= share;
    return cell;
}

static void add_opener(struct openers *openers, const struct stack_cell *cells, size_t cell,
                       size_t inner)
{
    size_t i = 0;
    while (i < openers->count && !have_same_callers(&cells[openers->items[i].cell],
                                                    openers->items[i].inner, &cells[cell], inner))
        i++;
    if (i == openers->count)
        *APPEND(openers->items, openers->count) = (struct opener){cell, inner, 0};
    openers->items[i].ns += cells[cell].amount;
    openers->ns += cells[cell].amount;
}

/* The cell is cut into equal parts, which go to the openers that lie at even steps through their
 * time. Each cell starts at another point, so all get their due and the cells stay few. */
static void graft(struct stack_tally *stacks, size_t cell, size_t inner,
                  const struct openers *openers)
{
    const double golden_ratio = 0.6180339887498949;
    const double parts = fmin(MOST_GRAFTS, ceil(stacks->cells[cell].samples) * GRAFTS_PER_SAMPLE);
    const double start = fmod((double)cell * golden_ratio, 1);
    double sum_ns = 0;
    double given = 0;
    for (size_t i = 0; i < openers->count; i++) {
        const struct opener *opener = &openers->items[i];
        sum_ns += opener->ns;
        const double due = i + 1 == openers->count
                               ? parts
                               : fmin(parts, floor(sum_ns / openers->ns * parts + start));
        if (due > given) {
            const struct stack_cell fresh =
                grafted(&stacks->cells[cell], inner, &stacks->cells[opener->cell], opener->inner,
                        (due - given) / parts);
            *APPEND(stacks->cells, stacks->count) = fresh;
        }
        given = due;
    }
    stacks->cells[cell].samples = stacks->cells[cell].amount = 0;
}

void stacks_graft_teams(struct stack_tally *stacks)
{
    const size_t taken = stacks->count;
    struct number_set parts = {0};
    struct team_entry *entries = allocate(taken, sizeof *entries);
    for (size_t i = 0; i < taken; i++)
        entries[i] = find_entry(&parts, &stacks->cells[i]);
    struct openers *bodies = allocate(parts.count, sizeof *bodies);
    for (size_t i = 0; i < taken; i++)
        if (entries[i].body != NO_INDEX && !entries[i].is_worker && !stacks->cells[i].is_cut &&
            stacks->cells[i].key.kind == STACK_RUNNING)
            add_opener(&bodies[entries[i].body], stacks->cells, i, entries[i].inner);
    for (size_t i = 0; i < taken; i++)
        if (entries[i].body != NO_INDEX && entries[i].is_worker && bodies[entries[i].body].ns > 0)
            graft(stacks, i, entries[i].inner, &bodies[entries[i].body]);
    for (uint32_t i = 0; i < parts.count; i++)
        free(bodies[i].items);
    free(bodies);
    free(entries);
    number_set_free(&parts);
}
