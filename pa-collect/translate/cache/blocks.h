/* The blocks that were translated, in all processes: instructions that follow one another, of
 * which only the last can branch. */
#ifndef PA_COLLECT_TRANSLATE_CACHE_BLOCKS_H
#define PA_COLLECT_TRANSLATE_CACHE_BLOCKS_H

#include "pa-collect/code/object.h"

enum block_end { END_PLAIN, END_CONDITIONAL, END_INDIRECT, END_RETURN };

/* What a logging block writes for one operand: its address, or a count and then its address. */
struct logged_access {
    uint16_t offset; /* of the instruction in its block */
    uint16_t bytes;
    bool stores;
    bool repeats;
    bool is_implied; /* as by a push */
    bool bypasses;   /* the caches: a non-temporal store */
};

struct block {
    struct code_object *object;
    uint64_t address; /* in the process */
    uint64_t bias;    /* that, less the link-time address */
    size_t first_byte;
    uint32_t first_access;
    uint16_t access_count;
    uint16_t length;
    uint16_t last_offset; /* of its last instruction */
    bool has_run;         /* by the counts that are booked */
    enum block_end end;
};

/* Starts as {0}. */
struct blocks {
    struct block *items;
    size_t count;
    uint8_t *bytes; /* as they were when they ran */
    size_t byte_count;
    size_t byte_capacity;
    struct logged_access *accesses;
    size_t access_count;
};

/* Copies the block's bytes. Returns its number. */
uint32_t blocks_add(struct blocks *blocks, struct block block, const uint8_t *bytes);
/* To the latest block. */
void blocks_add_access(struct blocks *blocks, struct logged_access access);
void blocks_free(struct blocks *blocks);

#endif
