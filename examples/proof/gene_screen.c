/* Finding: strided_access. Array: expression.
 * Each gene is scored against a shuffled trait by walking down its column of the samples' table.
 * The cure swaps the loops. */
#include <math.h>

#include "proof.h"

enum { SAMPLES = 1800, GENES = 2300 };

#ifndef CURED
SEPARATE static float association(const float *expression, int gene, const float *trait)
{
    float sum = 0;
    for (int sample = 0; sample < SAMPLES; sample++)              /* cause */
        sum += trait[sample] * expression[sample * GENES + gene]; /* cause */
    return sum;
}
#endif

SEPARATE static void score_genes(const float *expression, const float *trait, float *restrict score)
{
#ifdef CURED
    for (int gene = 0; gene < GENES; gene++)
        score[gene] = 0;
    for (int sample = 0; sample < SAMPLES; sample++)
        for (int gene = 0; gene < GENES; gene++)
            score[gene] += trait[sample] * expression[sample * GENES + gene];
#else
    for (int gene = 0; gene < GENES; gene++)
        score[gene] = association(expression, gene, trait);
#endif
}

static void shuffle(float *trait)
{
    for (uint32_t i = SAMPLES - 1; i > 0; i--) {
        const uint32_t other = random_below(i + 1);
        const float held = trait[i];
        trait[i] = trait[other];
        trait[other] = held;
    }
}

int main(int argc, char **argv)
{
    const int permutations = rounds(argc, argv, 80);
    static float trait[SAMPLES], score[GENES];
    float *expression = checked(malloc(sizeof(float) * SAMPLES * GENES)); /* array */
    for (int i = 0; i < SAMPLES * GENES; i++)
        expression[i] = (float)random_fraction();
    for (int sample = 0; sample < SAMPLES; sample++)
        trait[sample] = sample % 2 ? 1 : -1;
    double extremes = 0;
    for (int permutation = 0; permutation < permutations; permutation++) {
        shuffle(trait);
        score_genes(expression, trait, score);
        float best = 0;
        for (int gene = 0; gene < GENES; gene++)
            best = fmaxf(best, fabsf(score[gene]));
        extremes += best;
    }
    printf("%.6f\n", extremes / permutations);
    free(expression);
}
