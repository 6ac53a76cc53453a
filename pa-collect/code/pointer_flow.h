/* Follows the pointer that a call returns, through the copies that the next instructions make. */
#ifndef PA_COLLECT_CODE_POINTER_FLOW_H
#define PA_COLLECT_CODE_POINTER_FLOW_H

#include "pa-collect/code/decode.h"
#include "pa-collect/code/object.h"

enum { MOST_HOLDING_WORDS = 4 };

/* What holds it before the instruction at `address`. */
struct pointer_holders {
    uint64_t address;
    uint64_t registers;
    /* Relative to the stack or frame pointer; or with no base, at a link-time address. */
    struct memory_operand words[MOST_HOLDING_WORDS];
    size_t word_count;
};

/* Calls `visit` along each way, until it returns true. Says whether it did. */
bool pointer_follow(struct code_place return_place,
                    bool (*visit)(void *context, const struct pointer_holders *), void *context);

#endif
