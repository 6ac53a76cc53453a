/* The quantities that some samples stand for, each with a range that is to hold nine times in ten.
 */
#ifndef PA_COLLECT_BURST_ESTIMATE_H
#define PA_COLLECT_BURST_ESTIMATE_H

#include "pa-collect/burst/evidence.h"

/* Sums over presences. Starts as {0}. */
struct estimate {
    struct folded known;
    double squares[QUANTITY_COUNT];  /* of each rate, by time */
    double borrowed[QUANTITY_COUNT]; /* by how much each may be off, for want of its own evidence */
    double lonely[QUANTITY_COUNT];   /* the squares of those that rest on one observation */
    double unsimulated;              /* instructions that no window saw */
    double timing_doubt;             /* in instructions */
    double fault_doubt;              /* the same, for the time of page faults */
    double samples;
    double work_ns; /* in code that bursts saw */
    double waiting_ns;
    double unseen_ns;
};

/* Errors are shares of the value. A value that is not known is NaN. */
struct estimated {
    double values[QUANTITY_COUNT];
    double errors[QUANTITY_COUNT];
    double common_error; /* the part of each that cancels in a ratio of two */
};

void estimate_of(const struct evidence *evidence, const struct presence *presence,
                 struct estimate *estimate);
void estimate_add(struct estimate *sum, const struct estimate *more);
double estimate_sampled_ns(const struct estimate *estimate);
/* For a time in user code, which may be off by a share. `usual` stands in for an estimate whose
 * samples are all in code that no burst saw. */
struct estimated estimate_conclude(const struct estimate *own, const struct estimate *usual,
                                   double user_ns, double time_doubt);

#endif
