#include "pa-collect/sample/block_origins.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/sample/stack_walk.h"

enum { MOST_ORIGINS = 1 << 15, MOST_HOLDINGS = 1 << 18 };

static void walk(const struct origin_request *request, struct call_stack *stack)
{
    const struct logged_stack *logged = request->stack;
    uint64_t words[BLOCK_STACK_WORDS];
    const size_t count = amount_min(logged->word_count, BLOCK_STACK_WORDS);
    for (size_t i = 0; i < count; i++)
        words[i] = ~logged->inverted_words[i];
    struct stack_moment moment = {
        request->pid, request->pid,
        frame_registers_of_place(logged->address - 1, logged->stack_pointer),
        (const uint8_t *)words, count * sizeof *words};
    moment.registers.values[FRAME_POINTER] = ~logged->inverted_frame_pointer;
    moment.registers.known |= UINT64_C(1) << FRAME_POINTER;
    stack_walk(request->maps, &moment, stack);
    size_t kept = 0;
    for (size_t i = 0; i < stack->depth && kept < DEEPEST_ORIGIN; i++)
        if (!starts_with(code_object_path(stack->frames[i].object), request->own_code))
            stack->frames[kept++] = stack->frames[i];
    stack->depth = kept;
}

uint32_t block_origins_add(struct block_origins *origins, const struct origin_request *request)
{
    struct call_stack stack;
    walk(request, &stack);
    const size_t bytes = stack.depth * sizeof *stack.frames;
    const uint64_t digest = hash_bytes(HASH_START + request->is_mapping, stack.frames, bytes);
    uint32_t number = number_set_find(&origins->digests, digest);
    if (number == NO_INDEX) {
        size_t count = origins->digests.count;
        if (!stack.depth || count == MOST_ORIGINS)
            return NO_INDEX;
        number = number_set_add(&origins->digests, digest);
        *APPEND(origins->items, count) = (struct block_origin){
            memcpy(allocate(1, bytes), stack.frames, bytes), stack.depth, request->is_mapping, 0};
    }
    struct block_origin *origin = &origins->items[number];
    origin->largest_bytes = amount_max(origin->largest_bytes, request->bytes);
    return number;
}

static int by_origin(const void *left, const void *right)
{
    return COMPARE(((const struct holding *)left)->origin, ((const struct holding *)right)->origin);
}

void block_origins_take_census(struct block_origins *origins, struct holding *blocks, size_t count)
{
    if (!count || origins->holding_count >= MOST_HOLDINGS)
        return;
    qsort(blocks, count, sizeof *blocks, by_origin);
    for (size_t i = 0; i < count; i++) {
        if (!i || blocks[i].origin != blocks[i - 1].origin)
            *APPEND(origins->holdings, origins->holding_count) =
                (struct holding){.census = origins->census_count, .origin = blocks[i].origin};
        origins->holdings[origins->holding_count - 1].bytes += blocks[i].bytes;
        origins->holdings[origins->holding_count - 1].blocks += blocks[i].blocks;
    }
    origins->census_count++;
}

void block_origins_free(struct block_origins *origins)
{
    for (uint32_t i = 0; i < origins->digests.count; i++)
        free(origins->items[i].frames);
    free(origins->items);
    free(origins->holdings);
    number_set_free(&origins->digests);
}
