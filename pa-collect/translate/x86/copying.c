#include "pa-collect/translate/x86/copying.h"

#ifdef HAVE_TRANSLATOR

#include <string.h>
#include <sys/syscall.h>

#include "core/util/memory.h"
#include "pa-collect/translate/x86/linking.h"

#define GATE offsetof(struct thread_area, gate)

void mark_done(struct assembler *assembler, const struct step *step, uint64_t address)
{
    assembler->point.address = address;
    assembler->point.done_bytes += step->instruction.length;
    mark(assembler);
}

/* The fourth bit of the register that ModRM's `rm` would name. */
static unsigned base_extension(const ZydisDecodedInstruction *instruction)
{
    switch (instruction->encoding) {
    case ZYDIS_INSTRUCTION_ENCODING_VEX:
        return instruction->raw.vex.size == 3 && !instruction->raw.vex.B;
    case ZYDIS_INSTRUCTION_ENCODING_EVEX:
        return !instruction->raw.evex.B;
    case ZYDIS_INSTRUCTION_ENCODING_XOP:
        return !instruction->raw.xop.B;
    default:
        return instruction->attributes & ZYDIS_ATTRIB_HAS_REX && instruction->raw.rex.B;
    }
}

static enum gpr find_unused_base(const struct step *step)
{
    struct operands operands;
    step_operands(step, &operands);
    unsigned used = 0x30U | 0x30U << 8; /* these need other encodings */
    for (size_t i = 0; i < operands.count; i++)
        if (operands.items[i].type == ZYDIS_OPERAND_TYPE_REGISTER)
            used |= 1U << gpr_of(operands.items[i].reg.value);
    unsigned gpr = base_extension(&step->instruction) << 3 | RDI;
    while (used >> gpr & 1)
        gpr--;
    return (enum gpr)gpr;
}

static void emit_with_operand(struct assembler *assembler, const struct step *step, uint8_t modrm,
                              uint64_t displacement)
{
    const ZydisDecodedInstruction *instruction = &step->instruction;
    uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
    memcpy(bytes, step->bytes, instruction->length);
    bytes[instruction->raw.modrm.offset] = modrm;
    memcpy(bytes + instruction->raw.disp.offset, &(uint32_t){(uint32_t)displacement}, 4);
    emit_bytes(assembler, bytes, instruction->length);
    mark_done(assembler, step, step_end(step));
}

static void emit_far(struct assembler *assembler, const struct step *step)
{
    const ZydisDecodedInstruction *instruction = &step->instruction;
    if (instruction->mnemonic == ZYDIS_MNEMONIC_LEA && instruction->operand_width == 64) {
        emit_constant(assembler,
                      (enum gpr)(instruction->raw.rex.R << 3 | instruction->raw.modrm.reg),
                      step->target);
        mark_done(assembler, step, step_end(step));
        return;
    }
    const enum gpr base = find_unused_base(step);
    emit_save(assembler, base, SPILL_SCRATCH);
    assembler->point.scratch = (uint8_t)base;
    mark_borrowed(assembler, BORROWED_SCRATCH, 0);
    emit_constant(assembler, base, step->target);
    emit_with_operand(assembler, step,
                      (uint8_t)(0x80 | instruction->raw.modrm.reg << 3 | (int)(base & 7)), 0);
    emit_load(assembler, base, SPILL_SCRATCH);
    mark_borrowed(assembler, 0, BORROWED_SCRATCH);
}

void emit_plain(struct assembler *assembler, const struct step *step)
{
    const ZydisDecodedInstruction *instruction = &step->instruction;
    if (!step->is_rip_relative) {
        emit_bytes(assembler, step->bytes, instruction->length);
        mark_done(assembler, step, step_end(step));
    } else if (is_near(assembler, step->target)) {
        emit_with_operand(assembler, step, step->bytes[instruction->raw.modrm.offset],
                          step->target - assembler->cache->address - here(assembler) -
                              instruction->length);
    } else {
        emit_far(assembler, step);
    }
}

