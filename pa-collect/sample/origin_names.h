/* Names heap blocks by the line of the user's own code that asked for them, past any wrappers. */
#ifndef PA_COLLECT_SAMPLE_ORIGIN_NAMES_H
#define PA_COLLECT_SAMPLE_ORIGIN_NAMES_H

#include "pa-collect/sample/array_catalogue.h"
#include "pa-collect/sample/block_origins.h"

/* Adds the arrays, with their sizes. Returns each origin's, for the caller to free. */
uint32_t *origin_names_find(const struct block_origins *origins, struct array_catalogue *catalogue);

#endif
