/* Loops in assembly, so that no compiler changes what they do. Each instruction set has the same
 * number of instructions in them. `rounds` is 1 or more. */
#ifndef PA_COLLECT_SELFTEST_LOOPS_H
#define PA_COLLECT_SELFTEST_LOOPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LOOP_TEXT(number) LOOP_TEXT_OF(number)
#define LOOP_TEXT_OF(number) #number

#define CHAIN_LENGTH 64
#define FP_QUARTETS 4 /* of independent instructions */
#define ACCESS_PAIRS 8
/* With 1 added, it makes a random top bit: Knuth's multiplier. */
#define RANDOM_FACTOR UINT64_C(6364136223846793005)

enum {
    LOOP_INSTRUCTIONS = 2, /* the count and the branch back */
    TOSS_INSTRUCTIONS = 6,
    TOSS_BRANCHES = 2,
    MOST_FP_LOOPS = 16,
};

typedef void loop_function(void *memory, uint64_t rounds);

struct fp_loop {
    const char *width; /* "scalar", the bits, or "sve" */
    uint32_t bits;     /* 0 for a scalar */
    bool is_double;
    bool is_fused;
    loop_function *run;
};

struct loops {
    loop_function *add_chain;  /* each addition waits a cycle for the one before */
    loop_function *toss;       /* a branch that goes either way */
    loop_function *load_store; /* within 128 bytes */
    loop_function *chase;      /* follows the pointer at `memory` */
    void (*flush)(const void *line);
    void (*await_flushes)(void);
    struct fp_loop fp[MOST_FP_LOOPS]; /* those that this CPU can run */
    size_t fp_count;
};

/* False on an instruction set that has none. */
bool loops_find(struct loops *loops);

#endif
