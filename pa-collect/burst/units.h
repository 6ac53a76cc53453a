/* The program's code in units that each have samples enough to be weighed by: loops where they
 * have, else functions. */
#ifndef PA_COLLECT_BURST_UNITS_H
#define PA_COLLECT_BURST_UNITS_H

#include "pa-collect/census/census.h"

enum { UNIT_REST, UNIT_WAITING, FIRST_OWN_UNIT };

struct units {
    uint32_t *of_site;
    uint32_t count;
};

/* `samples` has one figure for each site that the census has so far. The caller frees `of_site`. */
struct units units_make(const struct census *census, const uint64_t *samples);

#endif
