/* The chains of calls that allocated blocks, and how much each held from time to time. */
#ifndef PA_COLLECT_SAMPLE_BLOCK_ORIGINS_H
#define PA_COLLECT_SAMPLE_BLOCK_ORIGINS_H

#include "core/util/number_set.h"
#include "pa-collect/sample/maps.h"
#include "pa-wait/block_log.h"

enum { DEEPEST_ORIGIN = 24 };

struct block_origin {
    struct code_place *frames; /* innermost first, each inside its call */
    size_t depth;
    bool is_mapping;
    uint64_t largest_bytes; /* of a block */
};

/* What one origin held in one process at the moment of a census. */
struct holding {
    uint32_t census;
    uint32_t origin;
    uint64_t bytes;
    uint64_t blocks;
};

/* Starts as {0}. */
struct block_origins {
    struct number_set digests; /* numbers the items */
    struct block_origin *items;
    struct holding *holdings; /* by census */
    size_t holding_count;
    uint32_t census_count;
};

struct origin_request {
    struct process_maps *maps;
    pid_t pid;
    const char *own_code;
    const struct logged_stack *stack;
    uint64_t bytes;
    bool is_mapping;
};

/* Unwinds the stack, and finds or adds its origin. NO_INDEX if it shows no caller. */
uint32_t block_origins_add(struct block_origins *origins, const struct origin_request *request);
/* Takes one holding for each block, in any order. */
void block_origins_take_census(struct block_origins *origins, struct holding *blocks, size_t count);
void block_origins_free(struct block_origins *origins);

#endif
