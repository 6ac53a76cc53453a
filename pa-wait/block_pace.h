/* Which allocations are logged: all large ones and some of the others, as far as the cost allows.
 */
#ifndef PA_WAIT_BLOCK_PACE_H
#define PA_WAIT_BLOCK_PACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For a block that blocks_pass_over() stopped. Returns how many allocations it stands for. */
uint32_t block_pace_take(size_t bytes, uint64_t now_ns);
/* True, once in a while, if the tests in blocks.h alone cost this thread too much. */
bool block_pace_is_overrun(uint32_t allocations);
bool block_pace_takes_mapping(uint64_t now_ns);

#endif
