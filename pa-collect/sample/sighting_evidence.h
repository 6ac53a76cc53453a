/* What the addresses of many sightings show together. */
#ifndef PA_COLLECT_SAMPLE_SIGHTING_EVIDENCE_H
#define PA_COLLECT_SAMPLE_SIGHTING_EVIDENCE_H

#include "pa-collect/sample/sighting_names.h"

/* Marks those on a cache line that another thread writes, on another CPU and within `window_ns`.
 * The sharing is true if another thread ever writes the same bytes. Changes their order. */
void sightings_find_sharing(struct named_sighting *sightings, size_t count, uint64_t window_ns);
/* The bytes of the pages that the most sighted thread goes over; 0 if there are too few to tell. */
uint64_t sightings_span(const struct named_sighting *sightings, size_t count);
/* Gives each array its touched_bytes, where its lines come up again often enough to tell. Changes
 * the order of the sightings. */
void sightings_count_lines(struct named_sighting *sightings, size_t count,
                           struct array_catalogue *catalogue);

#endif
