#include "pa-report/analyse/findings/forecast.h"

#include <math.h>

/* A model of a cure is good to a factor: on the speed-up's logarithm where that is small, and on
 * the speed-up where it is large. Cures tend to beat it, since other waits go with them. */
static const double LOW_POWER = 0.4, HIGH_POWER = 2, HIGH_FACTOR = 1.6, WIDEST = 1.99;
/* Beyond it, what a model leaves out decides. */
static const double MOST_SPEEDUP = 30;

struct forecast forecast_of(double saved, double bound, double time)
{
    if (!(saved > 0 && time > 0))
        return (struct forecast){NAN, NAN};
    const double likely = time / fmax(time - fmin(saved, bound), time / MOST_SPEEDUP);
    const double most = bound < time ? time / (time - bound) : INFINITY;
    const double high = fmin(most, fmin(pow(likely, HIGH_POWER), likely * HIGH_FACTOR));
    return (struct forecast){fmax(pow(likely, LOW_POWER), high / WIDEST), high};
}
