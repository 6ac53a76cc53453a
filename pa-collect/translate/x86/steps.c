#include "pa-collect/translate/x86/steps.h"

#ifdef HAVE_TRANSLATOR

#include <string.h>

#include "pa-region/table.h"

enum {
    CHANGED_BY_INC =
        ZYDIS_CPUFLAG_OF | ZYDIS_CPUFLAG_SF | ZYDIS_CPUFLAG_ZF | ZYDIS_CPUFLAG_AF | ZYDIS_CPUFLAG_PF
};

static ZydisDecoder decoder(void)
{
    ZydisDecoder made;
    ZydisDecoderInit(&made, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return made;
}

void step_operands(const struct step *step, struct operands *operands)
{
    const ZydisDecoder made = decoder();
    operands->count = step->instruction.operand_count;
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeOperands(&made, &step->context, &step->instruction,
                                                 operands->items, step->instruction.operand_count)))
        operands->count = 0;
}

enum gpr gpr_of(ZydisRegister name)
{
    const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    return whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15
               ? (enum gpr)(whole - ZYDIS_REGISTER_RAX)
               : GPR_COUNT;
}

static bool uses_gs(const struct step *step)
{
    enum { GS = 5, MOV_TO_SEGMENT = 0x8e, POP_GS = 0xa9 };
    const ZydisDecodedInstruction *instruction = &step->instruction;
    const ZydisMnemonic name = instruction->mnemonic;
    return instruction->attributes & ZYDIS_ATTRIB_HAS_SEGMENT_GS ||
           name == ZYDIS_MNEMONIC_RDGSBASE || name == ZYDIS_MNEMONIC_WRGSBASE ||
           name == ZYDIS_MNEMONIC_LGS ||
           (name == ZYDIS_MNEMONIC_POP && instruction->opcode == POP_GS) ||
           (name == ZYDIS_MNEMONIC_MOV && instruction->opcode == MOV_TO_SEGMENT &&
            instruction->raw.modrm.reg == GS);
}

/* It leaves for another segment, or for the kernel by a way that we do not watch. */
static bool is_foreign_transfer(const struct step *step)
{
    const ZydisDecodedInstruction *instruction = &step->instruction;
    switch (instruction->mnemonic) {
    case ZYDIS_MNEMONIC_INT:
        return instruction->raw.imm[0].value.u == 0x80;
    case ZYDIS_MNEMONIC_SYSENTER:
    case ZYDIS_MNEMONIC_IRET:
    case ZYDIS_MNEMONIC_IRETD:
    case ZYDIS_MNEMONIC_IRETQ:
    case ZYDIS_MNEMONIC_UIRET:
    case ZYDIS_MNEMONIC_ENCLU:
        return true;
    default:
        return instruction->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR ||
               (step->is_rip_relative && instruction->address_width != 64) ||
               (instruction->meta.branch_type && instruction->operand_width != 64);
    }
}

static enum step_kind kind_of(const struct step *step)
{
    static const uint8_t mark_bytes[] = {TABLE_MARK_BYTES};
    const ZydisDecodedInstruction *instruction = &step->instruction;
    const bool is_direct = instruction->raw.imm[0].is_relative;
    switch (instruction->mnemonic) {
    case ZYDIS_MNEMONIC_JMP:
        return is_direct ? STEP_JUMP : STEP_INDIRECT_JUMP;
    case ZYDIS_MNEMONIC_CALL:
        return is_direct ? STEP_CALL : STEP_INDIRECT_CALL;
    case ZYDIS_MNEMONIC_RET:
        return STEP_RETURN;
    case ZYDIS_MNEMONIC_SYSCALL:
        return STEP_SYSTEM_CALL;
    case ZYDIS_MNEMONIC_XBEGIN:
        return STEP_TRANSACTION;
    case ZYDIS_MNEMONIC_NOP:
        return instruction->length == sizeof mark_bytes &&
                       memcmp(step->bytes, mark_bytes, sizeof mark_bytes) == 0
                   ? STEP_MARK
                   : STEP_PLAIN;
    default:
        if (!is_direct)
            return STEP_PLAIN;
        return instruction->opcode >= 0xe0 ? STEP_SHORT_CONDITIONAL : STEP_CONDITIONAL;
    }
}

