/* The source line that stands for a loop. Debug information names no loops. */
#ifndef PA_COLLECT_CODE_LOOP_LINE_H
#define PA_COLLECT_CODE_LOOP_LINE_H

#include "pa-collect/code/lines.h"

/* From some of its instructions, of which the first `tests` are the branches that end it. */
bool loop_line_choose(const struct line_stack *stacks, size_t count, size_t tests,
                      struct code_line *line);

#endif
