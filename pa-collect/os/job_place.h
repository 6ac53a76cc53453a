/* This process's place in a parallel job, from what its launcher put in the environment. */
#ifndef PA_COLLECT_OS_JOB_PLACE_H
#define PA_COLLECT_OS_JOB_PLACE_H

#include <stdint.h>

#include "core/util/error.h"

struct job_place {
    uint32_t rank;
    uint32_t ranks;      /* 0 if the launcher does not say */
    uint32_t local_rank; /* on this node; both are 0 if the launcher does not say */
    uint32_t local_ranks;
    bool knows_node;      /* the launcher says local_rank */
    bool is_rank;         /* the program can be started only once, together with its peers */
    const char *launcher; /* the likely command, for advice; NULL if there is none */
};

bool job_place_find(struct job_place *place, struct error *error);
/* Whether other ranks may wait for this one's program. */
bool job_place_has_peers(const struct job_place *place);

#endif
