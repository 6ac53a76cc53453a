#include "pa-collect/sample/stack_walk.h"

#include <string.h>

#include "pa-collect/os/remote_memory.h"

enum { WINDOW_BYTES = 4096 };

struct walk {
    struct process_maps *maps;
    const struct stack_moment *moment;
    const uint8_t *bytes; /* the copy, or the window */
    uint64_t start;
    size_t count;
    uint8_t window[WINDOW_BYTES];
};

static bool holds(const struct walk *walk, uint64_t address)
{
    return walk->count >= sizeof address && address - walk->start <= walk->count - sizeof address;
}

static bool read_word(void *context, uint64_t address, uint64_t *word)
{
    struct walk *walk = context;
    if (!holds(walk, address) && !walk->moment->copy) {
        const struct remote_span page = {address - address % WINDOW_BYTES, WINDOW_BYTES};
        walk->bytes = walk->window;
        walk->start = page.address;
        walk->count = remote_memory_read(walk->moment->tid, &page, 1, walk->window, WINDOW_BYTES);
    }
    if (!holds(walk, address))
        return false;
    memcpy(word, walk->bytes + (address - walk->start), sizeof *word);
    return true;
}

static struct code_place find_code(void *context, uint64_t address)
{
    const struct walk *walk = context;
    return process_maps_find(walk->maps, walk->moment->pid, address);
}

void stack_walk(struct process_maps *maps, const struct stack_moment *moment,
                struct call_stack *stack)
{
    struct walk walk = {.maps = maps,
                        .moment = moment,
                        .bytes = moment->copy,
                        .start = moment->registers.values[FRAME_STACK_POINTER],
                        .count = moment->copied_bytes};
    unwind(moment->registers, &(struct stack_memory){read_word, &walk},
           &(struct code_finder){find_code, &walk}, stack);
}
