#include "pa-collect/code/unwind.h"

#include "core/util/text.h"
#include "pa-collect/code/frame_rules.h"
#include "pa-collect/code/prologue.h"

const char *unwind_obstacle(void)
{
#if defined(__x86_64__) || defined(__aarch64__)
    return code_lines_obstacle();
#else
    return "stacks are unwound only on x86-64 and AArch64";
#endif
}

#ifdef __x86_64__

uint64_t frame_registers_mask(void)
{
    return 0xff01ff; /* ax to ip, and r8 to r15 */
}

struct frame_registers frame_registers_of_mask(const uint64_t *values)
{
    static const uint8_t numbers[FRAME_REGISTERS] = {0, 3, 2,  1,  4,  5,  6,  7, 16,
                                                     8, 9, 10, 11, 12, 13, 14, 15};
    struct frame_registers registers = {.known = (UINT64_C(1) << FRAME_REGISTERS) - 1};
    for (size_t i = 0; i < FRAME_REGISTERS; i++)
        registers.values[numbers[i]] = values[i];
    registers.address = registers.values[FRAME_REGISTERS - 1];
    return registers;
}

void frame_registers_go_to(struct frame_registers *registers, uint64_t address)
{
    registers->address = registers->values[FRAME_REGISTERS - 1] = address;
    registers->known |= UINT64_C(1) << (FRAME_REGISTERS - 1);
}

#else

uint64_t frame_registers_mask(void)
{
    return (UINT64_C(1) << (FRAME_REGISTERS + 1)) - 1; /* x0 to x30, sp and pc */
}

struct frame_registers frame_registers_of_mask(const uint64_t *values)
{
    struct frame_registers registers = {.address = values[FRAME_REGISTERS],
                                        .known = (UINT64_C(1) << FRAME_REGISTERS) - 1};
    for (size_t i = 0; i < FRAME_REGISTERS; i++)
        registers.values[i] = values[i];
    return registers;
}

void frame_registers_go_to(struct frame_registers *registers, uint64_t address)
{
    registers->address = address & ((UINT64_C(1) << 48) - 1); /* above that it may be signed */
}

#endif

struct frame_registers frame_registers_of_place(uint64_t address, uint64_t stack_pointer)
{
    struct frame_registers registers = {.known = UINT64_C(1) << FRAME_STACK_POINTER};
    registers.values[FRAME_STACK_POINTER] = stack_pointer;
    frame_registers_go_to(&registers, address);
    return registers;
}

/* Code that is made at run time has no rules, but most of it keeps a frame pointer. */
static enum step_result follow_frame_pointer(const struct stack_memory *memory,
                                             struct frame_registers *registers)
{
    const uint64_t frame = registers->values[FRAME_POINTER];
    uint64_t address;
    if (!(registers->known >> FRAME_POINTER & 1) ||
        frame < registers->values[FRAME_STACK_POINTER] ||
        !memory->read(memory->context, frame + sizeof frame, &address) ||
        !memory->read(memory->context, frame, &registers->values[FRAME_POINTER]))
        return STEP_FAILED;
    registers->values[FRAME_STACK_POINTER] = frame + 2 * sizeof frame;
    registers->known = UINT64_C(1) << FRAME_POINTER | UINT64_C(1) << FRAME_STACK_POINTER;
    frame_registers_go_to(registers, address);
    return STEP_MADE;
}

static bool is_in(struct code_place place, const char *path)
{
    return same_text(code_object_path(place.object), path);
}

/* The step counts only if it leads to a call. */
static enum step_result step_by_prologue(struct code_place place, const struct stack_memory *memory,
                                         const struct code_finder *code,
                                         struct frame_registers *registers)
{
    uint64_t bytes;
    if (!prologue_frame_bytes(place, &bytes))
        return STEP_FAILED;
    registers->values[FRAME_POINTER] = registers->values[FRAME_STACK_POINTER] + bytes;
    registers->known |= UINT64_C(1) << FRAME_POINTER;
    return frame_rules_step(code_object_frame_rules(place.object), place.address, memory,
                            registers) == STEP_MADE &&
                   code_ends_call(code->find(code->context, registers->address - 1))
               ? STEP_MADE
               : STEP_FAILED;
}

/* Above generated code come its runtime's stubs, which have a file but no rules either. */
static enum step_result step_out(struct code_place place, bool is_above_generated,
                                 const struct stack_memory *memory, const struct code_finder *code,
                                 struct frame_registers *registers)
{
    const struct frame_registers callee = *registers;
    const enum step_result step =
        frame_rules_step(code_object_frame_rules(place.object), place.address, memory, registers);
    if (step == STEP_NO_RULE && is_above_generated)
        return follow_frame_pointer(memory, registers);
    if (step != STEP_FAILED || callee.known >> FRAME_POINTER & 1)
        return step;
    *registers = callee;
    return step_by_prologue(place, memory, code, registers);
}

void unwind(struct frame_registers registers, const struct stack_memory *memory,
            const struct code_finder *code, struct call_stack *stack)
{
    stack->depth = 0;
    stack->is_cut = true;
    struct code_place place = code->find(code->context, registers.address);
    bool has_generated = false;
    do {
        has_generated = has_generated || is_in(place, CODE_OBJECT_ANONYMOUS);
        stack->frames[stack->depth++] = place;
        const uint64_t inner_stack = registers.values[FRAME_STACK_POINTER];
        const enum step_result step = step_out(place, has_generated, memory, code, &registers);
        const bool is_call = step == STEP_MADE;
        stack->is_cut = step != STEP_OUTERMOST && !(is_call && registers.address == 0);
        /* A handler may have a stack of its own, but a caller's frame never lies lower. */
        if (is_call ? registers.values[FRAME_STACK_POINTER] < inner_stack
                    : step != STEP_MADE_FROM_SIGNAL)
            return;
        place = code->find(code->context, registers.address - is_call);
    } while (stack->is_cut && stack->depth < DEEPEST_STACK && !is_in(place, CODE_OBJECT_UNKNOWN));
}
