#include "pa-collect/code/excerpt.h"

#include <stdlib.h>

#include "core/util/memory.h"
#include "pa-collect/code/decode.h"
#include "pa-collect/os/amount.h"

enum { AROUND_LOOP = 4, AROUND_INSTRUCTION = 12, LARGEST_FUNCTION_BYTES = 1 << 20 };

struct step {
    uint64_t address;
    uint64_t back_to; /* where it jumps back to; else UINT64_MAX */
};

struct steps {
    struct step *items;
    size_t count;
    const struct code_object *object; /* these two name the function */
    uint64_t start;
};

/* Both ends are included. */
struct stretch {
    size_t first;
    size_t last;
};

/* Only from a function's start is it certain where each instruction begins. */
static struct steps decode_function(struct code_object *object,
                                    const struct code_function *function)
{
    struct steps steps = {.object = object, .start = function->start};
    const uint64_t end = amount_min(function->end, function->start + LARGEST_FUNCTION_BYTES);
    for (uint64_t address = function->start; address < end;) {
        const uint8_t *bytes;
        const size_t available = code_object_bytes(object, address, &bytes);
        struct instruction instruction;
        if (available == 0 || decode_instruction(bytes, available, address, &instruction) == 0)
            break;
        const bool jumps = instruction.flow == FLOW_JUMP || instruction.flow == FLOW_CONDITIONAL;
        const bool goes_back =
            jumps && instruction.target <= address && instruction.target >= function->start;
        *APPEND(steps.items, steps.count) =
            (struct step){address, goes_back ? instruction.target : UINT64_MAX};
        address += instruction.length;
    }
    return steps;
}

static size_t index_at_or_after(const struct steps *steps, uint64_t address)
{
    size_t index = 0;
    while (index < steps->count && steps->items[index].address < address)
        index++;
    return index;
}

/* A loop with several paths has a jump back for each. All of them belong to it, and so does a path
 * that was moved out of line and jumps back into its body. */
static bool find_loop(const struct steps *steps, size_t hot, struct stretch *loop)
{
    const uint64_t address = steps->items[hot].address;
    size_t last = hot;
    while (last < steps->count && steps->items[last].back_to > address)
        last++;
    if (last == steps->count)
        return false;
    uint64_t head = steps->items[last].back_to;
    for (size_t i = last; i < steps->count; i++) {
        const uint64_t target = steps->items[i].back_to;
        if (target >= head && target <= steps->items[last].address && i - hot < LONGEST_EXCERPT / 2)
            last = i;
    }
    *loop = (struct stretch){index_at_or_after(steps, head), last};
    return true;
}

static struct stretch choose_stretch(const struct steps *steps, size_t hot)
{
    struct stretch stretch = {hot, hot};
    const size_t margin = find_loop(steps, hot, &stretch) ? AROUND_LOOP : AROUND_INSTRUCTION;
    stretch.first = amount_less(stretch.first, margin);
    stretch.last = amount_min(stretch.last + margin, steps->count - 1);
    if (stretch.last - stretch.first >= LONGEST_EXCERPT) {
        stretch.first = amount_max(stretch.first, amount_less(hot, LONGEST_EXCERPT / 2));
        stretch.last = amount_min(stretch.last, stretch.first + LONGEST_EXCERPT - 1);
    }
    return stretch;
}

static struct steps steps_of(struct excerpts *excerpts, struct code_object *object,
                             const struct code_function *function)
{
    for (size_t i = 0; i < excerpts->count; i++)
        if (excerpts->functions[i].object == object &&
            excerpts->functions[i].start == function->start)
            return excerpts->functions[i];
    const struct steps steps = decode_function(object, function);
    *APPEND(excerpts->functions, excerpts->count) = steps;
    return steps;
}

void excerpts_free(struct excerpts *excerpts)
{
    for (size_t i = 0; i < excerpts->count; i++)
        free(excerpts->functions[i].items);
    free(excerpts->functions);
}

size_t excerpt_around(struct excerpts *excerpts, struct code_object *object, uint64_t address,
                      uint64_t addresses[LONGEST_EXCERPT])
{
    struct code_function function;
    if (!code_object_function(object, address, &function))
        return 0;
    const struct steps steps = steps_of(excerpts, object, &function);
    const size_t hot = index_at_or_after(&steps, address);
    size_t count = 0;
    if (hot < steps.count && steps.items[hot].address == address) {
        const struct stretch stretch = choose_stretch(&steps, hot);
        for (size_t i = stretch.first; i <= stretch.last; i++)
            addresses[count++] = steps.items[i].address;
    }
    return count;
}
