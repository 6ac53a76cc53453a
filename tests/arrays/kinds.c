#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "phases.h"

struct node {
    struct node *next;
    uint64_t value[3];
};

static uint64_t table[WORDS]; /* table */
struct {
    uint64_t *spare, *kept;
} store;

__attribute__((noinline)) static void *checked(size_t bytes)
{
    void *block = malloc(bytes);
    if (!block)
        abort();
    return block;
}

/* The load of `next` overwrites its own base. */
__attribute__((noinline)) static void chase(void)
{
    enum { NODES = 1 << 17, STEP = 40503 };
    static struct node *places[NODES];
    for (size_t i = 0; i < NODES; i++)
        places[i] = malloc(sizeof **places); /* nodes */
    for (size_t i = 0; i < NODES; i++)
        places[i]->next = places[(i + STEP) % NODES];
    const struct node *node = *places;
    PHASE
    for (int i = 0; i < 100000; i++)
        node = node->next;
    sink = (uintptr_t)node;
}

__attribute__((noinline)) static void on_stack(void)
{
    uint64_t local[WORDS / 4]; /* local */
    memset(local, 1, sizeof local);
    __asm__("" : : "r"(local) : "memory");
    uint64_t state = 1, sum = 0;
    PHASE
    for (int i = 0; i < 100000; i++) {
        state = state * 6364136223846793005U + 1;
        sum += local[(state >> 40) % (WORDS / 4)];
    }
    sink = sum;
}

int main(void)
{
    gather(table);
    uint64_t *first = malloc(BYTES); /* first */
    gather(first);
    free(first);
    uint64_t *second = checked(BYTES); /* second */
    gather(second);
    free(second);
    store.kept = aligned_alloc(64, BYTES); /* kept */
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS;
    uint64_t *pages = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, flags, -1, 0); /* pages */
    gather(pages);
    munmap(pages, BYTES);
    if (fork() == 0) {
        gather(store.kept);
        return 0;
    }
    wait(NULL);
    chase();
    on_stack();
    return 0;
}
