/* The sampling pass's counts columns and tables: docs/run-folder.md. */
#ifndef PA_COLLECT_SAMPLE_RESULTS_H
#define PA_COLLECT_SAMPLE_RESULTS_H

#include "pa-collect/burst/results.h"
#include "pa-collect/marks/totals.h"
#include "pa-collect/os/message.h"
#include "pa-collect/sample/recorder.h"
#include "pa-collect/store/pass_output.h"

struct results_request {
    const struct recorder *recorder; /* its judge has concluded */
    const struct region_totals *regions;
    uint64_t first_ns; /* when sampling began, from the program's start */
    bool with_source;
    const struct names *source_moves;
    const char *own_code;         /* samples in this folder's libraries are our cost; or NULL */
    const struct burst_gap *gaps; /* by thread; NULL if there were no bursts */
};

/* `output` has its rows. */
void sampling_results_write(const struct results_request *request, struct pass_output *output,
                            struct warnings *warnings);

#endif
