/* Writes x86-64 code into the cache, and records what each part of it stands for. */
#ifndef PA_COLLECT_TRANSLATE_X86_ASSEMBLER_H
#define PA_COLLECT_TRANSLATE_X86_ASSEMBLER_H

#include <stddef.h>

#include "pa-collect/translate/cache/machine.h"

enum gpr { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, GPR_COUNT = 16 };

/* The bits of a point's `borrowed`. The first three have a spill slot each. */
enum borrowed {
    BORROWED_RAX = 1,
    BORROWED_RCX = 2,
    BORROWED_SCRATCH = 4,
    TARGET_IN_RAX = 8, /* of an indirect branch, in place of the point's address */
    FLAGS_IN_AH = 16,
    OVERFLOW_IN_AL = 32,
    AFTER_CALL = 64, /* rcx is to hold the address, as the system call left it */
};

#define SPILL_RAX offsetof(struct thread_area, spills[0])
#define SPILL_RCX offsetof(struct thread_area, spills[1])
#define SPILL_SCRATCH offsetof(struct thread_area, spills[2])
#define TABLE(member) offsetof(struct shared_tables, member)

enum { ALWAYS = 16, NOT_EQUAL = 5 }; /* beside the other conditions of a jcc */
/* These are saved by the trap code, in this order. */
#define TRAP_REGISTERS RAX, RCX, R11, RDI, RSI

struct assembler {
    struct code_cache *cache;
    struct zone *zone;
    struct point point; /* of what is written next, once mark() has been called */
};

#define EMIT(assembler, ...)                                                                       \
    emit_bytes(assembler, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

struct assembler assembler_in(struct code_cache *cache, enum zone_kind zone, struct point point);
static inline uint32_t here(const struct assembler *assembler)
{
    return assembler->zone->next;
}
void mark(struct assembler *assembler);
/* Changes the point's `borrowed`, and marks. */
void mark_borrowed(struct assembler *assembler, unsigned added, unsigned removed);

void emit_bytes(struct assembler *assembler, const void *bytes, size_t length);
void emit_32(struct assembler *assembler, uint64_t value);
void emit_64(struct assembler *assembler, uint64_t value);
void emit_nops(struct assembler *assembler, size_t length);
/* Whether a rip-relative operand that ends here can reach the address, with room to spare. */
bool is_near(const struct assembler *assembler, uint64_t address);
/* The displacement of one whose instruction ends with it. */
void emit_relative(struct assembler *assembler, uint64_t address);

/* An instruction of one opcode byte on gs:[offset]. `is_wide` is REX.W. */
void emit_on_area(struct assembler *assembler, bool is_wide, uint8_t opcode, unsigned reg,
                  uint64_t offset);
/* An instruction of three bytes and then a displacement, which is to this offset in the tables. */
void emit_on_tables(struct assembler *assembler, const uint8_t start[3], uint64_t offset);
/* movzx ecx, byte [table + rcx] */
void emit_load_table_byte(struct assembler *assembler, uint64_t offset);
void emit_save(struct assembler *assembler, enum gpr gpr, uint64_t offset);
void emit_load(struct assembler *assembler, enum gpr gpr, uint64_t offset);
void emit_constant(struct assembler *assembler, enum gpr gpr, uint64_t value);
/* Saves rax or rcx or both, and marks; and the reverse. */
void emit_borrow(struct assembler *assembler, unsigned borrowed);
void emit_return_borrowed(struct assembler *assembler, unsigned borrowed);

/* Returns the offset of its displacement, which patch_jump() can change while threads run it. */
uint32_t emit_jump(struct assembler *assembler, unsigned condition, uint32_t target);
void patch_jump(struct code_cache *cache, uint32_t offset, uint32_t target);
/* Jumps unless rcx is zero, and leaves the flags alone. */
void emit_jump_if_rcx(struct assembler *assembler, uint32_t target);

#endif
