/* Samples added up by thread, CPU, address, regions and time. There is a bounded number of time
 * buckets, which widen as the run goes on, so the size follows the number of distinct addresses. */
#ifndef PA_COLLECT_SAMPLE_TALLY_H
#define PA_COLLECT_SAMPLE_TALLY_H

#include <stddef.h>
#include <stdint.h>

#include "pa-collect/code/object.h"

enum { TALLY_MOST_BUCKETS = 64 };

struct tally_cell {
    struct code_place place;
    uint32_t thread;
    uint32_t cpu;
    uint32_t bucket;
    uint32_t context;  /* the regions that were open */
    uint64_t interval; /* of --interval */
    uint64_t samples;  /* 0 in an unused cell */
    uint64_t weight_ns;
};

struct tally {
    struct tally_cell *cells; /* a hash table, with unused cells in between */
    size_t capacity;
    size_t used;
    uint64_t bucket_ns;
    uint64_t last_bucket;
};

void tally_init(struct tally *tally);
/* `time_ns` counts from the start of sampling, and sets the cell's bucket. */
void tally_add(struct tally *tally, struct tally_cell cell, uint64_t time_ns);
void tally_free(struct tally *tally);

#endif
