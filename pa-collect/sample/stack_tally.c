#include "pa-collect/sample/stack_tally.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"

static uint64_t mix(uint64_t digest, uint64_t word)
{
    digest = (digest ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return digest ^ digest >> 29;
}

/* It stands for the stack: among so few, two agree less than once in ten billion runs. */
static uint64_t digest_of(struct stack_key key, const struct call_stack *stack)
{
    uint64_t digest = mix(mix(HASH_START, number_pair(key.thread, key.context)),
                          number_pair(key.kind, stack->is_cut));
    for (size_t i = 0; i < stack->depth; i++)
        digest = mix(mix(digest, (uintptr_t)stack->frames[i].object), stack->frames[i].address);
    return digest;
}

/* A lighter cell stays with a chance in proportion to its samples, and then has the least. */
static void thin(struct stack_tally *tally, double least_samples)
{
    struct stack_tally old = *tally;
    *tally = (struct stack_tally){.cells = old.cells, .least_samples = least_samples};
    for (size_t i = 0; i < old.count; i++) {
        struct stack_cell cell = old.cells[i];
        old.cells[i].frames = NULL;
        const uint64_t digest = old.digests.keys[i];
        const double lot = (double)(mix(mix(digest, i), old.frame_count) >> 11) * 0x1p-53;
        if (cell.samples < lot * least_samples) {
            free(cell.frames);
            continue;
        }
        if (cell.samples < least_samples) {
            cell.amount *= least_samples / cell.samples;
            cell.samples = least_samples;
        }
        number_set_add(&tally->digests, digest);
        tally->cells[tally->count++] = cell;
        tally->frame_count += cell.depth;
    }
    number_set_free(&old.digests);
}

static bool is_fuller_than(const struct stack_tally *tally, double part)
{
    return (double)tally->count >= part * STACK_TALLY_MOST_CELLS ||
           (double)tally->frame_count >= part * STACK_TALLY_MOST_FRAMES;
}

void stack_tally_add(struct stack_tally *tally, struct stack_key key,
                     const struct call_stack *stack, uint64_t amount)
{
    if (is_fuller_than(tally, 1)) {
        thin(tally, tally->least_samples);
        while (is_fuller_than(tally, 0.75))
            thin(tally, 1.25 * tally->least_samples + 1);
    }
    const uint32_t index = number_set_add(&tally->digests, digest_of(key, stack));
    if (index == tally->count) {
        struct code_place *frames = allocate(stack->depth, sizeof *frames);
        *APPEND(tally->cells, tally->count) = (struct stack_cell){
            .key = key,
            .frames = memcpy(frames, stack->frames, stack->depth * sizeof *frames),
            .depth = stack->depth,
            .is_cut = stack->is_cut};
        tally->frame_count += stack->depth;
    }
    tally->cells[index].samples++;
    tally->cells[index].amount += (double)amount;
}

void stack_tally_free(struct stack_tally *tally)
{
    for (size_t i = 0; i < tally->count; i++)
        free(tally->cells[i].frames);
    free(tally->cells);
    number_set_free(&tally->digests);
    *tally = (struct stack_tally){0};
}
