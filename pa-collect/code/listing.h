/* The hot functions, each with all of its instructions and its sampled loops. */
#ifndef PA_COLLECT_CODE_LISTING_H
#define PA_COLLECT_CODE_LISTING_H

#include "core/counts/code_facts.h"
#include "pa-collect/code/object.h"

/* What the samples tell of an innermost loop. A figure that they do not tell is 0. */
struct loop_measures {
    float throughput_cycles; /* the least for an iteration, from its number of instructions */
    float latency_cycles;    /* the same, from its longest chain of dependencies */
    float native_cycles;     /* that an iteration took */
    float footprint_bytes;
};

/* An instruction's part in such a loop. */
struct loop_part {
    bool always_runs;   /* the loop takes one way, but for code that hardly runs, and it is on it */
    float stride_bytes; /* NAN unless its registers show it */
};

enum { MOST_LOOP_MARKS = 4 };

struct loop_marks {
    uint64_t addresses[MOST_LOOP_MARKS];
    size_t count;
};

struct listed_loop {
    uint64_t header;
    uint32_t parent;           /* among its function's loops, or NO_INDEX */
    struct loop_marks entries; /* instructions that together run once each time it is reached */
    struct loop_marks tests;   /* the branches that decide whether it goes on */
    struct loop_measures measures;
    struct loop_facts facts;
};

struct listed_instruction {
    uint64_t address;
    uint32_t loop; /* the innermost, or NO_INDEX */
    struct loop_part part;
    enum instruction_kind kind;
    struct access_facts access;
};

struct listed_function {
    struct code_object *object;
    uint64_t samples;
    struct listed_instruction *instructions;
    size_t instruction_count;
    struct listed_loop *loops; /* a parent comes before its children */
    size_t loop_count;
};

/* Starts as {0}. */
struct code_listing {
    struct listed_function *functions;
    size_t count;
};

/* Drops the coldest functions, so that the tables stay small. */
void code_listing_trim(struct code_listing *listing);
void code_listing_free(struct code_listing *listing);

#endif
