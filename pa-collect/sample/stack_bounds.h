/* Whether an address lies on a stack. */
#ifndef PA_COLLECT_SAMPLE_STACK_BOUNDS_H
#define PA_COLLECT_SAMPLE_STACK_BOUNDS_H

#include "pa-collect/threads/threads.h"

struct stack_span {
    uint64_t start;
    uint64_t end;
    uint64_t read_ns;
};

/* Starts as {0}. */
struct stack_bounds {
    struct stack_span *threads; /* by number */
    size_t count;
};

/* The thread's own stack counts, and that of its process's main thread. */
bool stack_bounds_hold(struct stack_bounds *bounds, const struct followed_thread *thread,
                       uint64_t stack_pointer, uint64_t address);
void stack_bounds_free(struct stack_bounds *bounds);

#endif
