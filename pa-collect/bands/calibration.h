/* What this CPU can do, measured and never assumed: docs/no-counters.md. */
#ifndef PA_COLLECT_BANDS_CALIBRATION_H
#define PA_COLLECT_BANDS_CALIBRATION_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/counts/run_folder.h"
#include "pa-collect/code/decode.h"

enum cache_level { LEVEL_L1, LEVEL_L2, LEVEL_L3, LEVEL_MEMORY, LEVEL_COUNT };

/* A figure that could not be measured is 0. */
struct calibration {
    bool skid_known;
    uint32_t skid; /* instructions from a stall to where its samples land */
    double mhz;
    double int_per_cycle; /* independent additions: the width at which a loop can commit */
    double operation_cycles[OPERATION_COUNT]; /* latency */
    uint64_t cache_bytes[LEVEL_COUNT];
    double latency_ns[LEVEL_COUNT];
    double read_gbs[LEVEL_COUNT]; /* one core's, reading in order; not for the L1 cache */
    double stream_gbs;            /* of memory, with several streams and a store */
    double fp_peak_per_cycle;     /* double precision, with the widest vectors */
};

/* Takes a fraction of a second on the calling thread, so call it while the program is not running.
 * `event` is what the program is sampled with (its type, config and precise_ip), or NULL for a
 * timer. */
void calibration_measure(struct calibration *calibration, const struct perf_event_attr *event);
/* Sets the parameter.measured_* and calibration.* keys. */
void calibration_describe(const struct calibration *calibration, struct run_info *info);

#endif
