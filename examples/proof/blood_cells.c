/* Finding: branch_misses.
 * A cytometer keeps the cells whose scatter passes a gate, which about half do, in no order. The
 * cure writes every cell and moves on only after those that pass. */
#include "proof.h"

enum { CELLS = 120000, BINS = 256 };

SEPARATE static int gate(const uint16_t *scatter, const uint16_t *glow, uint16_t *kept, int least)
{
    int count = 0;
#ifdef CURED
    for (int i = 0; i < CELLS; i++) {
        kept[count] = glow[i];
        count += scatter[i] >= least;
    }
#else
    for (int i = 0; i < CELLS; i++)  /* cause */
        if (scatter[i] >= least)     /* cause */
            kept[count++] = glow[i]; /* cause */
#endif
    return count;
}

SEPARATE static int median_bin(const uint16_t *kept, int count)
{
    int cells[BINS] = {0};
    for (int i = 0; i < count; i++)
        cells[kept[i] >> 8]++;
    int bin = 0;
    for (int seen = 0; bin < BINS - 1 && 2 * seen < count; bin++)
        seen += cells[bin];
    return bin;
}

SEPARATE static int brightest_baseline(const uint16_t *kept, int count)
{
    int baseline = 0, brightest = 0;
    for (int i = 0; i < count; i++) {
        baseline += (kept[i] - baseline) / 64;
        brightest = baseline > brightest ? baseline : brightest;
    }
    return brightest;
}

int main(int argc, char **argv)
{
    const int gates = rounds(argc, argv, 2600);
    static uint16_t scatter[CELLS], glow[CELLS], kept[CELLS];
    for (int i = 0; i < CELLS; i++) {
        scatter[i] = (uint16_t)random_below(1000);
        glow[i] = (uint16_t)(20U * scatter[i] + random_below(40000));
    }
    long total = 0;
    for (int trial = 0; trial < gates; trial++) {
        const int count = gate(scatter, glow, kept, 350 + (int)random_below(300));
        total += count / 100 + median_bin(kept, count) + brightest_baseline(kept, count);
    }
    printf("%ld\n", total);
}
