/* Finding: branch_misses.
 * An optical sorter lists the grains that are too dark, which is as good as random. The cure writes
 * every grain to the list and moves on only for the dark ones. */
#include "proof.h"

enum { GRAINS = 1 << 17, VALVES = 64 };

SEPARATE static int list_dark(const uint8_t *shade, uint8_t limit, int32_t *rejects)
{
    int count = 0;
#ifdef CURED
    for (int grain = 0; grain < GRAINS; grain++) {
        rejects[count] = grain;
        count += shade[grain] < limit;
    }
#else
    for (int grain = 0; grain < GRAINS; grain++) /* cause */
        if (shade[grain] < limit)                /* cause */
            rejects[count++] = grain;            /* cause */
#endif
    return count;
}

SEPARATE static void scan_belt(uint8_t *shade)
{
    for (int grain = 0; grain < GRAINS; grain++)
        shade[grain] = (uint8_t)random_below(256);
}

SEPARATE static void fire_valves(const int32_t *rejects, int count, long *puffs)
{
    for (int i = 0; i < count; i++)
        puffs[rejects[i] % VALVES]++;
}

int main(int argc, char **argv)
{
    static uint8_t shade[GRAINS];
    static int32_t rejects[GRAINS];
    long puffs[VALVES] = {0};
    for (int belt = rounds(argc, argv, 2200); belt > 0; belt--) {
        scan_belt(shade);
        fire_valves(rejects, list_dark(shade, (uint8_t)(100 + belt % 30), rejects), puffs);
    }
    printf("%ld\n", puffs[5] + puffs[40]);
}
