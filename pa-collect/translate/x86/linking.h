/* How a thread gets from one fragment to the next, or to the collector. */
#ifndef PA_COLLECT_TRANSLATE_X86_LINKING_H
#define PA_COLLECT_TRANSLATE_X86_LINKING_H

#include "pa-collect/translate/x86/assembler.h"

/* Each of these may write to the cold zone, so none may be called half-way through code there. */

/* Returns the offset of code that traps. */
uint32_t add_trap(struct code_cache *cache, struct point point, enum trap_reason reason,
                  uint32_t argument);
/* The fragment at the address, with a body or a stub to jump to. */
uint32_t prepare_target(struct code_cache *cache, uint64_t address, enum flavour flavour);
/* Leads every jump to the fragment's body. */
void link_fragment(struct code_cache *cache, uint32_t fragment);

void emit_link(struct assembler *assembler, unsigned condition, uint32_t prepared_fragment);
/* With rax and rcx borrowed, and the target in rax. */
void emit_lookup(struct assembler *assembler, enum flavour flavour);
/* What a lookup runs to find this fragment. It ends with the program's registers. */
void emit_entry(struct assembler *assembler, uint32_t fragment);
void publish_entry(struct code_cache *cache, uint32_t fragment);

#endif
