/* From a model of a cure to a range of the whole run's speed-up. */
#ifndef REPORT_ANALYSE_FINDINGS_FORECAST_H
#define REPORT_ANALYSE_FINDINGS_FORECAST_H

/* The seconds that a cure should save. All are NAN if it has no sound model. */
struct saving {
    double least;
    double likely;
    double most;
};

/* Of a place that takes `time`, and gets `speedup` times as fast, give or take the factor `spread`.
 */
struct saving saving_by_speedup(double time, double speedup, double spread);
/* Of waits that a cure ends. */
struct saving saving_of_seconds(double seconds);
struct saving saving_scaled(struct saving saving, double factor);
/* One with no model adds nothing to `sum`. */
struct saving saving_add(struct saving sum, struct saving more);

/* Both are NAN if there is none. The top is NAN if the model cannot keep it to twice the bottom. */
struct forecast {
    double low;
    double high;
};

/* `bound` is the most that it can save, and `time` the run's. */
struct forecast forecast_of(struct saving saving, double bound, double time);

#endif
