/* libdwfl's unwinder would take ten times as long, since it works a row out anew for each frame. */
#include "pa-collect/code/frame_rules.h"

#ifdef HAVE_LIBDW

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/number_set.h"

enum { DEEPEST_EXPRESSION = 8 };

struct expression {
    Dwarf_Op *operations;
    size_t count;
};

struct saved_register {
    unsigned number;
    struct expression place;
};

struct row {
    struct expression frame_address; /* none if the address has no rule */
    struct saved_register *saved;    /* the others keep their values */
    size_t saved_count;
    unsigned return_register;
    bool is_outermost;
    bool is_signal;
};

struct frame_rules {
    Dwarf_CFI *loaded; /* .eh_frame */
    Dwarf *dwarf;      /* for .debug_frame, if there is one */
    struct number_set addresses;
    struct row *rows;
    struct arena arena;
};

struct frame_rules *frame_rules_open(struct elf_image *image)
{
    if (!image)
        return NULL;
    struct frame_rules *rules = allocate(1, sizeof *rules);
    if (elf_image_is_unchanged(image))
        rules->loaded = dwarf_getcfi_elf(image->elf);
    if (elf_image_section(image, ".debug_frame", &(struct elf_section){0}))
        rules->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
    return rules;
}

void frame_rules_close(struct frame_rules *rules)
{
    if (!rules)
        return;
    for (uint32_t i = 0; i < rules->addresses.count; i++)
        free(rules->rows[i].saved);
    free(rules->rows);
    number_set_free(&rules->addresses);
    arena_free(&rules->arena);
    dwarf_cfi_end(rules->loaded);
    dwarf_end(rules->dwarf);
    free(rules);
}

static struct expression keep(struct frame_rules *rules, const Dwarf_Op *operations, size_t count)
{
    Dwarf_Op *copy = arena_allocate(&rules->arena, count, sizeof *copy);
    return (struct expression){memcpy(copy, operations, count * sizeof *copy), count};
}

static void fill_row(struct frame_rules *rules, Dwarf_Frame *frame, struct row *row)
{
    Dwarf_Op room[3];
    Dwarf_Op *operations;
    size_t count;
    const int return_register = dwarf_frame_info(frame, NULL, NULL, &row->is_signal);
    if (return_register < 0 || return_register >= FRAME_REGISTERS ||
        dwarf_frame_cfa(frame, &operations, &count) != 0 || count == 0)
        return;
    row->return_register = (unsigned)return_register;
    row->frame_address = keep(rules, operations, count);
    for (int number = 0; number < FRAME_REGISTERS; number++) {
        if (dwarf_frame_register(frame, number, room, &operations, &count) != 0)
            continue;
        /* Another register that is called undefined is kept, as in GCC's own unwinder. */
        row->is_outermost |= number == return_register && count == 0 && operations == room;
        if (count > 0)
            *APPEND(row->saved, row->saved_count) =
                (struct saved_register){(unsigned)number, keep(rules, operations, count)};
    }
}

static const struct row *row_at(struct frame_rules *rules, uint64_t address)
{
    uint32_t count = rules->addresses.count;
    const uint32_t index = number_set_add(&rules->addresses, address);
    if (index < count)
        return &rules->rows[index];
    struct row *row = APPEND(rules->rows, count);
    Dwarf_Frame *frame;
    if (dwarf_cfi_addrframe(rules->loaded, address, &frame) == 0 ||
        dwarf_cfi_addrframe(dwarf_getcfi(rules->dwarf), address, &frame) == 0) {
        fill_row(rules, frame, row);
        free(frame);
    }
    return row;
}

struct evaluation {
    const struct frame_registers *registers;
    const struct stack_memory *memory;
    uint64_t frame_address;
    uint64_t values[DEEPEST_EXPRESSION];
    size_t depth;
};

static bool push(struct evaluation *state, uint64_t value)
{
    if (state->depth == DEEPEST_EXPRESSION)
        return false;
    state->values[state->depth++] = value;
    return true;
}

static bool push_register(struct evaluation *state, uint64_t number, uint64_t offset)
{
    return number < FRAME_REGISTERS && state->registers->known >> number & 1 &&
           push(state, state->registers->values[number] + offset);
}

