/* What the proof programs share. Each is a whole program with one cause of slowness:
 *     cc -O3 -march=native -g -fopenmp proof/PROGRAM.c -lm && ./a.out [SIZE]
 * -DCURED builds it with the cure, and it prints the same number. SIZE multiplies the work.
 * The first comment names the findings that stand for the cause, and the array if there is one.
 * A comment `cause` marks the lines at fault, and `array` where that array is allocated.
 * These labels are model-labelled. The programs are for scoring: fit no rule to them. */
#ifndef PROOF_H
#define PROOF_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Stands for a function in another file, which the compiler cannot see into. */
#ifdef __clang__
#define SEPARATE __attribute__((noinline))
#else
#define SEPARATE __attribute__((noipa))
#endif

static inline int rounds(int argc, char **argv, int usual)
{
    const double count = usual * (argc > 1 ? strtod(argv[1], NULL) : 1);
    if (argc > 2 || !(count >= 1 && count < 2e9)) {
        fprintf(stderr, "usage: %s [SIZE], where 1 is the usual size\n", argv[0]);
        exit(2);
    }
    return (int)count;
}

static inline void *checked(void *block)
{
    if (!block) {
        perror("allocating");
        exit(1);
    }
    return block;
}

static inline uint32_t random_below(uint32_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((state >> 32) * limit >> 32);
}

static inline double random_fraction(void)
{
    return random_below(1 << 24) / 16777216.0;
}

#endif
