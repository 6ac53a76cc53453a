#include "pa-collect/code/pointer_flow.h"

#include "core/util/number_set.h"

enum { MOST_STEPS = 160, MOST_FORKS = 8 };

static bool is_same_word(const struct memory_operand *a, const struct memory_operand *b)
{
    return a->base == b->base && a->index == b->index && a->offset == b->offset;
}

static bool is_variable(const struct memory_operand *word)
{
    return word->index == NO_REGISTER && word->bytes == sizeof(uint64_t) &&
           (word->base == NO_REGISTER || word->base == SAMPLED_STACK_POINTER ||
            word->base == SAMPLED_FRAME_POINTER);
}

static bool is_copy(const struct pointer_holders *holders, const struct instruction *is)
{
    if (is->operation != OPERATION_MOVE || is->flow != FLOW_NEXT)
        return false;
    for (size_t i = 0; is->loads && i < holders->word_count; i++)
        if (is_same_word(&holders->words[i], &is->memory))
            return true;
    return !is->loads && is->reads && !(is->reads & ~holders->registers);
}

static void pass(struct pointer_holders *holders, const struct instruction *is)
{
    const bool copies = is_copy(holders, is);
    const uint64_t written =
        is->writes | (is->moves_stack ? register_bit(SAMPLED_STACK_POINTER) : 0);
    size_t kept = 0;
    for (size_t i = 0; i < holders->word_count; i++)
        if (!(written & register_bit(holders->words[i].base)) &&
            !(is->stores && is_same_word(&holders->words[i], &is->memory)))
            holders->words[kept++] = holders->words[i];
    if (copies && is->stores && !is->moves_stack && is_variable(&is->memory) &&
        kept < MOST_HOLDING_WORDS)
        holders->words[kept++] = is->memory;
    holders->word_count = kept;
    holders->registers &= ~is->writes;
    if (copies)
        holders->registers |= is->writes & (register_bit(SAMPLED_REGISTERS) - 1);
}

/* Branches are explored first by falling through. */
bool pointer_follow(struct code_place return_place,
                    bool (*visit)(void *context, const struct pointer_holders *), void *context)
{
    struct code_function function;
    if (!code_object_function(return_place.object, return_place.address - 1, &function))
        return false;
    struct pointer_holders ways[MOST_FORKS] = {
        {.address = return_place.address, .registers = register_bit(RESULT_REGISTER)}};
    struct number_set seen = {0};
    bool is_found = false;
    for (size_t count = 1; count && !is_found && seen.count < MOST_STEPS;) {
        struct pointer_holders way = ways[--count];
        const uint32_t steps = seen.count;
        const uint8_t *bytes;
        const size_t available = code_object_bytes(return_place.object, way.address, &bytes);
        struct instruction is;
        if ((!way.registers && !way.word_count) || way.address < function.start ||
            way.address >= function.end || number_set_add(&seen, way.address) < steps ||
            !decode_instruction(bytes, available, way.address, &is))
            continue;
        is_found = visit(context, &way);
        pass(&way, &is);
        if (is.flow == FLOW_JUMP || (is.flow == FLOW_CONDITIONAL && count + 1 < MOST_FORKS)) {
            ways[count] = way;
            ways[count++].address = is.target;
        }
        /* A call may not return, and then what follows it is other code. */
        if (is.flow == FLOW_NEXT || is.flow == FLOW_CONDITIONAL) {
            ways[count] = way;
            ways[count++].address += is.length;
        }
    }
    number_set_free(&seen);
    return is_found;
}
