/* Finding: dependency_chain.
 * A backup tool fingerprints its chunks, and each step waits for the last one's multiplications.
 * The cure fingerprints four chunks side by side. */
#include "proof.h"

enum { CHUNKS = 16, WORDS = 512, EDITS = 1800 };

static uint64_t volume[CHUNKS][WORDS];

static inline uint64_t mix(uint64_t digest, uint64_t word)
{
    digest = (digest ^ word) * 0x9E3779B97F4A7C15U; /* cause */
    digest ^= digest >> 29;                         /* cause */
    return digest * 0xBF58476D1CE4E5B9U;            /* cause */
}

SEPARATE static void fingerprint(uint64_t *digests)
{
#ifdef CURED
    for (int chunk = 0; chunk < CHUNKS; chunk += 4) {
        uint64_t a = 0, b = 0, c = 0, d = 0;
        for (int i = 0; i < WORDS; i++) {
            a = mix(a, volume[chunk][i]);
            b = mix(b, volume[chunk + 1][i]);
            c = mix(c, volume[chunk + 2][i]);
            d = mix(d, volume[chunk + 3][i]);
        }
        digests[chunk] = a;
        digests[chunk + 2] = c;
        digests[chunk + 1] = b;
        digests[chunk + 3] = d;
    }
#else
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        uint64_t digest = 0;
        for (int i = 0; i < WORDS; i++)             /* cause */
            digest = mix(digest, volume[chunk][i]); /* cause */
        digests[chunk] = digest;
    }
#endif
}

SEPARATE static void edit_files(void)
{
    for (int edit = 0; edit < EDITS; edit++)
        volume[random_below(CHUNKS)][random_below(WORDS)] += (uint64_t)edit;
}

int main(int argc, char **argv)
{
    long boundaries = 0;
    for (int snapshot = rounds(argc, argv, 50000); snapshot > 0; snapshot--) {
        uint64_t digests[CHUNKS];
        edit_files();
        fingerprint(digests);
        for (int chunk = 0; chunk < CHUNKS; chunk++)
            boundaries += digests[chunk] >> 60 == 0;
    }
    printf("%ld\n", boundaries);
}
