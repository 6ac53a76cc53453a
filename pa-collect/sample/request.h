/* What the sampler is asked to do. */
#ifndef PA_COLLECT_SAMPLE_REQUEST_H
#define PA_COLLECT_SAMPLE_REQUEST_H

#include "pa-collect/sample/choice.h"
#include "pa-collect/sample/node_calibration.h"

/* Its strings must outlive the instrument. */
struct sampler_request {
    const char *obstacle;      /* why no source will work, or NULL */
    enum sample_source source; /* the best that may */
    bool may_stop_threads;     /* the timer may stand in if perf events cannot be opened */
    uint32_t rate_hz;          /* 0 for the source's own */
    bool slows_down;           /* once there are samples enough for a short run */
    uint64_t delay_ns;
    uint64_t duration_ns; /* 0 for no limit */
    bool with_source;
    const struct names *source_moves; /* each is OLD=NEW */
    const char *no_stacks;            /* why there are to be none, or NULL */
    const char *no_bursts;            /* why there are to be none, or NULL */
    uint32_t cpus;                    /* that the program may use */
    const char *own_code;             /* the folder of the libraries that we preload, or NULL */
    struct calibration_place calibration;
};

#endif
