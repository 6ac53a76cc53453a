#include "pa-collect/translate/x86/probes.h"

#ifdef HAVE_TRANSLATOR

#include "core/util/memory.h"
#include "pa-collect/code/classify.h"
#include "pa-collect/translate/x86/linking.h"

#define CURSOR offsetof(struct thread_area, cursor)
#define LOG_AT_CURSOR (offsetof(struct thread_area, log) - LOG_EMPTY)

enum { BOTH = BORROWED_RAX | BORROWED_RCX, LANES_IN_TABLE = 16 };

/* Returns its offset in a thread's area. */
static uint64_t add_counter(const struct assembler *assembler, uint8_t runs)
{
    struct code_cache *cache = assembler->cache;
    *APPEND(cache->counters, cache->counter_count) =
        (struct counter_meaning){assembler->point.block, assembler->point.done_bytes, runs};
    return offsetof(struct thread_area, counters) + (cache->counter_count - 1) * sizeof(uint64_t);
}

static void mark_counted(struct assembler *assembler, uint8_t runs)
{
    assembler->point.uncounted = (int8_t)(assembler->point.uncounted - runs);
    mark(assembler);
}

void emit_count_by_flags(struct assembler *assembler, uint8_t runs)
{
    emit_on_area(assembler, true, 0xff, 0, add_counter(assembler, runs)); /* inc */
    mark_counted(assembler, runs);
}

void emit_count_through(struct assembler *assembler, enum gpr gpr, uint8_t runs)
{
    const uint64_t counter = add_counter(assembler, runs);
    emit_load(assembler, gpr, counter);
    /* lea gpr, [gpr + 1] */
    EMIT(assembler, gpr < 8 ? 0x48 : 0x4d, 0x8d, (uint8_t)(0x40 | (gpr & 7) << 3 | (gpr & 7)));
    if ((gpr & 7) == RSP)
        EMIT(assembler, 0x24);
    EMIT(assembler, 1);
    emit_save(assembler, gpr, counter);
    mark_counted(assembler, runs);
}

void emit_count_by_spill(struct assembler *assembler, uint8_t runs)
{
    emit_borrow(assembler, BORROWED_RCX);
    emit_count_through(assembler, RCX, runs);
    emit_return_borrowed(assembler, BORROWED_RCX);
}

/* Returns the offset of the table for masks of 1 << `size` lanes. */
static uint64_t idle_lane_table(struct shared_tables *tables, unsigned size)
{
    const unsigned lanes = 1U << size;
    uint8_t *table = tables->idle_lanes[size];
    for (unsigned mask = table[0] ? 0 : sizeof tables->idle_lanes[0]; mask-- > 0;)
        table[mask] = (uint8_t)__builtin_popcount(~mask & ((1U << lanes) - 1));
    return TABLE(idle_lanes) + size * sizeof tables->idle_lanes[0];
}

void emit_count_of_idle_lanes(struct assembler *assembler, const struct step *step)
{
    const ZydisDecodedInstruction *instruction = &step->instruction;
    struct instruction_class kind;
    if (instruction->encoding != ZYDIS_INSTRUCTION_ENCODING_EVEX || !instruction->raw.evex.aaa ||
        !classify_instruction(step->bytes, instruction->length, &kind) || kind.masked_lanes == 0)
        return;
    const uint64_t counter = add_counter(assembler, 0);
    const bool is_wide = kind.masked_lanes > LANES_IN_TABLE;
    const uint64_t table = idle_lane_table(assembler->cache->tables,
                                           (unsigned)__builtin_ctz(kind.masked_lanes >> is_wide));
    const uint8_t mask_to_ecx = 0xc8 | instruction->raw.evex.aaa;
    emit_borrow(assembler, BOTH);
    EMIT(assembler, 0xc5, 0xf8, 0x93, mask_to_ecx); /* kmovw */
    emit_load_table_byte(assembler, table);
    emit_load(assembler, RAX, counter);
    EMIT(assembler, 0x48, 0x8d, 0x04, 0x08); /* lea rax, [rax + rcx] */
    if (is_wide) {
        EMIT(assembler, 0xc5, 0xfb, 0x93, mask_to_ecx); /* kmovd */
        EMIT(assembler, 0x0f, 0xc9, 0x0f, 0xb7, 0xc9);  /* bswap ecx; movzx ecx, cx */
        emit_load_table_byte(assembler, table);
        EMIT(assembler, 0x48, 0x8d, 0x04, 0x08);
    }
    emit_save(assembler, RAX, counter);
    emit_return_borrowed(assembler, BOTH);
}

