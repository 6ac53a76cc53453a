/* /proc gives a sleeping thread's stack pointer, but not its frame pointer, which the rules of a
 * function that keeps one need. The function's first instructions say how far apart the two are. */
#ifndef PA_COLLECT_CODE_PROLOGUE_H
#define PA_COLLECT_CODE_PROLOGUE_H

#include "pa-collect/code/object.h"

/* False if it sets up no frame pointer. The distance is too small for a function that has moved its
 * stack pointer since, so check what it leads to. */
bool prologue_frame_bytes(struct code_place place, uint64_t *bytes);
/* Whether a call ends with the byte at this place. */
bool code_ends_call(struct code_place place);

#endif
