/* How to find a frame's caller: rows of an object's call frame information, which libdw reads. */
#ifndef PA_COLLECT_CODE_FRAME_RULES_H
#define PA_COLLECT_CODE_FRAME_RULES_H

#include "pa-collect/code/image.h"
#include "pa-collect/code/unwind.h"

enum step_result {
    STEP_MADE,
    STEP_MADE_FROM_SIGNAL, /* to an interrupted instruction, and not to a return address */
    STEP_OUTERMOST,
    STEP_NO_RULE,
    STEP_FAILED, /* it needs a register or memory that is not at hand */
};

struct frame_rules;

/* NULL if the image is, or libdw is missing. The other functions accept that. */
struct frame_rules *frame_rules_open(struct elf_image *image);
void frame_rules_close(struct frame_rules *rules);
/* Turns the registers of a frame at this link-time address into its caller's. */
enum step_result frame_rules_step(struct frame_rules *rules, uint64_t address,
                                  const struct stack_memory *memory,
                                  struct frame_registers *registers);

#endif
