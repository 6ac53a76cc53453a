/* From the seconds that a cure should save to a range of the whole run's speed-up. */
#ifndef REPORT_ANALYSE_FINDINGS_FORECAST_H
#define REPORT_ANALYSE_FINDINGS_FORECAST_H

/* Both are NAN if there is none. The top is NAN if it would be over twice the bottom. */
struct forecast {
    double low;
    double high;
};

/* `bound` is the most that it can save, and `time` the run's. */
struct forecast forecast_of(double saved, double bound, double time);

#endif
