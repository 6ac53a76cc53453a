/* The code that is put among the program's instructions. None of it changes what the program can
 * see, and the assembler's point stays true throughout. */
#ifndef PA_COLLECT_TRANSLATE_X86_PROBES_H
#define PA_COLLECT_TRANSLATE_X86_PROBES_H

#include "pa-collect/translate/x86/steps.h"

#ifdef HAVE_TRANSLATOR

/* Each counts `runs` of the point's block. The first changes the flags, the second a register. */
void emit_count_by_flags(struct assembler *assembler, uint8_t runs);
void emit_count_through(struct assembler *assembler, enum gpr gpr, uint8_t runs);
void emit_count_by_spill(struct assembler *assembler, uint8_t runs);
/* Counts the lanes that the mask of a floating-point instruction switches off, if it has one. */
void emit_count_of_idle_lanes(struct assembler *assembler, const struct step *step);

/* Traps unless the bytes at the point's address are still these. */
void emit_check_of_bytes(struct assembler *assembler, const uint8_t *bytes, size_t length,
                         uint32_t fragment);

/* Traps if the step is a popf that would have the CPU stop after each instruction, ours too. */
void emit_check_of_stepping(struct assembler *assembler, const struct step *step);

void emit_check_of_log(struct assembler *assembler);
void emit_log_of_block(struct assembler *assembler);
void emit_log_of_accesses(struct assembler *assembler, const struct step *step);

#endif
#endif
