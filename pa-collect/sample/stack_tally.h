/* Call stacks added up by thread, regions and kind. When it is full, light entries are merged by
 * lot, which keeps every expected sum; so its size does not grow with the run. */
#ifndef PA_COLLECT_SAMPLE_STACK_TALLY_H
#define PA_COLLECT_SAMPLE_STACK_TALLY_H

#include "core/counts/profile.h"
#include "core/util/number_set.h"
#include "pa-collect/code/unwind.h"

enum { STACK_TALLY_MOST_CELLS = 1 << 15, STACK_TALLY_MOST_FRAMES = 1 << 20 };

struct stack_key {
    uint32_t thread;
    uint32_t context; /* the regions that were open */
    enum stack_kind kind;
};

struct stack_cell {
    struct stack_key key;
    struct code_place *frames; /* innermost first */
    size_t depth;
    bool is_cut;
    double samples;
    double amount; /* nanoseconds or page faults; 0 where samples only show the place */
};

/* Starts as {0}. */
struct stack_tally {
    struct number_set digests; /* numbers the cells */
    struct stack_cell *cells;
    size_t count;
    size_t frame_count;
    double least_samples; /* what a cell had to weigh at the last thinning */
};

void stack_tally_add(struct stack_tally *tally, struct stack_key key,
                     const struct call_stack *stack, uint64_t amount);
void stack_tally_free(struct stack_tally *tally);

#endif
