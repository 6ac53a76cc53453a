#include "pa-collect/exact/cost.h"

#include "pa-collect/exact/walk.h"
#include "pa-collect/os/clock.h"

#define START_NS (600 * MILLISECOND_NS)
/* What Callgrind spends, in cycles of the machine; docs/exact.md has the measurements. */
#define CYCLES_PER_INSTRUCTION 18.0
#define CYCLES_PER_CALL_OR_RETURN 500.0
#define CYCLES_PER_SIMULATION 30.0
#define CYCLES_PER_EMULATED_LANE 130.0
/* Instructions in a native cycle, which depend on the band that the cycle is in. */
#define COMMITTING_IPC 4.0
#define STALLED_IPC 0.2
#define USUAL_IPC 2.0
/* Valgrind goes through a repeated instruction byte by byte. */
#define REPEATS_PER_CYCLE 10.0

static double ipc_in(enum band band)
{
    return band == BAND_COMMIT ? COMMITTING_IPC : band == BAND_COUNT ? USUAL_IPC : STALLED_IPC;
}

struct cost_estimate cost_judge(const struct native_run *native, const struct valgrind *valgrind)
{
    struct cost_estimate estimate = {0};
    struct surroundings mean = {0};
    double ipc = native->total_weight_ns > 0 ? 0 : USUAL_IPC;
    for (size_t i = 0; native->total_weight_ns > 0 && i < native->sample_count; i++) {
        const struct native_sample *sample = &native->samples[i];
        if (sample->is_waiting)
            continue;
        const double share = sample->weight_ns / native->total_weight_ns;
        const struct surroundings seen = walk_from(sample->object, sample->address);
        const double pace = share * (seen.is_repeat ? REPEATS_PER_CYCLE : ipc_in(sample->band));
        ipc += pace;
        mean.instructions += pace * seen.instructions;
        mean.calls += pace * seen.calls;
        mean.fma_lanes += pace * seen.fma_lanes;
        if (seen.has_avx512 && !native_is_string_routine(sample->object, sample->address))
            estimate.avx512_share += share;
    }
    /* The time that one more cycle for each of the program's instructions adds. */
    const double cycle_each_ns = (double)native->user_ns * ipc;
    const double per_seen = mean.instructions > 0 ? cycle_each_ns / mean.instructions : 0;
    if (valgrind->emulates_fma)
        estimate.fma_ns = (uint64_t)(per_seen * mean.fma_lanes * CYCLES_PER_EMULATED_LANE);
    estimate.plain_ns = native->program_count * START_NS + native->elapsed_ns + estimate.fma_ns +
                        (uint64_t)(cycle_each_ns * CYCLES_PER_INSTRUCTION +
                                   per_seen * mean.calls * CYCLES_PER_CALL_OR_RETURN);
    estimate.simulated_ns = estimate.plain_ns + (uint64_t)(cycle_each_ns * CYCLES_PER_SIMULATION);
    return estimate;
}
