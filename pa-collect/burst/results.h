/* The bursts' part of the sampling pass: docs/run-folder.md. */
#ifndef PA_COLLECT_BURST_RESULTS_H
#define PA_COLLECT_BURST_RESULTS_H

#include "pa-collect/bands/bands.h"
#include "pa-collect/burst/evidence.h"
#include "pa-collect/instrument/execution.h"
#include "pa-collect/store/pass_output.h"

struct burst_results_request {
    const struct burst_record *record;
    const struct execution *execution;
    const struct sampled_place *places;
    size_t place_count;
    const char *own_code;     /* as in struct evidence */
    double mhz;               /* a core's clock, or 0 */
    struct band_judge *judge; /* is told how often each instruction ran */
};

/* What a thread's samples lack, since none in translated code is kept. */
struct burst_gap {
    double taken;     /* the share of its time in user code that bursts took from the program */
    double useful_ns; /* the program's own work in them */
};

/* `output` has its rows. Returns one for each thread, for the caller to free. */
struct burst_gap *burst_results_write(const struct burst_results_request *request,
                                      struct pass_output *output);

#endif
