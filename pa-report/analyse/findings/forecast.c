#include "pa-report/analyse/findings/forecast.h"

#include <math.h>

/* A small speed-up is known to a power, since a cure seldom makes code slower. */
static const double LOW_POWER = 0.4, HIGH_POWER = 2;
/* A cure leaves some of a wait, and may also take what the wait did to the caches. */
static const double LEAST_OF_SECONDS = 0.8, MOST_OF_SECONDS = 1.2;
/* A top is given up to this many times the bottom. A range that is a little wider is cut to fit. */
static const double WIDEST = 2, WIDEST_TO_CUT = 2.5;
/* No forecast is surer than this power of it either way: shares have errors, and cures differ. */
static const double SURE_POWER = 0.5;
/* Beyond it, what a model leaves out decides. */
static const double MOST_SPEEDUP = 20;

struct saving saving_by_speedup(double time, double speedup, double spread)
{
    if (!(speedup > 1))
        return saving_of_seconds(NAN);
    const double low = fmax(speedup / spread, pow(speedup, LOW_POWER));
    const double high = fmin(speedup * spread, pow(speedup, HIGH_POWER));
    return (struct saving){time - time / low, time - time / speedup, time - time / high};
}

struct saving saving_of_seconds(double seconds)
{
    return saving_scaled((struct saving){LEAST_OF_SECONDS, 1, MOST_OF_SECONDS}, seconds);
}

struct saving saving_scaled(struct saving saving, double factor)
{
    return (struct saving){factor * saving.least, factor * saving.likely, factor * saving.most};
}

struct saving saving_add(struct saving sum, struct saving more)
{
    return isnan(more.likely) ? sum
                              : (struct saving){sum.least + more.least, sum.likely + more.likely,
                                                sum.most + more.most};
}

static double speedup_of(double saved, double time)
{
    return saved < time ? time / (time - saved) : INFINITY;
}

struct forecast forecast_of(struct saving saving, double bound, double time)
{
    if (!(saving.likely > 0 && time > 0))
        return (struct forecast){NAN, NAN};
    const struct saving within = saving_scaled(saving, fmin(1, bound / saving.likely));
    const double likely = fmin(MOST_SPEEDUP, speedup_of(within.likely, time));
    const double doubt = fmin(pow(likely, SURE_POWER), sqrt(WIDEST));
    const double low = fmin(speedup_of(within.least, time), likely / doubt);
    const double high =
        fmin(speedup_of(bound, time), fmax(speedup_of(within.most, time), likely * doubt));
    if (high <= WIDEST * low)
        return (struct forecast){low, high};
    if (high > WIDEST_TO_CUT * low)
        return (struct forecast){low, NAN};
    const double cut_low = sqrt(low * high / WIDEST);
    return (struct forecast){cut_low, WIDEST * cut_low};
}
