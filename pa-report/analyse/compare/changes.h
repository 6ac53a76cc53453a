/* How a region's metrics changed from the baseline. Runs may differ in model, so names are the
 * keys. */
#ifndef REPORT_ANALYSE_COMPARE_CHANGES_H
#define REPORT_ANALYSE_COMPARE_CHANGES_H

#include "pa-report/analyse/compare/comparison.h"

/* A metric on the job's row of one run. */
struct reading {
    const struct metric *metric; /* NULL if the run's model reports none of the name */
    uint32_t index;
    double number; /* NAN if it has no value */
    double range;  /* half the width of its error range, or 0 */
    enum basis basis;
};

struct reading changes_read(const struct comparison *comparison, uint32_t region, size_t run,
                            const char *metric);

struct change {
    struct reading before;
    struct reading after;
    double difference; /* NAN unless both have a value, and it means the same in both */
    double percent;    /* of the baseline's value; NAN if that is 0 */
    enum basis basis;
};

/* Half the width of the difference's error range, or 0. */
double change_range(const struct change *change);
/* Whether the difference is more than the values' errors could make it. */
bool change_is_sure(const struct change *change);

struct change changes_find(const struct comparison *comparison, uint32_t region, size_t run,
                           const char *metric);

/* The bands in which the difference in time lies. */
struct explanation {
    struct change *bands; /* the caller frees it; first those that go most in time's direction */
    size_t count;
    double difference;  /* in time */
    double unexplained; /* what lies in no named band that both runs have, if it matters */
};

struct explanation changes_explain(const struct comparison *comparison, uint32_t region,
                                   size_t run);

/* False if its bands are as nothing beside what it leaves unexplained. */
bool explanation_is_telling(const struct explanation *explanation);

#endif
