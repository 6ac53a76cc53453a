/* Finding: false_sharing. Array: votes.
 * Two threads count ballots, each into its own column of one table, so they write to the same
 * cache lines. The cure gives each thread a row that lies apart from the other's. */
#include <omp.h>

#include "proof.h"

enum { BALLOTS = 400000, PARTIES = 12, TELLERS = 2 };
#ifdef CURED
enum { PARTY_STEP = 1, TELLER_STEP = 64 };
#else
enum { PARTY_STEP = TELLERS, TELLER_STEP = 1 };
#endif

/* A ballot's weight is sealed with its serial number. */
static inline long unsealed(uint64_t serial, uint8_t shares)
{
    for (int turn = 0; turn < 6; turn++)
        serial = (serial ^ serial >> 29) * 0xbf58476d1ce4e5b9U;
    return (long)(serial >> 61 ^ shares);
}

SEPARATE static void count_box(const uint8_t *choice, const uint8_t *shares, int count, long *mine)
{
    for (int i = 0; i < count; i++)                                             /* cause */
        mine[choice[i] * (long)PARTY_STEP] += unsealed((uint64_t)i, shares[i]); /* cause */
}

int main(int argc, char **argv)
{
    const int districts = rounds(argc, argv, 700);
    static uint8_t choice[BALLOTS], shares[BALLOTS];
    long *votes = checked(calloc(256, sizeof *votes)); /* array */
    for (int i = 0; i < BALLOTS; i++) {
        choice[i] = (uint8_t)random_below(PARTIES);
        shares[i] = (uint8_t)(1 + random_below(5));
    }
#pragma omp parallel num_threads(TELLERS)
    {
        long *mine = &votes[omp_get_thread_num() * (long)TELLER_STEP];
#pragma omp for schedule(static)
        for (int box = 0; box < districts * 4; box++) {
            const int from = box % 4 * (BALLOTS / 4);
            count_box(&choice[from], &shares[from], BALLOTS / 4, mine);
        }
    }
    long weighted = 0;
    for (int party = 0; party < PARTIES; party++)
        for (int teller = 0; teller < TELLERS; teller++)
            weighted += (party + 1) * votes[party * PARTY_STEP + teller * TELLER_STEP];
    printf("%ld\n", weighted);
    free(votes);
}
