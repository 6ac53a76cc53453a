/* A model's metrics on one kernel. Each event is counted when a formula first asks for it. */
#ifndef PA_COLLECT_SELFTEST_GAUGE_H
#define PA_COLLECT_SELFTEST_GAUGE_H

#include "pa-collect/kernels/kernels.h"
#include "pa-collect/plan/survey.h"

struct gauge {
    const struct survey *survey;
    const struct kernels *kernels;
    const struct kernel *kernel;
    double *counts; /* for each event; negative until it is counted */
};

struct gauged {
    double value; /* NaN if the counters cannot give it */
    bool is_estimate;
    struct event_list events; /* that went into it; the caller frees them */
};

/* Starts on another kernel. The caller frees `counts`. */
void gauge_begin(struct gauge *gauge, const struct kernel *kernel);
struct gauged gauge_metric(const struct gauge *gauge, uint32_t metric);

#endif
