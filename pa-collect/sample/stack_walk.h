/* Unwinds a thread's stack, from a copy of its top or from the thread's own memory. */
#ifndef PA_COLLECT_SAMPLE_STACK_WALK_H
#define PA_COLLECT_SAMPLE_STACK_WALK_H

#include "pa-collect/code/unwind.h"
#include "pa-collect/sample/maps.h"

struct stack_moment {
    pid_t pid;
    pid_t tid;
    struct frame_registers registers;
    const uint8_t *copy; /* from the stack pointer up; NULL for a thread that stands still */
    size_t copied_bytes;
};

void stack_walk(struct process_maps *maps, const struct stack_moment *moment,
                struct call_stack *stack);

#endif
