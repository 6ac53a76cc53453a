/* Finding: cache_thrashing. Array: stripe.
 * A storage server computes two parity blocks over 24 disks' buffers. Each buffer is 64 KiB long,
 * so all fall into the same cache sets. The cure puts a line of padding after each. */
#include "proof.h"

#ifdef CURED
enum { PADDING = 8 };
#else
enum { PADDING = 0 };
#endif
enum { DISKS = 24, WORDS = 8192, PITCH = WORDS + PADDING };

static inline uint64_t doubled(uint64_t bytes)
{
    const uint64_t high = bytes & 0x8080808080808080U;
    return (bytes ^ high) << 1 ^ (((high << 1) - (high >> 7)) & 0x1d1d1d1d1d1d1d1dU);
}

SEPARATE static void syndromes(const uint64_t *stripe, int disks, uint64_t *p, uint64_t *q)
{
    for (int word = 0; word < WORDS; word++) {
        uint64_t plain = 0, weighted = 0;
        for (int disk = 0; disk < disks; disk++) {              /* cause */
            const uint64_t data = stripe[disk * PITCH + word];  /* cause */
            plain ^= data;                                      /* cause */
            weighted = (weighted << 1 | weighted >> 63) ^ data; /* cause */
        }
        p[word] = plain;
        q[word] = weighted;
    }
}

SEPARATE static uint64_t seal(const uint64_t *block)
{
    uint64_t sum = 0;
    for (int word = 0; word < WORDS; word++)
        sum = doubled(sum) + block[word];
    return sum;
}

int main(int argc, char **argv)
{
    const int writes = rounds(argc, argv, 4200);
    uint64_t *stripe = checked(aligned_alloc(64, sizeof *stripe * DISKS * PITCH)); /* array */
    static uint64_t p[WORDS], q[WORDS];
    for (int disk = 0; disk < DISKS; disk++)
        for (int word = 0; word < WORDS; word++)
            stripe[disk * PITCH + word] = random_below(1U << 31) * 0x100000001U;
    uint64_t seals = 0;
    for (int write = 0; write < writes; write++) {
        stripe[write % DISKS * PITCH + (int)random_below(WORDS)] += (uint64_t)write;
        syndromes(stripe, DISKS, p, q);
        seals += (seal(p) ^ seal(q)) >> 48;
    }
    printf("%lu\n", (unsigned long)seals);
    free(stripe);
}