void emit_check_of_bytes(struct assembler *assembler, const uint8_t *bytes, size_t length,
                         uint32_t fragment)
{
    emit_borrow(assembler, BOTH);
    EMIT(assembler, 0x9f, 0x0f, 0x90, 0xc0); /* lahf; seto al */
    mark_borrowed(assembler, FLAGS_IN_AH | OVERFLOW_IN_AL, 0);
    const uint32_t stale = add_trap(assembler->cache, assembler->point, TRAP_STALE, fragment);
    emit_constant(assembler, RCX, assembler->point.address);
    /* Each load is aligned: the program may have turned alignment checks on, as the JVM does. */
    for (size_t place = 0, width; place < length; place += width) {
        width = sizeof(uint32_t);
        while (width > length - place || (assembler->point.address + place) % width != 0)
            width /= 2;
        if (width == 2)
            EMIT(assembler, 0x66);
        EMIT(assembler, width == 1 ? 0x80 : 0x81, 0xb9); /* cmp [rcx + place], bytes */
        emit_32(assembler, place);
        emit_bytes(assembler, bytes + place, width);
        emit_jump(assembler, NOT_EQUAL, stale);
    }
    EMIT(assembler, 0x04, 0x7f); /* add al, 127, which overflows if it is 1 */
    mark_borrowed(assembler, 0, OVERFLOW_IN_AL);
    EMIT(assembler, 0x9e); /* sahf */
    mark_borrowed(assembler, 0, FLAGS_IN_AH);
    emit_return_borrowed(assembler, BOTH);
}

void emit_check_of_stepping(struct assembler *assembler, const struct step *step)
{
    const ZydisMnemonic name = step->instruction.mnemonic;
    if (name != ZYDIS_MNEMONIC_POPF && name != ZYDIS_MNEMONIC_POPFQ)
        return;
    EMIT(assembler, 0xf6, 0x44, 0x24, 1, 1); /* test byte [rsp + 1], 1: the trap flag */
    emit_jump(assembler, NOT_EQUAL,
              add_trap(assembler->cache, assembler->point, TRAP_UNSUPPORTED, UNSUPPORTED_STEPPING));
}

void emit_check_of_log(struct assembler *assembler)
{
    emit_borrow(assembler, BORROWED_RCX);
    const uint32_t full = add_trap(assembler->cache, assembler->point, TRAP_LOG_FULL, 0);
    EMIT(assembler, 0x65, 0x0f, 0xb6, 0x0c, 0x25); /* movzx ecx, byte gs:[] */
    emit_32(assembler, CURSOR + 3);
    emit_jump_if_rcx(assembler, full);
    emit_return_borrowed(assembler, BORROWED_RCX);
}

/* With the cursor in rcx: `opcode` is a mov of rax, or of a constant that is to follow. */
static void emit_store_in_log(struct assembler *assembler, uint8_t opcode, size_t word)
{
    EMIT(assembler, 0x65, 0x48, opcode, 0x81);
    emit_32(assembler, LOG_AT_CURSOR + word * sizeof(uint64_t));
}

static void emit_advance(struct assembler *assembler, size_t words)
{
    EMIT(assembler, 0x8d, 0x49, (uint8_t)(words * sizeof(uint64_t))); /* lea ecx, [rcx + ] */
    emit_on_area(assembler, false, 0x89, RCX, CURSOR);
}

