/* What the collector concludes about machine code, in the words of the `code` and `loops` tables.
 * The first of each enum is "unknown", and its name is empty. */
#ifndef CORE_COUNTS_CODE_FACTS_H
#define CORE_COUNTS_CODE_FACTS_H

enum instruction_kind {
    INSTRUCTION_UNKNOWN,
    INSTRUCTION_MOVE,
    INSTRUCTION_INTEGER,
    INSTRUCTION_INT_DIVIDE,
    INSTRUCTION_FP,
    INSTRUCTION_FP_DIVIDE, /* also roots */
    INSTRUCTION_BULK,      /* a block copy, a gather or a scatter */
    INSTRUCTION_ATOMIC,
    INSTRUCTION_SYSTEM,
    INSTRUCTION_BRANCH, /* conditional */
    INSTRUCTION_JUMP,
    INSTRUCTION_INDIRECT_JUMP,
    INSTRUCTION_CALL,
    INSTRUCTION_INDIRECT_CALL,
    INSTRUCTION_RETURN,
    INSTRUCTION_KINDS
};
extern const char *const instruction_kind_names[];

/* How an access moves from one iteration of its loop to the next. */
enum access_motion {
    MOTION_UNKNOWN,
    MOTION_STACK, /* a slot of the frame */
    MOTION_FIXED,
    MOTION_SEQUENTIAL,
    MOTION_FIELD,    /* skips bytes, and always the same ones */
    MOTION_COLUMN,   /* skips bytes, which another pass of the loop takes */
    MOTION_COMPUTED, /* by arithmetic that is not linear */
    MOTION_INDIRECT, /* by what another access loads */
    MOTION_CHASED,   /* by what was loaded in the iteration before */
    MOTION_COUNT
};
extern const char *const access_motion_names[];

/* What an iteration hands to the next, apart from counters. */
enum chain_kind {
    CHAIN_UNKNOWN,
    CHAIN_NONE,
    CHAIN_REDUCTION,  /* a sum or the like, which may be taken in any order */
    CHAIN_RECURRENCE, /* a value that the next one computes with */
    CHAIN_MEMORY,     /* a value that is stored, and loaded again */
    CHAIN_POINTER,    /* an address that is loaded */
    CHAIN_COUNT
};
extern const char *const chain_kind_names[];

/* A figure that is unknown is 0. */
struct access_facts {
    enum access_motion motion;
    float step_bytes; /* from one element to the next, however the loop is unrolled */
    float used_bytes; /* of each step, by all of the loop's accesses to that array */
    float span_bytes; /* of the data that it goes over */
};

/* Of one iteration of an innermost loop, along its usual way. */
struct loop_facts {
    enum chain_kind chain; /* the longest */
    float chain_cycles;
    float streams;            /* runs of addresses that it walks with a stride */
    float stream_bytes;       /* by which they advance, in whole cache lines where they skip some */
    float written_bytes;      /* the same for those that it stores to */
    float lines_in_set;       /* the most of their lines that fall in one set of the L1D cache */
    float blocked_loads;      /* that need more than one recent store's bytes */
    float repeated_divisions; /* by a number that it has just divided by */
};

#endif
