/* Counts the bytes that come through a pipe. zlib reads a descriptor by itself, and tells how far
 * it has come only where it can seek. */
#ifndef CORE_UTIL_PIPE_METER_H
#define CORE_UTIL_PIPE_METER_H

#include <stdint.h>

struct pipe_meter;

/* Takes over *descriptor, and puts one in its place that gives the same bytes. NULL if it cannot.
 */
struct pipe_meter *pipe_meter_open(int *descriptor);
/* It runs ahead of the reader by a socket's buffer. */
uint64_t pipe_meter_bytes(const struct pipe_meter *meter);
/* The errno that ended the bytes early, or 0. */
int pipe_meter_failure(const struct pipe_meter *meter);
/* Close the new descriptor first. Accepts NULL. */
void pipe_meter_close(struct pipe_meter *meter);

#endif
