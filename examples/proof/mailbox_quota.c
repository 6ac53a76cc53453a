/* Finding: tlb_misses. Array: arena.
 * Each mailbox has a slot of several pages, of which only the head is read. The heads fit in the
 * cache, but their pages do not fit in the TLB. The cure asks for huge pages. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT */
#endif
#include <string.h>
#include <sys/mman.h>

#include "proof.h"

enum { MAILBOXES = 12000, HUGE_PAGE = 2 << 20, ARENA = 52 * HUGE_PAGE, BATCH = 8192 };

struct mailbox {
    uint32_t next_in_ring, used;
    char subjects[8248];
};

/* Messages are dealt round the ring of mailboxes, and charged to the one that takes them. */
SEPARATE static uint32_t deliver(struct mailbox *arena, const uint16_t *sizes, uint32_t box)
{
    for (int i = 0; i < BATCH; i++) {  /* cause */
        arena[box].used += sizes[i];   /* cause */
        box = arena[box].next_in_ring; /* cause */
    }
    return box;
}

SEPARATE static void receive(uint16_t *sizes)
{
    for (int i = 0; i < BATCH; i++) {
        uint32_t size = 0;
        for (int part = 0; part < 6; part++)
            size += random_below(900);
        sizes[i] = (uint16_t)size;
    }
}

int main(int argc, char **argv)
{
    const int batches = rounds(argc, argv, 3000);
    static uint16_t sizes[BATCH];
    struct mailbox *arena = checked(aligned_alloc(HUGE_PAGE, ARENA)); /* array */
#ifdef CURED
    madvise(arena, ARENA, MADV_HUGEPAGE);
#endif
    memset(arena, 0, ARENA);
    for (uint32_t box = 1; box < MAILBOXES; box++) {
        const uint32_t before = random_below(box);
        arena[box].next_in_ring = arena[before].next_in_ring;
        arena[before].next_in_ring = box;
    }
    uint32_t box = 0;
    for (int batch = 0; batch < batches; batch++) {
        receive(sizes);
        box = deliver(arena, sizes, box);
    }
    printf("%u\n", arena[box].used);
    free(arena);
}
