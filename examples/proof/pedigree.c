/* Finding: memory_latency or cache_latency or gather_scatter. Array: herd.
 * A breeding register follows each animal's line of dams, one record after another. The cure
 * follows sixteen lines side by side, so that their misses overlap. */
#include "proof.h"

enum { GENERATIONS = 24, BORN = 100000, CANDIDATES = 2048, MARKERS = 250, ABREAST = 16 };

struct animal {
    const struct animal *dam;
    float yield;
    char name[52];
};

SEPARATE static void maternal_merit(const struct animal *herd, const uint32_t *who, float *merit)
{
#ifdef CURED
    for (int first = 0; first < CANDIDATES; first += ABREAST) {
        const struct animal *at[ABREAST];
        for (int k = 0; k < ABREAST; k++) {
            at[k] = &herd[who[first + k]];
            merit[first + k] = 0;
        }
        for (int back = 0; back < GENERATIONS; back++)
            for (int k = 0; k < ABREAST; k++) {
                merit[first + k] += at[k]->yield;
                at[k] = at[k]->dam;
            }
    }
#else
    for (int i = 0; i < CANDIDATES; i++) {
        float sum = 0;
        for (const struct animal *at = &herd[who[i]]; at; at = at->dam) /* cause */
            sum += at->yield;                                           /* cause */
        merit[i] = sum;
    }
#endif
}

SEPARATE static double simulate_offspring(const float *merit)
{
    double total = 0;
    for (int i = 0; i < CANDIDATES; i++) {
        uint32_t alleles = 0;
        for (int marker = 0; marker < MARKERS; marker++)
            alleles += random_below(3);
        total += (double)merit[i] * alleles / MARKERS;
    }
    return total;
}

int main(int argc, char **argv)
{
    const int seasons = rounds(argc, argv, 400);
    static uint32_t who[CANDIDATES];
    static float merit[CANDIDATES];
    struct animal *herd = checked(calloc((size_t)GENERATIONS * BORN, sizeof *herd)); /* array */
    for (uint32_t i = 0; i < GENERATIONS * BORN; i++) {
        const uint32_t generation = i / BORN;
        if (generation)
            herd[i].dam = &herd[(generation - 1) * BORN + (i % BORN * 7919 + 13) % BORN];
        herd[i].yield = (float)random_fraction();
    }
    double total = 0;
    for (int season = 0; season < seasons; season++) {
        for (int i = 0; i < CANDIDATES; i++)
            who[i] = (GENERATIONS - 1) * BORN + random_below(BORN);
        maternal_merit(herd, who, merit);
        total += simulate_offspring(merit);
    }
    printf("%.6f\n", total / seasons);
    free(herd);
}
