/* Finding: dependency_chain or recurrence.
 * Each output of a filter needs the one before. The cure filters four channels side by side. */
#include "proof.h"

enum { CHANNELS = 4, SAMPLES = 500 };
#ifdef CURED
enum { TOGETHER = CHANNELS };
#else
enum { TOGETHER = 1 };
#endif

static double input[CHANNELS][SAMPLES], output[CHANNELS][SAMPLES];

SEPARATE static void low_pass(int first, double a1, double a2)
{
    double last[TOGETHER] = {0}, before[TOGETHER] = {0};
    for (int i = 0; i < SAMPLES; i++)                                             /* cause */
        for (int c = 0; c < TOGETHER; c++) {                                      /* cause */
            const double y = input[first + c][i] + a1 * last[c] + a2 * before[c]; /* cause */
            before[c] = last[c];                                                  /* cause */
            output[first + c][i] = last[c] = y;                                   /* cause */
        }
}

static void record(void)
{
    for (int c = 0; c < CHANNELS; c++)
        for (int i = 0; i < SAMPLES; i++)
            input[c][i] = random_fraction();
}

int main(int argc, char **argv)
{
    record();
    double level = 0;
    for (int block = rounds(argc, argv, 280000); block > 0; block--) {
        for (int first = 0; first < CHANNELS; first += TOGETHER)
            low_pass(first, 1.2 + block % 8 * 0.01, -0.5);
        level += output[block % CHANNELS][SAMPLES - 1];
    }
    printf("%g\n", level);
}
