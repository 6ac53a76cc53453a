#include "pa-collect/sample/choice.h"

#include <unistd.h>

#include "pa-collect/os/clock.h"
#include "pa-collect/perf/counter.h"
#include "pa-collect/perf/ring.h"

/* Primes, so that samples do not keep step with the scheduler's tick or a program's own timer. */
enum { PERF_RATE_HZ = 1499, TIMER_RATE_HZ = 251, SLOW_PERF_RATE_HZ = 499, SLOW_TIMER_RATE_HZ = 83 };
enum { TRIAL_PERIOD_CYCLES = 1000000, TRIAL_PERIODS = 8, TRIAL_ROUNDS = 200, ROUND_STEPS = 200000 };

const char *const sample_source_names[] = {"cycles", "cpu-clock", "timer", NULL};

struct perf_event_attr sampling_attributes(const struct sampling_choice *choice)
{
    static const struct counter events[] = {
        [SOURCE_CYCLES] = {.type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_CPU_CYCLES},
        [SOURCE_CPU_CLOCK] = {.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CPU_CLOCK},
    };
    struct perf_event_attr attributes = counter_attributes(&events[choice->source], false);
    attributes.sample_period = choice->period;
    return attributes;
}

/* Samples a loop of our own. Returns its cycles a nanosecond, or 0 if no sample came. */
static double try_cycles(void)
{
    struct perf_event_attr attributes = sampling_attributes(
        &(struct sampling_choice){.source = SOURCE_CYCLES, .period = TRIAL_PERIOD_CYCLES});
    const int descriptor = counter_open(&attributes, 0, -1, -1);
    if (descriptor < 0)
        return 0;
    struct perf_ring *ring = perf_ring_map(descriptor, 0);
    struct {
        uint64_t cycles;
        struct counter_times times;
    } reading = {0};
    for (int i = 0; i < TRIAL_ROUNDS && reading.cycles / TRIAL_PERIOD_CYCLES < TRIAL_PERIODS; i++) {
        for (volatile int step = 0; step < ROUND_STEPS; step++)
            continue;
        if (read(descriptor, &reading, sizeof reading) != sizeof reading)
            break;
    }
    bool sampled = false;
    for (struct perf_event_header record; ring && perf_ring_next(ring, &record, sizeof record);)
        sampled |= record.type == PERF_RECORD_SAMPLE;
    perf_ring_unmap(ring);
    close(descriptor);
    return sampled && reading.times.running_ns
               ? (double)reading.cycles / (double)reading.times.running_ns
               : 0;
}

struct sampling_choice sampling_choose(enum sample_source source, uint32_t rate_hz)
{
    const double cycles_per_ns = source == SOURCE_CYCLES ? try_cycles() : 0;
    if (source == SOURCE_CYCLES && cycles_per_ns <= 0)
        source = SOURCE_CPU_CLOCK;
    if (rate_hz == 0)
        rate_hz = source == SOURCE_TIMER ? TIMER_RATE_HZ : PERF_RATE_HZ;
    struct sampling_choice choice = {.source = source,
                                     .rate_hz = rate_hz,
                                     .period_ns = SECOND_NS / rate_hz,
                                     .period = SECOND_NS / rate_hz};
    if (source == SOURCE_CYCLES)
        choice.period = (uint64_t)(cycles_per_ns * (double)choice.period_ns) + 1;
    return choice;
}

void sampling_plan_slowing(struct sampling_choice *choice)
{
    if (choice->source == SOURCE_CYCLES)
        return;
    choice->slow_rate_hz = choice->source == SOURCE_TIMER ? SLOW_TIMER_RATE_HZ : SLOW_PERF_RATE_HZ;
    choice->slow_period_ns = SECOND_NS / choice->slow_rate_hz;
}
