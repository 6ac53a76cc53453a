/* Pieces of code, and what is known of each. They name no CPU and no metric. */
#ifndef PA_COLLECT_SELFTEST_KERNELS_H
#define PA_COLLECT_SELFTEST_KERNELS_H

#include "pa-collect/kernels/loops.h"

enum known {
    KNOWN_INSTRUCTIONS,
    KNOWN_CHAINED_CYCLES, /* 0 unless one chain of instructions sets the pace */
    KNOWN_BRANCHES,
    KNOWN_MISPREDICTIONS,
    KNOWN_ACCESSES,
    KNOWN_COLD_LINES, /* loads of lines that are in no cache */
    KNOWN_DP_OPS,
    KNOWN_SP_OPS,
    KNOWN_COUNT,
};
extern const char *const known_names[]; /* ends with NULL */

enum { KERNEL_NAME_BYTES = 16, MOST_KERNELS = 4 + MOST_FP_LOOPS };

struct kernel {
    char name[KERNEL_NAME_BYTES];
    loop_function *run;
    uint64_t rounds;
    double each_round[KNOWN_COUNT];
};

struct kernels {
    struct loops loops;
    struct kernel items[MOST_KERNELS];
    size_t count;
    char *memory;
    size_t links; /* that the chase follows */
};

/* Rounds enough to count within a margin, and to see that a counter moves. */
enum kernel_length { KERNELS_LONG = 50000, KERNELS_BRIEF = 1000 };

/* False if there are none for this instruction set, or no memory for them. The caller closes them
 * either way. */
bool kernels_open(struct kernels *kernels, enum kernel_length length);
/* NULL if this CPU cannot run one of that name. */
const struct kernel *kernels_find(const struct kernels *kernels, const char *name);
/* Call it before each run, and outside what is counted. */
void kernel_prepare(const struct kernels *kernels, const struct kernel *kernel);
void kernel_run(const struct kernels *kernels, const struct kernel *kernel);
void kernels_close(struct kernels *kernels);

#endif