static bool combine(uint8_t operation, uint64_t *left, uint64_t right)
{
    switch (operation) {
    case DW_OP_plus:
        *left += right;
        return true;
    case DW_OP_minus:
        *left -= right;
        return true;
    case DW_OP_mul:
        *left *= right;
        return true;
    case DW_OP_and:
        *left &= right;
        return true;
    case DW_OP_shl:
        *left = right < 64 ? *left << right : 0;
        return true;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return true;
    default:
        return false;
    }
}

/* The operations that compilers, linkers and the C library put into frame information. */
static bool apply(struct evaluation *state, const Dwarf_Op *operation)
{
    const uint8_t code = operation->atom;
    if (code >= DW_OP_lit0 && code <= DW_OP_lit31)
        return push(state, (uint64_t)code - DW_OP_lit0);
    if (code >= DW_OP_const1u && code <= DW_OP_consts)
        return push(state, operation->number);
    if (code >= DW_OP_breg0 && code <= DW_OP_breg31)
        return push_register(state, (uint64_t)code - DW_OP_breg0, operation->number);
    if (code == DW_OP_bregx || code == DW_OP_regx)
        return push_register(state, operation->number, code == DW_OP_regx ? 0 : operation->number2);
    if (code == DW_OP_call_frame_cfa)
        return push(state, state->frame_address);
    if (state->depth == 0)
        return false;
    uint64_t *top = &state->values[state->depth - 1];
    if (code == DW_OP_deref)
        return state->memory->read(state->memory->context, *top, top);
    if (code == DW_OP_plus_uconst)
        return combine(DW_OP_plus, top, operation->number);
    if (code == DW_OP_stack_value)
        return true;
    return --state->depth > 0 && (code == DW_OP_drop || combine(code, top - 1, *top));
}

static bool evaluate(struct evaluation *state, struct expression expression, uint64_t *result)
{
    state->depth = 0;
    for (size_t i = 0; i < expression.count; i++)
        if (!apply(state, &expression.operations[i]))
            return false;
    if (state->depth > 0)
        *result = state->values[state->depth - 1];
    return state->depth > 0;
}

static bool restore(struct evaluation *state, const struct saved_register *saved, uint64_t *value)
{
    const uint8_t last = saved->place.operations[saved->place.count - 1].atom;
    uint64_t place;
    if (last == DW_OP_stack_value || last == DW_OP_regx)
        return evaluate(state, saved->place, value);
    if (!evaluate(state, saved->place, &place))
        return false;
    /* GCC does not say when an epilogue has popped a register, which then holds its old value. */
    if (place < state->registers->values[FRAME_STACK_POINTER] &&
        !state->memory->read(state->memory->context, place, value))
        return state->registers->known >> saved->number & 1;
    return state->memory->read(state->memory->context, place, value);
}

enum step_result frame_rules_step(struct frame_rules *rules, uint64_t address,
                                  const struct stack_memory *memory,
                                  struct frame_registers *registers)
{
    const struct row *row = rules ? row_at(rules, address) : NULL;
    if (!row || row->frame_address.count == 0)
        return STEP_NO_RULE;
    if (row->is_outermost)
        return STEP_OUTERMOST;
    const struct frame_registers callee = *registers;
    struct evaluation state = {.registers = &callee, .memory = memory};
    if (!evaluate(&state, row->frame_address, &state.frame_address))
        return STEP_FAILED;
    registers->values[FRAME_STACK_POINTER] = state.frame_address;
    for (size_t i = 0; i < row->saved_count; i++) {
        const struct saved_register *saved = &row->saved[i];
        const uint64_t bit = UINT64_C(1) << saved->number;
        registers->known = restore(&state, saved, &registers->values[saved->number])
                               ? registers->known | bit
                               : registers->known & ~bit;
    }
    if (!(registers->known >> row->return_register & 1))
        return STEP_FAILED;
    frame_registers_go_to(registers, registers->values[row->return_register]);
    return row->is_signal ? STEP_MADE_FROM_SIGNAL : STEP_MADE;
}

#else

struct frame_rules *frame_rules_open(struct elf_image *image)
{
    (void)image;
    return NULL;
}

void frame_rules_close(struct frame_rules *rules)
{
    (void)rules;
}

enum step_result frame_rules_step(struct frame_rules *rules, uint64_t address,
                                  const struct stack_memory *memory,
                                  struct frame_registers *registers)
{
    (void)rules, (void)address, (void)memory, (void)registers;
    return STEP_NO_RULE;
}

#endif
