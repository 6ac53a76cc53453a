#include "pa-collect/code/loop_line.h"

#include "core/util/text.h"
#include "pa-collect/code/system_code.h"

/* A compiler moves a few instructions into a loop from around it. */
static const double NEARLY_ALL = 0.8;

static bool is_in_call(const struct line_stack *stack, size_t depth, const struct code_line *call)
{
    return stack->count > depth + 1 && stack->frames[depth].line == call->line &&
           same_text(stack->frames[depth].file, call->file);
}

/* Goes down the leader's inlined calls while they hold the whole loop. Returns the deepest frame of
 * those that is in the user's code. */
static size_t find_frame(const struct line_stack *stacks, size_t count,
                         const struct line_stack *leader)
{
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        known += stacks[i].count > 0;
    size_t chosen = 0;
    for (size_t depth = 0; depth + 1 < leader->count; depth++) {
        size_t inside = 0;
        for (size_t i = 0; i < count; i++)
            inside += is_in_call(&stacks[i], depth, &leader->frames[depth]);
        if ((double)inside < NEARLY_ALL * (double)known)
            break;
        if (!is_system_header(leader->frames[depth + 1].file))
            chosen = depth + 1;
    }
    return chosen;
}

/* 0 unless it is in the same function as the leader at that depth. */
static uint32_t line_at(const struct line_stack *stack, const struct line_stack *leader,
                        size_t depth)
{
    const bool is_beside = stack->count > depth &&
                           (!depth || is_in_call(stack, depth - 1, &leader->frames[depth - 1])) &&
                           same_text(stack->frames[depth].file, leader->frames[depth].file);
    return is_beside ? stack->frames[depth].line : 0;
}

/* A loop's test mostly has the line of its `for` or `do`. Under OpenMP it may have that of the
 * body's end, and then the body's first line is nearer. */
bool loop_line_choose(const struct line_stack *stacks, size_t count, size_t tests,
                      struct code_line *line)
{
    const struct line_stack *leader = stacks;
    while (leader < stacks + count && !leader->count)
        leader++;
    if (leader == stacks + count)
        return false;
    const size_t depth = find_frame(stacks, count, leader);
    *line = leader->frames[depth];
    uint32_t first = line->line;
    size_t earlier = 0, later = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t own = line_at(&stacks[i], leader, depth);
        if (!own)
            continue;
        first = own < first ? own : first;
        line->line = i < tests ? first : line->line;
        earlier += own < line->line;
        later += own > line->line;
    }
    line->line = earlier > later ? first : line->line;
    return true;
}