void emit_log_of_block(struct assembler *assembler)
{
    emit_borrow(assembler, BORROWED_RCX);
    emit_on_area(assembler, false, 0x8b, RCX, CURSOR);
    emit_store_in_log(assembler, 0xc7, 0);
    emit_32(assembler, ~assembler->point.block);
    emit_advance(assembler, 1);
    emit_return_borrowed(assembler, BORROWED_RCX);
}

static void emit_address_to_rax(struct assembler *assembler, const struct step *step,
                                const ZydisDecodedOperandMem *memory)
{
    const enum gpr base = gpr_of(memory->base);
    const enum gpr index = gpr_of(memory->index);
    if (base == GPR_COUNT && index == GPR_COUNT) {
        emit_constant(assembler, RAX,
                      step->is_rip_relative ? step->target : (uint64_t)memory->disp.value);
        return;
    }
    const unsigned base_bits = base == GPR_COUNT ? RBP : base;
    const unsigned index_bits = index == GPR_COUNT ? RSP : index;
    const unsigned scale = memory->scale ? (unsigned)__builtin_ctz(memory->scale) : 0;
    EMIT(assembler, (uint8_t)(0x48 | index_bits >> 3 << 1 | base_bits >> 3), 0x8d,
         base == GPR_COUNT ? 0x04 : 0x84,
         (uint8_t)(scale << 6 | (index_bits & 7) << 3 | (base_bits & 7)));
    emit_32(assembler, (uint64_t)memory->disp.value);
}

/* Gathers have no one address, and thread-local data is taken to hit. */
static bool is_logged(const struct step *step, const ZydisDecodedOperand *operand)
{
    const ZydisInstructionCategory category = step->instruction.meta.category;
    return operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
           operand->mem.type == ZYDIS_MEMOP_TYPE_MEM && operand->mem.segment != ZYDIS_REGISTER_FS &&
           category != ZYDIS_CATEGORY_WIDENOP && category != ZYDIS_CATEGORY_PREFETCH;
}

static bool bypasses_caches(const struct step *step)
{
    switch (step->instruction.mnemonic) {
    case ZYDIS_MNEMONIC_MOVNTI:
    case ZYDIS_MNEMONIC_MOVNTDQ:
    case ZYDIS_MNEMONIC_MOVNTPD:
    case ZYDIS_MNEMONIC_MOVNTPS:
    case ZYDIS_MNEMONIC_VMOVNTDQ:
    case ZYDIS_MNEMONIC_VMOVNTPD:
    case ZYDIS_MNEMONIC_VMOVNTPS:
        return true;
    default:
        return false;
    }
}

void emit_log_of_accesses(struct assembler *assembler, const struct step *step)
{
    const bool repeats = step->instruction.attributes & ZYDIS_ATTRIB_HAS_REP &&
                         step->instruction.meta.category == ZYDIS_CATEGORY_STRINGOP;
    struct operands operands;
    step_operands(step, &operands);
    for (size_t i = 0; i < operands.count; i++) {
        const ZydisDecodedOperand *operand = &operands.items[i];
        if (!is_logged(step, operand))
            continue;
        blocks_add_access(
            assembler->cache->blocks,
            (struct logged_access){assembler->point.done_bytes, operand->size / 8,
                                   operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE, repeats,
                                   operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN,
                                   bypasses_caches(step)});
        emit_borrow(assembler, BOTH);
        emit_address_to_rax(assembler, step, &operand->mem);
        emit_on_area(assembler, false, 0x8b, RCX, CURSOR);
        emit_store_in_log(assembler, 0x89, repeats);
        if (repeats) {
            emit_load(assembler, RAX, SPILL_RCX);
            emit_store_in_log(assembler, 0x89, 0);
        }
        emit_advance(assembler, 1U + repeats);
        emit_return_borrowed(assembler, BOTH);
    }
}

#endif
