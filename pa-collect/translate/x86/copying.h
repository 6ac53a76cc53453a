/* The program's own instructions, written so that they work from the cache. */
#ifndef PA_COLLECT_TRANSLATE_X86_COPYING_H
#define PA_COLLECT_TRANSLATE_X86_COPYING_H

#include "pa-collect/translate/x86/steps.h"

#ifdef HAVE_TRANSLATOR

/* Moves the assembler's point past the step, to go on at `address`. */
void mark_done(struct assembler *assembler, const struct step *step, uint64_t address);

void emit_plain(struct assembler *assembler, const struct step *step);
/* The stack gets the program's own address, so that it can unwind, and go on natively. */
void emit_return_address(struct assembler *assembler, const struct step *step);
/* All of an indirect branch but the jump: it leaves rax and rcx borrowed, and the target in rax. */
void emit_indirect(struct assembler *assembler, const struct step *step);
void emit_system_call(struct assembler *assembler, const struct step *step);

#endif
#endif
