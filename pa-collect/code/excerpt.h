/* Chooses the instructions to show around a hot one. */
#ifndef PA_COLLECT_CODE_EXCERPT_H
#define PA_COLLECT_CODE_EXCERPT_H

#include "pa-collect/code/object.h"

enum { LONGEST_EXCERPT = 2000 };

/* The functions that have been decoded, since most hot spots share theirs. Starts as {0}. */
struct excerpts {
    struct steps *functions;
    size_t count;
};

void excerpts_free(struct excerpts *excerpts);

/* The innermost loop around the address and a little more; with no loop, its neighbours. Gives
 * their addresses in order and returns how many: 0 if the function cannot be decoded. */
size_t excerpt_around(struct excerpts *excerpts, struct code_object *object, uint64_t address,
                      uint64_t addresses[LONGEST_EXCERPT]);

#endif
