/* Finding: scalar_code.
 * A paint shop compares a measured spectrum with its recipes. The sum of floats may not be
 * reordered, so the loop stays scalar. The cure allows it, with an OpenMP reduction. */
#include <math.h>

#include "proof.h"

enum { RECIPES = 60, BANDS = 96, FLASHES = 10 };

static float recipes[RECIPES][BANDS], eye[BANDS];

SEPARATE static float difference(const float *recipe, const float *chip, float gloss, int bands)
{
    float sum = 0;
#ifdef CURED
#pragma omp simd reduction(+ : sum)
#endif
    for (int band = 0; band < bands; band++) {                             /* cause */
        const float bare = recipe[band];                                   /* cause */
        const float coated = bare * (0.6F + bare * (0.3F + gloss * bare)); /* cause */
        const float error = (coated - chip[band]) * eye[band];             /* cause */
        sum += error * error;                                              /* cause */
    }
    return sum;
}

SEPARATE static void measure(float *chip)
{
    for (int band = 0; band < BANDS; band++) {
        uint32_t photons = 0;
        for (int flash = 0; flash < FLASHES; flash++)
            photons += random_below(1000);
        chip[band] = (float)photons * (0.001F / FLASHES);
    }
}

int main(int argc, char **argv)
{
    const int chips = rounds(argc, argv, 230000);
    for (int band = 0; band < BANDS; band++) {
        eye[band] = sinf(0.032F * (float)band);
        for (int recipe = 0; recipe < RECIPES; recipe++)
            recipes[recipe][band] = (float)random_fraction();
    }
    double total = 0;
    for (int n = 0; n < chips; n++) {
        float chip[BANDS], best = INFINITY;
        measure(chip);
        for (int recipe = 0; recipe < RECIPES; recipe++) {
            const float error = difference(recipes[recipe], chip, 0.1F, BANDS);
            best = error < best ? error : best;
        }
        total += best;
    }
    printf("%.6f\n", total / chips);
}
