/* Finding: math_library.
 * A water network's losses call pow() for a power of 1.75. The cure takes square roots. */
#include <math.h>

#include "proof.h"

enum { PIPES = 1000 };

static double flow[PIPES], resistance[PIPES], loss[PIPES];

static void lay_pipes(void)
{
    for (int i = 0; i < PIPES; i++) {
        flow[i] = 0.5 + random_fraction();
        resistance[i] = 1 + random_fraction();
    }
}

SEPARATE static void find_losses(void)
{
    for (int i = 0; i < PIPES; i++) { /* cause */
#ifdef CURED
        const double root = sqrt(flow[i]);
        loss[i] = resistance[i] * flow[i] * root * sqrt(root);
#else
        loss[i] = resistance[i] * pow(flow[i], 1.75); /* cause */
#endif
    }
}

static void balance(double head)
{
    for (int i = 0; i < PIPES; i++)
        flow[i] += 0.05 * (head - loss[i]);
}

int main(int argc, char **argv)
{
    lay_pipes();
    for (int step = rounds(argc, argv, 90000); step > 0; step--) {
        find_losses();
        balance(2 + step % 5 * 0.1);
    }
    printf("%g\n", flow[0]);
}
