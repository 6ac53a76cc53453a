/* Finding: tlb_misses. Array: accounts.
 * A toll road gives every account a page of its own, with the balance among its journeys. The busy
 * words fit in the cache, but their pages do not fit in the TLB. The cure asks for huge pages. */
#include <string.h>
#include <sys/mman.h>

#include "proof.h"

enum { ACCOUNTS = 48000, PASSAGES = 8192, HUGE_PAGE = 2 << 20 };

struct account {
    int32_t balance, journeys;
    uint32_t history[1038];
};

SEPARATE static void charge(struct account *accounts, const uint32_t *tag, int32_t toll)
{
    for (int i = 0; i < PASSAGES; i++) {            /* cause */
        struct account *holder = &accounts[tag[i]]; /* cause */
        holder->balance -= toll;                    /* cause */
        holder->journeys++;                         /* cause */
    }
}

SEPARATE static void read_gantry(uint32_t *tag)
{
    for (int i = 0; i < PASSAGES; i++)
        tag[i] = random_below(ACCOUNTS);
}

int main(int argc, char **argv)
{
    const int batches = rounds(argc, argv, 16000);
    const size_t bytes = (sizeof(struct account) * ACCOUNTS / HUGE_PAGE + 1) * HUGE_PAGE;
    struct account *accounts = checked(aligned_alloc(HUGE_PAGE, bytes)); /* array */
#ifdef CURED
    madvise(accounts, bytes, MADV_HUGEPAGE);
#endif
    memset(accounts, 0, bytes);
    static uint32_t tag[PASSAGES];
    for (int batch = 0; batch < batches; batch++) {
        read_gantry(tag);
        charge(accounts, tag, 20 + batch % 7);
    }
    long owed = 0;
    for (int i = 0; i < ACCOUNTS; i++)
        owed += (long)accounts[i].journeys * (i % 3) - accounts[i].balance;
    printf("%ld\n", owed);
    free(accounts);
}
