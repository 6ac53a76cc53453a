/* Variables and their names, from DWARF. What is not certain is not found. */
#ifndef PA_COLLECT_CODE_VARIABLES_H
#define PA_COLLECT_CODE_VARIABLES_H

#include "pa-collect/code/object.h"

/* A call in the source: the instruction's last byte, and a frame of its line stack. */
struct source_call {
    struct code_place place;
    size_t depth;
    struct code_line line;
};

enum call_result { RESULT_UNKNOWN, RESULT_OTHER, RESULT_POINTER, RESULT_VOID_POINTER };

/* What the function that makes the call returns. */
enum call_result variables_result_of_caller(const struct source_call *call);
/* The caller's variable that gets the pointer which the instruction's call returns, or NULL. */
const char *variables_receiver(const struct source_call *call);
/* The variable that the call constructs, if `callee` is a constructor; or NULL. */
const char *variables_constructed(const struct source_call *call, const char *callee);

/* Where the variable at a link-time address is declared. `user` is an instruction that uses it. */
bool variables_declaration(struct code_place variable, struct code_place user,
                           struct code_line *line);

/* As "grid.cells", for an offset in such a variable. NULL if it is no structure. The caller frees
 * it. */
char *variables_member(struct code_place variable, struct code_place user, uint64_t offset);

struct local_array {
    const char *name;
    struct code_line line;
    uint64_t bytes;
    uint8_t base; /* SAMPLED_STACK_POINTER or SAMPLED_FRAME_POINTER */
    int64_t offset;
};

/* The arrays and structures in the frame of the function at `place`. The caller frees them. */
size_t variables_local_arrays(struct code_place place, struct local_array **arrays);

#endif
