/* Finding: memory_bandwidth. Array: mosaic.
 * Exposures are blended into a large mosaic, with one pass through memory for each. The cure
 * applies a night's exposures to one tile before it moves to the next. */
#include "proof.h"

enum { PIXELS = 40 << 20, ROW = 2048, EXPOSURES = 8 };

struct exposure {
    float keep, sky[ROW];
};

SEPARATE static void blend(float *restrict mosaic, int rows, const struct exposure *exposure)
{
    for (float *row = mosaic; row < mosaic + (size_t)rows * ROW; row += ROW)
        for (int x = 0; x < ROW; x++)                            /* cause */
            row[x] = row[x] * exposure->keep + exposure->sky[x]; /* cause */
}

int main(int argc, char **argv)
{
    const int nights = rounds(argc, argv, 22);
    static struct exposure night[EXPOSURES];
    float *mosaic = checked(malloc(sizeof(float) * PIXELS)); /* array */
    for (int i = 0; i < PIXELS; i++)
        mosaic[i] = (float)(i & 255);
    double brightness = 0;
    for (int n = 0; n < nights; n++) {
        for (int e = 0; e < EXPOSURES; e++) {
            night[e].keep = 0.9F + 0.05F * (float)random_fraction();
            for (int x = 0; x < ROW; x++)
                night[e].sky[x] = (float)random_fraction();
        }
#ifdef CURED
        for (int first = 0; first < PIXELS; first += 8 * ROW)
            for (int e = 0; e < EXPOSURES; e++)
                blend(mosaic + first, 8, &night[e]);
#else
        for (int e = 0; e < EXPOSURES; e++)
            blend(mosaic, PIXELS / ROW, &night[e]);
#endif
        brightness += mosaic[random_below(PIXELS)];
    }
    printf("%.6f\n", brightness);
    free(mosaic);
}
