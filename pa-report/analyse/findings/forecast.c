#include "pa-report/analyse/findings/forecast.h"

#include <math.h>

/* A model of a cure is good to a factor: on the speed-up's logarithm where that is small, and on
 * the speed-up where it is large. That factor held 85% of the gains in examples/proof. */
static const double LOW_POWER = 0.4, HIGH_POWER = 2, FACTOR = 2.75, WIDEST = 2;
/* Beyond it, what a model leaves out decides. */
static const double MOST_SPEEDUP = 30;

struct forecast forecast_of(double saved, double bound, double time)
{
    if (!(saved > 0 && time > 0))
        return (struct forecast){NAN, NAN};
    const double likely = time / fmax(time - fmin(saved, bound), time / MOST_SPEEDUP);
    const double most = bound < time ? time / (time - bound) : INFINITY;
    const double high = fmin(most, fmin(pow(likely, HIGH_POWER), likely * FACTOR));
    const double low = fmax(pow(likely, LOW_POWER), likely / FACTOR);
    return (struct forecast){low, high <= WIDEST * low ? high : NAN};
}
