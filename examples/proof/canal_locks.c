/* Finding: store_forwarding.
 * A canal's water is passed from pound to pound. The spill lives in a structure that the levels
 * might overlap, so each step stores it and loads it again. The cure keeps it in a local. */
#include "proof.h"

enum { POUNDS = 1500 };

struct canal {
    double spill;
    double *level, *feed, *wetted;
};

SEPARATE static void run_down(struct canal *canal)
{
#ifdef CURED
    double spill = canal->spill;
    for (int i = 0; i < POUNDS; i++) {
        canal->level[i] = 0.5 * canal->level[i] + 0.001 * spill;
        spill += canal->feed[i];
        canal->wetted[i] = 2 * canal->level[i] + 7;
    }
    canal->spill = spill;
#else
    for (int i = 0; i < POUNDS; i++) {                                  /* cause */
        canal->level[i] = 0.5 * canal->level[i] + 0.001 * canal->spill; /* cause */
        canal->spill += canal->feed[i];                                 /* cause */
        canal->wetted[i] = 2 * canal->level[i] + 7;                     /* cause */
    }
#endif
}

SEPARATE static void weather(double *restrict feed, const double *restrict wetted, double rain)
{
    for (int i = 0; i < POUNDS; i++)
        feed[i] = rain - 0.001 * wetted[i];
}

SEPARATE static double seepage(const double *level)
{
    double groundwater = 0;
    for (int i = 0; i < POUNDS; i++)
        groundwater = 0.98 * groundwater + level[i];
    return groundwater;
}

int main(int argc, char **argv)
{
    const int hours = rounds(argc, argv, 190000);
    static double level[POUNDS], feed[POUNDS], wetted[POUNDS];
    struct canal canal = {0, level, feed, wetted};
    double outflow = 0;
    for (int hour = 0; hour < hours; hour++) {
        weather(feed, wetted, 0.01 + 0.05 * random_fraction());
        canal.spill = 3;
        run_down(&canal);
        outflow += canal.spill + seepage(level);
    }
    printf("%.9g\n", outflow);
}
