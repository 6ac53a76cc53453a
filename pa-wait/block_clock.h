/* The C library's own clocks. A program's or a preloaded clock_gettime() may count its calls, or
 * allocate while it holds a lock, so it must not be called from inside malloc(). */
#ifndef PA_WAIT_BLOCK_CLOCK_H
#define PA_WAIT_BLOCK_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#pragma GCC visibility push(hidden)

/* False if there is none to read. */
bool block_clock_start(void);
/* 0 where it may not be read, as in a sandbox. */
uint64_t block_clock_read(clockid_t clock);

#pragma GCC visibility pop

#endif
