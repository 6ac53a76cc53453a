/* Takes samples while the program is followed. It wraps the run's way of following threads, so that
 * their rows are made just as in the counting passes. */
#ifndef PA_COLLECT_SAMPLE_SAMPLER_H
#define PA_COLLECT_SAMPLE_SAMPLER_H

#include "pa-collect/plan/setup.h"
#include "pa-collect/sample/perf_source.h"
#include "pa-collect/sample/timer_source.h"

enum sampling_phase { SAMPLING_DELAYED, SAMPLING_ON, SAMPLING_OVER };

/* Starts with `setup`, `choice` and `recorder` set. */
struct sampler {
    const struct setup *setup;
    struct sampling_choice choice;
    struct recorder *recorder;
    struct perf_source *perf; /* at most one of these two */
    struct timer_source *timer;
    enum sampling_phase phase;
    int failure; /* the errno with which no source could be opened, or 0 */
};

/* The following's `observer` is a struct sampler. */
extern const struct follow_method follow_and_sample;

#endif