static bool decode(const struct source *source, size_t offset, struct step *step,
                   enum unsupported *obstacle)
{
    const ZydisDecoder made = decoder();
    const ZydisDecodedInstruction *instruction = &step->instruction;
    step->address = source->address + offset;
    step->bytes = source->bytes + offset;
    *obstacle = UNSUPPORTED_UNKNOWN;
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&made, &step->context, step->bytes,
                                                    source->length - offset, &step->instruction)))
        return false;
    step->is_rip_relative = instruction->attributes & ZYDIS_ATTRIB_HAS_MODRM &&
                            instruction->raw.modrm.mod == 0 && instruction->raw.modrm.rm == 5 &&
                            instruction->raw.disp.size == 32;
    step->target =
        step_end(step) + (uint64_t)(step->is_rip_relative ? instruction->raw.disp.value
                                                          : instruction->raw.imm[0].value.s);
    step->kind = kind_of(step);
    /* From such an instruction on, a thread must see what others have changed in its code. */
    const bool must_look =
        source->is_unwatched && (instruction->mnemonic == ZYDIS_MNEMONIC_CPUID ||
                                 instruction->mnemonic == ZYDIS_MNEMONIC_SERIALIZE);
    *obstacle = must_look       ? UNSUPPORTED_SERIALIZING
                : uses_gs(step) ? UNSUPPORTED_SEGMENT
                                : UNSUPPORTED_TRANSFER;
    return !must_look && !uses_gs(step) && !is_foreign_transfer(step);
}

static bool may_rewrite_code(const struct step *step)
{
    struct operands operands;
    step_operands(step, &operands);
    for (size_t i = 0; i < operands.count; i++) {
        const ZydisDecodedOperand *operand = &operands.items[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
            operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE &&
            operand->mem.base != ZYDIS_REGISTER_RSP)
            return true;
    }
    return false;
}

void steps_decode(const struct source *source, size_t offset, struct steps *steps)
{
    steps->count = steps->length = 0;
    for (struct step *step = steps->items;
         steps->count < MOST_STEPS &&
         decode(source, offset + steps->length, step, &steps->obstacle);
         step++) {
        steps->count++;
        steps->length += step->instruction.length;
        if (step->kind != STEP_PLAIN || (source->may_change && may_rewrite_code(step)))
            return;
    }
}

/* Flags that are "undefined" may be kept, and a count of zero keeps all of them. */
static ZydisAccessedFlagsMask flags_killed(const ZydisDecodedInstruction *instruction)
{
    const ZydisAccessedFlags *flags = instruction->cpu_flags;
    switch (instruction->meta.category) {
    case ZYDIS_CATEGORY_SHIFT:
    case ZYDIS_CATEGORY_ROTATE:
    case ZYDIS_CATEGORY_STRINGOP:
        return 0;
    case ZYDIS_CATEGORY_LOGICAL:
        return flags->modified | flags->set_0 | flags->set_1 |
               (flags->undefined & ZYDIS_CPUFLAG_AF);
    default:
        return flags->modified | flags->set_0 | flags->set_1;
    }
}

size_t steps_find_dead_flags(const struct steps *steps)
{
    ZydisAccessedFlagsMask live = CHANGED_BY_INC;
    for (size_t i = steps->count; i-- > 0;) {
        const ZydisDecodedInstruction *instruction = &steps->items[i].instruction;
        if (steps->items[i].kind != STEP_PLAIN || !instruction->cpu_flags)
            continue;
        if (instruction->meta.category == ZYDIS_CATEGORY_INTERRUPT)
            live = CHANGED_BY_INC;
        else
            live = (live & ~flags_killed(instruction)) | instruction->cpu_flags->tested;
        if (!(live & CHANGED_BY_INC))
            return i;
    }
    return steps->count;
}

static bool reads_register(const ZydisDecodedOperand *operand, enum gpr gpr)
{
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
        return gpr_of(operand->reg.value) == gpr;
    return operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
           (gpr_of(operand->mem.base) == gpr || gpr_of(operand->mem.index) == gpr);
}

enum gpr step_dead_register(const struct step *step)
{
    const ZydisMnemonic name = step->instruction.mnemonic;
    if (name != ZYDIS_MNEMONIC_MOV && name != ZYDIS_MNEMONIC_LEA && name != ZYDIS_MNEMONIC_POP &&
        name != ZYDIS_MNEMONIC_MOVZX && name != ZYDIS_MNEMONIC_MOVSXD)
        return GPR_COUNT;
    struct operands operands;
    step_operands(step, &operands);
    const ZydisDecodedOperand *result = &operands.items[0];
    const ZydisDecodedOperand *input = &operands.items[1];
    if (operands.count < 2 || result->type != ZYDIS_OPERAND_TYPE_REGISTER || result->size < 32)
        return GPR_COUNT;
    const enum gpr gpr = gpr_of(result->reg.value);
    const bool may_fault = input->type == ZYDIS_OPERAND_TYPE_MEMORY && name != ZYDIS_MNEMONIC_LEA &&
                           input->mem.base != ZYDIS_REGISTER_RSP;
    return gpr == RSP || may_fault || reads_register(input, gpr) ? GPR_COUNT : gpr;
}

#endif
