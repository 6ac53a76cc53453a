/* Gives each sighting its array. */
#ifndef PA_COLLECT_SAMPLE_SIGHTING_NAMES_H
#define PA_COLLECT_SAMPLE_SIGHTING_NAMES_H

#include "pa-collect/sample/array_catalogue.h"
#include "pa-collect/sample/array_watch.h"

enum sharing { SHARING_NONE, SHARING_FALSE, SHARING_TRUE };

struct named_sighting {
    const struct array_sighting *seen;
    uint32_t array; /* in the catalogue, or NO_INDEX */
    enum sharing sharing;
    uint32_t region; /* that it is counted in */
};

static inline bool is_same_instruction(const struct array_sighting *a,
                                       const struct array_sighting *b)
{
    return a->sampled.object == b->sampled.object && a->instruction == b->instruction;
}

/* An instruction's sightings must follow each other. */
void sightings_name(struct named_sighting *sightings, size_t count,
                    const struct block_origins *origins, struct array_catalogue *catalogue);

#endif
