/* Programs that allocate all the time, for bench/allocations.py. Prints the CPU time of the
 * quickest of its rounds. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 100, SLOTS = 4096 };

struct tree {
    struct tree *left, *right;
};

static void *volatile sink;

/* Nothing but the allocator's quickest path. */
static void pairs(void)
{
    for (int i = 0; i < 500000; i++) {
        sink = malloc(48);
        free(sink);
    }
}

static struct tree *grow(int depth)
{
    struct tree *tree = malloc(sizeof *tree);
    if (!tree)
        abort();
    tree->left = depth ? grow(depth - 1) : NULL;
    tree->right = depth ? grow(depth - 1) : NULL;
    return tree;
}

static void fell(struct tree *tree)
{
    if (!tree)
        return;
    fell(tree->left);
    fell(tree->right);
    free(tree);
}

static void trees(void)
{
    for (int i = 0; i < 4; i++)
        fell(grow(15));
}

static void replace_blocks(int count, unsigned least_bytes)
{
    static void *slots[SLOTS];
    static unsigned state = 1;
    for (int i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        const size_t bytes = least_bytes + (state >> 8) % (15 * least_bytes);
        void **slot = &slots[(state >> 20) % (SLOTS * 16 / least_bytes + 16) % SLOTS];
        free(*slot);
        *slot = malloc(bytes);
        if (*slot)
            memset(*slot, 1, bytes);
    }
}

static void strings(void)
{
    replace_blocks(200000, 16);
}

static void buffers(void)
{
    replace_blocks(10000, 4096);
}

int main(int count, char **words)
{
    const char *name = count > 1 ? words[1] : "";
    void (*const work)(void) = !strcmp(name, "trees")     ? trees
                               : !strcmp(name, "strings") ? strings
                               : !strcmp(name, "buffers") ? buffers
                                                          : pairs;
    double least = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        struct timespec start, end;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
        work();
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
        const double seconds =
            (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
        least = seconds < least ? seconds : least;
    }
    printf("%.7f\n", least);
    return 0;
}
