/* The program's instructions, decoded a block at a time. */
#ifndef PA_COLLECT_TRANSLATE_X86_STEPS_H
#define PA_COLLECT_TRANSLATE_X86_STEPS_H

#include "pa-collect/translate/x86/assembler.h"

#ifdef HAVE_TRANSLATOR

#include <Zydis/Zydis.h>

/* All but the first end a block. */
enum step_kind {
    STEP_PLAIN,
    STEP_JUMP,
    STEP_CONDITIONAL,
    STEP_SHORT_CONDITIONAL, /* loop and jrcxz, which have no long form */
    STEP_CALL,
    STEP_INDIRECT_JUMP,
    STEP_INDIRECT_CALL,
    STEP_RETURN,
    STEP_SYSTEM_CALL,
    STEP_TRANSACTION,
    STEP_MARK,
};

struct step {
    uint64_t address;
    uint64_t target; /* of a direct branch, or of a rip-relative operand */
    const uint8_t *bytes;
    enum step_kind kind;
    bool is_rip_relative;
    ZydisDecodedInstruction instruction;
    ZydisDecoderContext context;
};

struct operands {
    ZydisDecodedOperand items[ZYDIS_MAX_OPERAND_COUNT];
    size_t count;
};

enum { MOST_STEPS = 48 };

struct steps {
    struct step items[MOST_STEPS];
    size_t count;
    size_t length;
    enum unsupported obstacle; /* if there are none */
};

static inline uint64_t step_end(const struct step *step)
{
    return step->address + step->instruction.length;
}

/* Decodes the block at `offset`. It ends before an instruction that cannot be translated. */
void steps_decode(const struct source *source, size_t offset, struct steps *steps);
/* With the hidden ones. */
void step_operands(const struct step *step, struct operands *operands);
/* The 64-bit register of which this is a part, or GPR_COUNT. */
enum gpr gpr_of(ZydisRegister name);

/* The last step before which the arithmetic flags are dead, but for carry; or the count. */
size_t steps_find_dead_flags(const struct steps *steps);
/* A register that the step overwrites without reading it, and cannot fault first; or GPR_COUNT. */
enum gpr step_dead_register(const struct step *step);

#endif
#endif
