#include "pa-report/analyse/profile/stack_index.h"

#include <stdlib.h>

static void add_recording(struct stack_index *index, const struct analysis *analysis,
                          const struct recording *recording, const uint32_t *thread_map)
{
    for (size_t i = 0; i < recording->profile.stack_count; i++) {
        const struct stack_count *stack = &recording->profile.stacks[i];
        const uint32_t region =
            names_find(&analysis->joined.regions, recording->regions.items[stack->region]);
        if (region != NO_INDEX)
            *APPEND(index->regions[region].items, index->regions[region].count) =
                (struct indexed_stack){
                    stack, analysis_thread_row(analysis, region, thread_map[stack->thread])};
    }
}

struct stack_index stack_index_of(const struct analysis *analysis)
{
    const struct joined *joined = &analysis->joined;
    struct stack_index index = {&analysis->run->code,
                                allocate(joined->regions.count, sizeof *index.regions),
                                joined->regions.count};
    for (const struct pass *pass = joined->passes; pass < joined->passes + joined->pass_count;
         pass++)
        for (size_t r = 0; r < pass->recording_count; r++)
            add_recording(&index, analysis, pass->recordings[r], pass->thread_maps[r]);
    return index;
}

void stack_index_free(struct stack_index *index)
{
    for (size_t i = 0; i < index->region_count; i++)
        free(index->regions[i].items);
    free(index->regions);
}

uint32_t own_part_of_path(const struct code_map *code, uint32_t path)
{
    for (; path < PATH_CUT; path = path_caller(code, path)) {
        const struct call_frame *frame = path_frame(code, path);
        if (frame->is_own && frame->function)
            return path;
    }
    return NO_INDEX;
}

/* A library's frames have no lines. */
static bool lies_in(const struct site *site, const struct call_frame *frame)
{
    return frame->object == site->object &&
           (frame->line ? frame->file == site->file && frame->line == site->line
                        : frame->function == site->function);
}

const struct call_frame *stack_index_own_caller(const struct stack_index *index, uint32_t region,
                                                const struct site *site)
{
    const struct code_map *code = index->code;
    const struct region_stacks *stacks = &index->regions[region];
    struct number_set callers = {0};
    double *amounts = allocate(stacks->count, sizeof *amounts);
    const struct call_frame *best = NULL;
    double most = 0;
    for (size_t i = 0; i < stacks->count; i++) {
        const struct stack_count *stack = stacks->items[i].stack;
        const struct call_frame *last = path_frame(code, stack->path);
        const uint32_t own = stack->kind == STACK_RUNNING && !last->is_own && lies_in(site, last)
                                 ? own_part_of_path(code, stack->path)
                                 : NO_INDEX;
        if (own == NO_INDEX)
            continue;
        const uint32_t caller = number_set_add(&callers, (uintptr_t)path_frame(code, own));
        amounts[caller] += stack->amount;
        if (amounts[caller] > most) {
            most = amounts[caller];
            best = path_frame(code, own);
        }
    }
    number_set_free(&callers);
    free(amounts);
    return best;
}
