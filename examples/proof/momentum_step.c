/* Finding: memory_bandwidth.
 * An optimiser updates a large model in four passes, each of which streams its arrays from memory.
 * The cure does all four in one pass. */
#include "proof.h"

enum { WEIGHTS = 9000000 };

SEPARATE static void update(float *restrict weight, float *restrict velocity,
                            float *restrict average, const float *restrict slope, float rate)
{
#ifdef CURED
    for (int i = 0; i < WEIGHTS; i++) {
        velocity[i] = 0.9F * velocity[i] + slope[i] * weight[i];
        weight[i] = (weight[i] - rate * velocity[i]) * 0.9999F;
        average[i] += 0.05F * (weight[i] - average[i]);
    }
#else
    for (int i = 0; i < WEIGHTS; i++)                            /* cause */
        velocity[i] = 0.9F * velocity[i] + slope[i] * weight[i]; /* cause */
    for (int i = 0; i < WEIGHTS; i++)                            /* cause */
        weight[i] -= rate * velocity[i];                         /* cause */
    for (int i = 0; i < WEIGHTS; i++)                            /* cause */
        weight[i] *= 0.9999F;                                    /* cause */
    for (int i = 0; i < WEIGHTS; i++)                            /* cause */
        average[i] += 0.05F * (weight[i] - average[i]);          /* cause */
#endif
}

int main(int argc, char **argv)
{
    const int steps = rounds(argc, argv, 140);
    float *weight = checked(malloc(WEIGHTS * sizeof *weight));
    float *slope = checked(malloc(WEIGHTS * sizeof *slope));
    float *velocity = checked(calloc(WEIGHTS, sizeof *velocity));
    float *average = checked(calloc(WEIGHTS, sizeof *average));
    for (int i = 0; i < WEIGHTS; i++) {
        weight[i] = 0.5F + (float)(i & 1023) / 1024;
        slope[i] = (float)(i & 63) / 640;
    }
    for (int step = 0; step < steps; step++)
        update(weight, velocity, average, slope, 0.01F / (float)(1 + step / 10.0));
    double sum = 0;
    for (int i = 0; i < WEIGHTS; i += 101)
        sum += average[i];
    printf("%.6g\n", sum);
    free(average);
    free(velocity);
    free(slope);
    free(weight);
}
