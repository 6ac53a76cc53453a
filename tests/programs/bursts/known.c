/* Work of which the operations and the traffic are known: known threads|regions|stream.
 * A chain of additions keeps its pace on a busy machine. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "pa-region/include/pa_region.h"

enum { ROUNDS = 400000000, ELEMENTS = 1 << 25, SWEEPS = 20 };

/* Two operations in four instructions. */
static __attribute__((noinline)) void scalar(long rounds)
{
    __asm__ volatile("xorps %%xmm0, %%xmm0; 1: addsd %%xmm0, %%xmm0; addsd %%xmm0, %%xmm0;"
                     "dec %0; jnz 1b"
                     : "+r"(rounds)::"xmm0", "cc");
}

static __attribute__((noinline)) void packed(long rounds)
{
    __asm__ volatile("xorps %%xmm0, %%xmm0; 1: addps %%xmm0, %%xmm0; dec %0; jnz 1b"
                     : "+r"(rounds)::"xmm0", "cc");
}

static void *run_packed(void *unused)
{
    packed(ROUNDS);
    return unused;
}

static void stream(void)
{
    double *from = malloc(ELEMENTS * sizeof *from);
    double *to = malloc(ELEMENTS * sizeof *to);
    memset(from, 1, ELEMENTS * sizeof *from);
    memset(to, 1, ELEMENTS * sizeof *to);
    pa_region_begin("sweeps");
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (long i = 0; i < ELEMENTS; i++)
            ((volatile double *)to)[i] = 2 * from[i];
    pa_region_end("sweeps");
    free(from);
    free(to);
}

int main(int argc, char **argv)
{
    pthread_t thread;
    if (argc == 2 && strcmp(argv[1], "threads") == 0) {
        pthread_create(&thread, NULL, run_packed, NULL);
        scalar(ROUNDS / 2);
        pthread_join(thread, NULL);
    } else if (argc == 2 && strcmp(argv[1], "stream") == 0) {
        stream();
    } else {
        for (int round = 0; round < 10; round++) {
            pa_region_begin("scalar");
            scalar(ROUNDS / 20);
            pa_region_end("scalar");
            pa_region_begin("packed");
            packed(ROUNDS / 10);
            pa_region_end("packed");
        }
    }
    return 0;
}
