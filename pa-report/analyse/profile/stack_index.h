/* A run's call stacks by region, and the way from a library back to the user's own code. */
#ifndef REPORT_ANALYSE_PROFILE_STACK_INDEX_H
#define REPORT_ANALYSE_PROFILE_STACK_INDEX_H

#include "pa-report/analyse/profile/hot_spots.h"

struct region_stacks {
    struct indexed_stack {
        const struct stack_count *stack;
        uint32_t row; /* the thread's, or NO_INDEX if it has none in the region */
    } * items;
    size_t count;
};

struct stack_index {
    const struct code_map *code;
    struct region_stacks *regions;
    size_t region_count;
};

struct stack_index stack_index_of(const struct analysis *analysis);
void stack_index_free(struct stack_index *index);

/* The innermost part of the path that ends in a named place of the user's own code, or NO_INDEX. */
uint32_t own_part_of_path(const struct code_map *code, uint32_t path);
/* For a line in a library or a system header, the line of the user's that leads there most; else
 * NULL. */
const struct call_frame *stack_index_own_caller(const struct stack_index *index, uint32_t region,
                                                const struct site *site);

#endif
