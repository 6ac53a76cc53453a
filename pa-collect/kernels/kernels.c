#include "pa-collect/kernels/kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_LINKS = 16384,
    LINK_BYTES = 512, /* apart from a neighbour's line, and from the one fetched with that */
    FP_INSTRUCTIONS = 4 * FP_QUARTETS,
};

const char *const known_names[] = {"instructions",   "chained_cycles", "branches",
                                   "mispredictions", "accesses",       "cold_lines",
                                   "dp_ops",         "sp_ops",         NULL};

static char **link_at(const struct kernels *kernels, size_t link)
{
    return (char **)(void *)(kernels->memory + link * LINK_BYTES);
}

/* Sattolo's shuffle gives one ring through all links, in an order that no prefetcher can guess. */
static void make_ring(const struct kernels *kernels)
{
    for (size_t link = 0; link < kernels->links; link++)
        *link_at(kernels, link) = (char *)link_at(kernels, link);
    uint64_t state = 1;
    for (size_t link = kernels->links - 1; link > 0; link--) {
        state = state * RANDOM_FACTOR + 1;
        char **other = link_at(kernels, (size_t)(state >> 33) % link);
        char *next = *other;
        *other = *link_at(kernels, link);
        *link_at(kernels, link) = next;
    }
}

static double *add(struct kernels *kernels, const char *name, loop_function *run, int instructions)
{
    struct kernel *kernel = &kernels->items[kernels->count++];
    *kernel = (struct kernel){.run = run};
    snprintf(kernel->name, sizeof kernel->name, "%s", name);
    kernel->each_round[KNOWN_INSTRUCTIONS] = instructions + LOOP_INSTRUCTIONS;
    kernel->each_round[KNOWN_BRANCHES] = 1;
    return kernel->each_round;
}

static void add_fp(struct kernels *kernels, const struct fp_loop *loop)
{
    char name[KERNEL_NAME_BYTES];
    snprintf(name, sizeof name, "%s-%s-%s", loop->is_fused ? "fma" : "add",
             loop->is_double ? "dp" : "sp", loop->width);
    const uint32_t lanes = loop->bits ? loop->bits / (loop->is_double ? 64 : 32) : 1;
    add(kernels, name, loop->run, FP_INSTRUCTIONS)[loop->is_double ? KNOWN_DP_OPS : KNOWN_SP_OPS] =
        FP_INSTRUCTIONS * lanes * (loop->is_fused ? 2 : 1);
}

bool kernels_open(struct kernels *kernels, enum kernel_length length)
{
    const size_t rounds = length;
    *kernels = (struct kernels){.links = rounds < MOST_LINKS ? rounds : MOST_LINKS};
    const struct loops *loops = &kernels->loops;
    if (!loops_find(&kernels->loops))
        return false;
    kernels->memory = aligned_alloc(LINK_BYTES, kernels->links * LINK_BYTES);
    if (!kernels->memory)
        return false;
    memset(kernels->memory, 0, LINK_BYTES);
    make_ring(kernels);
    add(kernels, "chain", loops->add_chain, CHAIN_LENGTH)[KNOWN_CHAINED_CYCLES] = CHAIN_LENGTH;
    double *toss = add(kernels, "toss", loops->toss, TOSS_INSTRUCTIONS);
    toss[KNOWN_BRANCHES] += TOSS_BRANCHES;
    toss[KNOWN_MISPREDICTIONS] = 0.5;
    add(kernels, "load-store", loops->load_store, 2 * ACCESS_PAIRS)[KNOWN_ACCESSES] =
        2 * ACCESS_PAIRS;
    double *chase = add(kernels, "cold-chase", loops->chase, 1);
    chase[KNOWN_ACCESSES] = chase[KNOWN_COLD_LINES] = 1;
    for (size_t i = 0; i < loops->fp_count; i++)
        add_fp(kernels, &loops->fp[i]);
    for (struct kernel *kernel = kernels->items; kernel < kernels->items + kernels->count; kernel++)
        kernel->rounds = kernel->run == loops->chase ? kernels->links : rounds;
    return true;
}

const struct kernel *kernels_find(const struct kernels *kernels, const char *name)
{
    for (size_t i = 0; i < kernels->count; i++)
        if (strcmp(kernels->items[i].name, name) == 0)
            return &kernels->items[i];
    return NULL;
}

void kernel_prepare(const struct kernels *kernels, const struct kernel *kernel)
{
    if (kernel->each_round[KNOWN_COLD_LINES] == 0)
        return;
    for (size_t link = 0; link < kernels->links; link++)
        kernels->loops.flush(link_at(kernels, link));
    kernels->loops.await_flushes();
}

void kernel_run(const struct kernels *kernels, const struct kernel *kernel)
{
    kernel->run(kernels->memory, kernel->rounds);
}

void kernels_close(struct kernels *kernels)
{
    free(kernels->memory);
}
