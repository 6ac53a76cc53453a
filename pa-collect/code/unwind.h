/* From a thread's registers and stack to the calls that led there. It needs no frame pointers. */
#ifndef PA_COLLECT_CODE_UNWIND_H
#define PA_COLLECT_CODE_UNWIND_H

#include "pa-collect/code/object.h"

/* By DWARF's numbers. */
#ifdef __x86_64__
enum { FRAME_POINTER = 6, FRAME_STACK_POINTER = 7, FRAME_REGISTERS = 17 };
#else
enum { FRAME_POINTER = 29, FRAME_STACK_POINTER = 31, FRAME_REGISTERS = 32 };
#endif

enum { DEEPEST_STACK = 512 };

struct frame_registers {
    uint64_t address;
    uint64_t known; /* a bit for each value */
    uint64_t values[FRAME_REGISTERS];
};

struct stack_memory {
    /* False, and leaves the word alone, if it is not at hand. */
    bool (*read)(void *context, uint64_t address, uint64_t *word);
    void *context;
};

struct code_finder {
    struct code_place (*find)(void *context, uint64_t address);
    void *context;
};

struct call_stack {
    struct code_place frames[DEEPEST_STACK]; /* innermost first; a caller's is inside its call */
    size_t depth;
    bool is_cut; /* its outer frames are missing */
};

/* NULL if this build can unwind, else why not. */
const char *unwind_obstacle(void);
/* For perf's sample_regs_user. */
uint64_t frame_registers_mask(void);
/* From a value for each bit of the mask, lowest first. */
struct frame_registers frame_registers_of_mask(const uint64_t *values);
/* From all that /proc tells of a thread that is not running. */
struct frame_registers frame_registers_of_place(uint64_t address, uint64_t stack_pointer);
void frame_registers_go_to(struct frame_registers *registers, uint64_t address);

/* Gives one frame at least. */
void unwind(struct frame_registers registers, const struct stack_memory *memory,
            const struct code_finder *code, struct call_stack *stack);

#endif
