#include "pa-collect/sample/stack_bounds.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/proc_maps.h"

#define READING_LIFE_NS (200 * MILLISECOND_NS)

/* Nothing else lies so near to a stack pointer. */
enum { RED_ZONE_BYTES = 128, SURE_BYTES = 512 };
/* The kernel maps nothing this far below the first stack, which grows. */
enum { GROWING_ROOM_BYTES = 64 << 20 };

struct search {
    uint64_t stack_pointer;
    uint64_t guard_end;
    struct stack_span *own;
    struct stack_span *main;
};

/* A thread's stack has a guard page below it. A coroutine's in the heap has none. */
static void consider(void *context, const struct proc_mapping *mapping)
{
    struct search *search = context;
    const struct stack_span span = {mapping->start, mapping->end, search->own->read_ns};
    if (same_text(mapping->path, "[stack]"))
        *search->main = span;
    else if (search->own != search->main && mapping->start == search->guard_end &&
             search->stack_pointer - span.start < span.end - span.start)
        *search->own = span;
    search->guard_end = mapping->is_guard ? mapping->end : 0;
}

static bool holds(const struct stack_span *span, uint64_t address)
{
    return span->start <= address && address < span->end;
}

bool stack_bounds_hold(struct stack_bounds *bounds, const struct followed_thread *thread,
                       uint64_t stack_pointer, uint64_t address)
{
    if (address + RED_ZONE_BYTES - stack_pointer < SURE_BYTES)
        return true;
    if (address < stack_pointer)
        return false;
    const struct followed_thread *first = thread->process->main ? thread->process->main : thread;
    while (bounds->count <= thread->number || bounds->count <= first->number)
        APPEND(bounds->threads, bounds->count)->read_ns = 0;
    struct stack_span *own = &bounds->threads[thread->number];
    struct stack_span *main = &bounds->threads[first->number];
    if (own == main && own->start - stack_pointer < GROWING_ROOM_BYTES)
        own->start = stack_pointer;
    if (!holds(own, stack_pointer) && clock_now_ns() - own->read_ns > READING_LIFE_NS) {
        *own = (struct stack_span){.read_ns = clock_now_ns()};
        proc_maps_visit_all(thread->tid, consider, &(struct search){stack_pointer, 0, own, main});
    }
    return (holds(own, stack_pointer) && holds(own, address)) ||
           (own != main && holds(main, address));
}

void stack_bounds_free(struct stack_bounds *bounds)
{
    free(bounds->threads);
}