/* By one store, since a load cannot be forwarded from two halves. */
void emit_return_address(struct assembler *assembler, const struct step *step)
{
    if (step_end(step) <= INT32_MAX) {
        EMIT(assembler, 0x68);
        emit_32(assembler, step_end(step));
        return;
    }
    struct code_cache *cache = assembler->cache;
    struct assembler literals = {.cache = cache, .zone = &cache->zones[ZONE_LITERALS]};
    EMIT(assembler, 0xff, 0x35);
    emit_relative(assembler, cache->address + here(&literals));
    emit_64(&literals, step_end(step));
}

static void emit_target_to_rax(struct assembler *assembler, const struct step *step)
{
    const ZydisDecodedInstruction *instruction = &step->instruction;
    if (instruction->attributes & ZYDIS_ATTRIB_HAS_SEGMENT_FS)
        EMIT(assembler, 0x64);
    if (step->is_rip_relative) {
        EMIT(assembler, 0x48, 0xa1);
        emit_64(assembler, step->target);
        return;
    }
    if (instruction->address_width != 64)
        EMIT(assembler, 0x67);
    const bool has_rex = instruction->attributes & ZYDIS_ATTRIB_HAS_REX;
    const size_t modrm = instruction->raw.modrm.offset;
    EMIT(assembler,
         (uint8_t)(has_rex ? 0x48 | instruction->raw.rex.X << 1 | instruction->raw.rex.B : 0x48),
         0x8b, step->bytes[modrm] & 0xc7);
    emit_bytes(assembler, step->bytes + modrm + 1, instruction->length - modrm - 1);
}

void emit_indirect(struct assembler *assembler, const struct step *step)
{
    emit_borrow(assembler, BORROWED_RAX | BORROWED_RCX);
    if (step->kind != STEP_RETURN) {
        emit_target_to_rax(assembler, step);
    } else if (step->instruction.raw.imm[0].size == 0) {
        EMIT(assembler, 0x58); /* pop rax */
    } else {
        EMIT(assembler, 0x48, 0x8b, 0x04, 0x24, 0x48, 0x8d, 0xa4,
             0x24); /* mov rax, [rsp]; lea rsp */
        emit_32(assembler, sizeof(uint64_t) + (uint16_t)step->instruction.raw.imm[0].value.u);
    }
    if (step->kind == STEP_INDIRECT_CALL)
        emit_return_address(assembler, step);
    assembler->point.borrowed |= TARGET_IN_RAX;
    mark_done(assembler, step, 0);
}

/* Most files are opened only to be read, and a stop for each would slow a program's start. */
static void emit_check_of_open(struct assembler *assembler, uint32_t review)
{
    EMIT(assembler, 0x8d, 0x88); /* lea ecx, [rax + ] */
    emit_32(assembler, (uint64_t)-SYS_openat);
    EMIT(assembler, 0xe3, 2, 0xeb, 0); /* jrcxz over a jmp */
    const uint32_t start = here(assembler);
    EMIT(assembler, 0x0f, 0xb6, 0xca); /* movzx ecx, dl */
    emit_load_table_byte(assembler, TABLE(is_reviewed_open));
    emit_jump_if_rcx(assembler, review);
    assembler->cache->code[start - 1] = (uint8_t)(here(assembler) - start);
}

/* The call itself overwrites rcx, so that is free. */
void emit_system_call(struct assembler *assembler, const struct step *step)
{
    struct code_cache *cache = assembler->cache;
    const uint32_t review = add_trap(cache, assembler->point, TRAP_CALL, 0);
    emit_constant(assembler, RCX, GATE_IN_CALL);
    emit_on_area(assembler, false, 0x87, RCX, GATE); /* xchg */
    emit_jump_if_rcx(assembler, review);
    EMIT(assembler, 0x0f, 0xb7, 0xc8); /* movzx ecx, ax */
    emit_load_table_byte(assembler, TABLE(is_reviewed));
    emit_jump_if_rcx(assembler, review);
    emit_check_of_open(assembler, review);
    cache->traps[cache->trap_count - 1].argument = here(assembler);
    EMIT(assembler, 0x0f, 0x05);
    assembler->point.borrowed = AFTER_CALL;
    mark_done(assembler, step, step_end(step));
    emit_on_area(assembler, false, 0xc7, 0, GATE);
    emit_32(assembler, GATE_OPEN);
    emit_constant(assembler, RCX, step_end(step));
    mark_borrowed(assembler, 0, AFTER_CALL);
}

#endif
