/* Finding: store_forwarding.
 * The water in store is updated through a pointer that may alias the gauges, so each hour loads
 * what the last one stored. The cure keeps it in a local variable. */
#include "proof.h"

enum { HOURS = 2190, STORMS = 700, GAUGES = 90 };

struct dam {
    double stored, seepage;
};

static uint16_t gauge_of[HOURS];

/* Each gauge shows the water in store at the last hour when it was read. */
SEPARATE void route(struct dam *dam, const double *inflow, double *gauges)
{
#ifdef CURED
    double stored = dam->stored;
    for (int hour = 0; hour < HOURS; hour++) {
        stored += inflow[hour] - dam->seepage;
        gauges[gauge_of[hour]] = stored;
    }
    dam->stored = stored;
#else
    for (int hour = 0; hour < HOURS; hour++) {      /* cause */
        dam->stored += inflow[hour] - dam->seepage; /* cause */
        gauges[gauge_of[hour]] = dam->stored;       /* cause */
    }
#endif
}

SEPARATE static void draw_weather(double *inflow)
{
    for (int hour = 0; hour < HOURS; hour++)
        inflow[hour] = -0.1;
    for (int storm = 0; storm < STORMS; storm++)
        inflow[random_below(HOURS)] += random_fraction();
}

int main(int argc, char **argv)
{
    const int seasons = rounds(argc, argv, 150000);
    static double inflow[HOURS], gauges[GAUGES];
    for (int hour = 0; hour < HOURS; hour++)
        gauge_of[hour] = (uint16_t)random_below(GAUGES);
    double total = 0;
    for (int season = 0; season < seasons; season++) {
        struct dam dam = {500, 0.03};
        draw_weather(inflow);
        route(&dam, inflow, gauges);
        total += gauges[season % GAUGES];
    }
    printf("%.6f\n", total / seasons);
}
