/* A perf event's ring buffer. */
#ifndef PA_COLLECT_PERF_RING_H
#define PA_COLLECT_PERF_RING_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct perf_ring;

/* Takes over the descriptor. The ring is smaller than `bytes` if locked memory is short. Returns
 * NULL and sets errno on failure. */
struct perf_ring *perf_ring_open(int descriptor, size_t bytes);
/* Copies the next record, cut to `size` bytes. False if there is none. */
bool perf_ring_next(struct perf_ring *ring, void *record, size_t size);
size_t perf_ring_bytes(const struct perf_ring *ring);
/* Makes the event send SIGCHLD when it wakes its reader, which ends signals_wait(). */
bool perf_ring_signal_news(int descriptor);
/* Whether it was ever found full, so that the kernel may have dropped records. */
bool perf_ring_overflowed(const struct perf_ring *ring);
void perf_ring_close(struct perf_ring *ring);

/* The kernel grants a user some locked memory for each CPU, and each process its `ulimit -l` on
 * top. From now on rings are smaller, so that the first collectors on a node leave the rest some.
 */
void perf_ring_share_memory(uint32_t collectors);

#endif
