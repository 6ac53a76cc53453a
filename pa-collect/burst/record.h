/* What the bursts and windows of one execution saw. */
#ifndef PA_COLLECT_BURST_RECORD_H
#define PA_COLLECT_BURST_RECORD_H

#include "pa-collect/census/simulator.h"

/* A long run keeps millions of these. */
struct seen_count {
    uint32_t block;
    uint16_t length; /* these two as in struct execution_count */
    bool is_of_idle_lanes;
    float times;
};

struct burst {
    struct tally_group group;
    uint32_t process;
    uint32_t legs;
    uint64_t page_faults;
    uint64_t cpu_ns;
    uint64_t length_ns;     /* that it was given */
    uint64_t stands_for_ns; /* its thread's usual time between two */
    double runs;            /* of blocks */
    double steps;           /* of their counters, which an unrolled loop has fewer of */
    double lookups;         /* of the targets of returns and other indirect branches */
    double jumps;           /* the part of those that are no returns */
    double code_bytes;      /* that it ran */
    double variety;         /* how many equally busy blocks would be as mixed as these were */
    size_t first_count;
    size_t count_count;
};

struct missed_line {
    uint64_t line;
    uint32_t block;
};

/* Its number is its group in the simulator. */
struct window {
    struct tally_group group;
    uint32_t process;
    uint64_t cpu_ns;
    uint64_t resident_bytes; /* of the process */
    uint32_t processes;      /* that were busy on this node, and their threads */
    double busy_threads;
    struct missed_line *lines; /* a sample of those that missed the second level */
    size_t line_count;
};

/* The steps between the addresses of one operand. */
struct stride_vote {
    uint64_t latest;
    int64_t stride;
    uint32_t lead; /* of that stride over all others */
    uint32_t steps;
    uint32_t window; /* of the latest, plus one */
};

struct burst_record {
    struct blocks blocks;
    struct burst *bursts;
    size_t burst_count;
    struct seen_count *counts;
    size_t count_count;
    struct cache_shape caches[CACHE_COUNT];
    struct cache_shape simulated[CACHE_COUNT]; /* without the last level, which no window warms */
    struct simulator *simulator;               /* NULL if the caches are not known */
    struct window *windows;
    size_t window_count;
    uint32_t window_bytes;     /* of the next one's log */
    struct stride_vote *votes; /* by the blocks' accesses */
    size_t vote_count;
    struct odometer *odometer;
};

#endif
