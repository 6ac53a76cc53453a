#include "pa-report/analyse/findings/forecast.h"

#include <math.h>

/* A model of a cure is good to a factor: on the speed-up's logarithm where that is small, and on
 * the speed-up where it is large. */
static const double LOW_POWER = 0.4, HIGH_POWER = 1.9, WIDEST = 1.41;
/* Beyond it, what a model leaves out decides. */
static const double MOST_SPEEDUP = 30;

struct forecast forecast_of(double saved, double bound, double time)
{
    if (!(saved > 0 && time > 0))
        return (struct forecast){NAN, NAN};
    const double likely = time / fmax(time - saved, time / MOST_SPEEDUP);
    const double most = bound < time ? fmax(likely, time / (time - bound)) : INFINITY;
    const double high = fmin(most, fmin(pow(likely, HIGH_POWER), likely * WIDEST));
    return (struct forecast){fmax(pow(likely, LOW_POWER), high / (WIDEST * WIDEST)), high};
}
