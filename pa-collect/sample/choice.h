/* Which source of samples this machine permits, and at what rate. */
#ifndef PA_COLLECT_SAMPLE_CHOICE_H
#define PA_COLLECT_SAMPLE_CHOICE_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

enum sample_source { SOURCE_CYCLES, SOURCE_CPU_CLOCK, SOURCE_TIMER };
extern const char *const sample_source_names[];

struct sampling_choice {
    enum sample_source source;
    uint32_t rate_hz;
    uint64_t period_ns;
    uint64_t period;       /* in the event's own unit */
    uint32_t slow_rate_hz; /* both are 0 unless the rate is to be lowered later */
    uint64_t slow_period_ns;
};

/* A `rate_hz` of 0 asks for the source's default. Cycles give way to cpu-clock if a trial shows
 * that their counter cannot interrupt. */
struct sampling_choice sampling_choose(enum sample_source source, uint32_t rate_hz);
/* Plans a lower rate for later, where the source is a clock. */
void sampling_plan_slowing(struct sampling_choice *choice);
/* The event that takes the samples, for a source other than the timer. */
struct perf_event_attr sampling_attributes(const struct sampling_choice *choice);

#endif
