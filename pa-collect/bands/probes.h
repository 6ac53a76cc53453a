/* Small loops of known work. They are assembly, so no compiler option changes what they measure.
 * They exist for x86-64 only. */
#ifndef PA_COLLECT_BANDS_PROBES_H
#define PA_COLLECT_BANDS_PROBES_H

#include <stddef.h>
#include <stdint.h>

#ifdef __x86_64__
#define HAVE_PROBES
#endif

enum { PROBE_LINE_BYTES = 64, PROBE_STALL_PADDING = 24 };

/* Runs at least one round, and returns how many operations it did. */
typedef uint64_t probe(uint64_t rounds);

/* Each operation waits for the one before it. */
probe probe_add_chain, probe_multiply_chain, probe_divide_chain, probe_vector_chain;
probe probe_fp_add_chain, probe_fp_multiply_chain, probe_fp_divide_chain;
/* None waits for another. */
probe probe_adds, probe_fp_peak;

/* Follows a chain of pointers, and returns where it got to. */
const void *probe_chase(const void *from, uint64_t steps);
/* The same with PROBE_STALL_PADDING instructions of one byte after the load; `padding` is set to
 * the address of the first. */
const void *probe_stall(const void *from, uint64_t steps, uint64_t *padding);
/* Sizes are multiples of PROBE_LINE_BYTES. */
void probe_read(const void *from, size_t bytes);
/* Stores to the second word of each line, from the two arrays of this size that follow. */
void probe_stream(void *to, size_t bytes);
void probe_evict(const void *from, size_t bytes);

#endif
