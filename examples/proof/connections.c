/* Finding: tlb_misses. Array: table.
 * A server updates the header of each connection, which has a page of its own. The headers fit in
 * the caches, but their pages do not fit in the TLB. The cure asks for huge pages. */
#include <string.h>
#include <sys/mman.h>

#include "proof.h"

enum { CONNECTIONS = 6000, BATCH = 1 << 16, HUGE_PAGE = 2 << 20, TABLE_BYTES = 24 * HUGE_PAGE };

struct connection {
    uint64_t received, last_seen;
    char buffer[8192 + 48];
};

static struct connection *open_table(void)
{
    struct connection *table = checked(aligned_alloc(HUGE_PAGE, TABLE_BYTES)); /* array */
#ifdef CURED
    madvise(table, TABLE_BYTES, MADV_HUGEPAGE);
#endif
    return memset(table, 0, TABLE_BYTES);
}

SEPARATE static void account(struct connection *table, const uint16_t *senders, uint64_t now)
{
    for (int i = 0; i < BATCH; i++) {                       /* cause */
        struct connection *connection = &table[senders[i]]; /* cause */
        connection->received += 64;                         /* cause */
        connection->last_seen = now;                        /* cause */
    }
}

int main(int argc, char **argv)
{
    static uint16_t senders[BATCH];
    const int batches = rounds(argc, argv, 5000);
    struct connection *table = open_table();
    for (int i = 0; i < BATCH; i++)
        senders[i] = (uint16_t)random_below(CONNECTIONS);
    for (int now = 0; now < batches; now++)
        account(table, senders, (uint64_t)now);
    printf("%g\n", (double)table[senders[0]].received);
    free(table);
}
