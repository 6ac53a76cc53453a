/* A perf event's ring buffer. */
#ifndef PA_COLLECT_PERF_RING_H
#define PA_COLLECT_PERF_RING_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct perf_ring;

/* The descriptor must outlive it. The ring is smaller than `bytes` if locked memory is short.
 * Returns NULL and sets errno on failure. */
struct perf_ring *perf_ring_map(int descriptor, size_t bytes);
/* Copies the next record, cut to `size` bytes. False if there is none. */
bool perf_ring_next(struct perf_ring *ring, void *record, size_t size);
/* The size that the next record claims, or 0 if there is none. */
size_t perf_ring_peek(const struct perf_ring *ring);
size_t perf_ring_bytes(const struct perf_ring *ring);
/* Accepts NULL. */
void perf_ring_unmap(struct perf_ring *ring);

#endif
