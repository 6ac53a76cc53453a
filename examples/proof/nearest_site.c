/* Finding: scalar_code.
 * A planner scores sites by a sum that the compiler may not reorder. The cure allows it to. */
#include "proof.h"

enum { HOMES = 2000 };

static struct {
    float x[HOMES], y[HOMES], demand[HOMES];
} town;

static void survey(void)
{
    for (int i = 0; i < HOMES; i++) {
        town.x[i] = (float)random_fraction();
        town.y[i] = (float)random_fraction();
        town.demand[i] = (float)(1 + random_fraction());
    }
}

SEPARATE static float cost_of_service(float x, float y)
{
    float total = 0;
#ifdef CURED
#pragma omp simd reduction(+ : total)
#endif
    for (int i = 0; i < HOMES; i++) {                                      /* cause */
        const float dx = town.x[i] - x, dy = town.y[i] - y;                /* cause */
        const float square = dx * dx + dy * dy;                            /* cause */
        const float loss = square * (1 + square * (0.3F + square * 0.1F)); /* cause */
        const float cost = loss * town.demand[i] + 0.2F * dx - 0.1F * dy;  /* cause */
        total += cost;                                                     /* cause */
    }
    return total;
}

int main(int argc, char **argv)
{
    survey();
    float best = 1e9F;
    for (int trial = rounds(argc, argv, 600000); trial > 0; trial--) {
        const float x = (float)random_fraction();
        const float cost = cost_of_service(x, (float)random_fraction());
        best = cost < best ? cost : best;
    }
    printf("%g\n", best);
}
