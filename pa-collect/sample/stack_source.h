/* Call stacks from perf events of their own. A sample with a copy of the stack is 200 times as
 * large as a plain one, so these come less often, and a full ring of them costs no plain sample. */
#ifndef PA_COLLECT_SAMPLE_STACK_SOURCE_H
#define PA_COLLECT_SAMPLE_STACK_SOURCE_H

#include "pa-collect/sample/recorder.h"

struct stack_source;

/* `sample_rate_hz` is that of plain samples. It starts at the program's exec, or else switched off.
 * Returns NULL and sets errno on failure. The other functions accept NULL. */
struct stack_source *stack_source_open(struct following *following, uint32_t sample_rate_hz,
                                       bool at_exec, struct recorder *recorder);
void stack_source_switch(struct stack_source *source, bool on);
/* Returns how soon the stream must be drained again. */
uint64_t stack_source_poll(const struct stack_source *source);
void stack_source_describe(const struct stack_source *source, struct run_info *info);
/* Once the stream is closed. */
void stack_source_free(struct stack_source *source);

#endif
