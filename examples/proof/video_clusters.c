/* Finding: memory_latency or cache_latency or gather_scatter. Array: clusters.
 * A recorder's disk keeps each film as a chain of clusters, which have become scattered. Every
 * check follows the chain. The cure defragments the table once, before the checks. */
#include "proof.h"

enum { CLUSTERS = 300000, BLOCKS = 2000000 };

struct cluster {
    uint32_t next, bytes, frames, flags;
};

SEPARATE static long film_length(const struct cluster *clusters, uint32_t first, uint32_t skipped)
{
    long length = 0;
    for (uint32_t at = first; at < CLUSTERS; at = clusters[at].next)           /* cause */
        length += (long)(clusters[at].flags != skipped) * clusters[at].frames; /* cause */
    return length;
}

SEPARATE static long wear(uint8_t *erasures, int check)
{
    uint32_t level = 0;
    for (int block = 0; block < BLOCKS; block++) {
        erasures[block] = (uint8_t)(erasures[block] + (block & check & 3));
        level = level - (level >> 6) + erasures[block];
    }
    return level;
}

int main(int argc, char **argv)
{
    const int checks = rounds(argc, argv, 205);
    struct cluster *clusters = checked(calloc(CLUSTERS, sizeof *clusters)); /* array */
    uint32_t *order = checked(calloc(CLUSTERS, sizeof *order));
    uint8_t *erasures = checked(calloc(BLOCKS, 1));
    for (uint32_t i = 0; i < CLUSTERS; i++) {
        const uint32_t other = random_below(i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    for (uint32_t i = 0; i < CLUSTERS; i++)
        clusters[order[i]] = (struct cluster){i + 1 < CLUSTERS ? order[i + 1] : CLUSTERS, 32768,
                                              1 + random_below(9), random_below(16)};
    uint32_t first = order[0];
#ifdef CURED
    struct cluster *tidy = checked(calloc(CLUSTERS, sizeof *tidy));
    for (uint32_t i = 0, at = first; at < CLUSTERS; at = clusters[at].next, i++) {
        tidy[i] = clusters[at];
        tidy[i].next = i + 1;
    }
    free(clusters);
    clusters = tidy;
    first = 0;
#endif
    long total = 0;
    for (int check = 0; check < checks; check++)
        total += film_length(clusters, first, (uint32_t)check % 16) + wear(erasures, check);
    printf("%ld\n", total);
    free(erasures);
    free(order);
    free(clusters);
}
