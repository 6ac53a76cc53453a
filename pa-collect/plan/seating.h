/* Which sets of events the counters can hold at once, beside the cycles. It opens nothing. */
#ifndef PA_COLLECT_PLAN_SEATING_H
#define PA_COLLECT_PLAN_SEATING_H

#include "pa-collect/perf/core_types.h"
#include "pa-collect/plan/event_list.h"

enum { MOST_GENERAL_COUNTERS = 32, MOST_FIXED_COUNTERS = 32, MOST_LIMITS = 32 };

/* What one event asks of the counters. */
struct demand {
    uint32_t pmus;      /* a bit for each core type that counts it; 0 if it takes no counter */
    uint32_t general;   /* a bit for each general counter that it may use */
    uint32_t fixed_bit; /* its fixed counter, or 0 */
    uint32_t width;
    uint64_t
        extra_register; /* the same, and not 0, for events whose config1 needs the same registers */
    uint32_t limits;    /* set by seating_find_limits(): a bit for each that it counts against */
};

struct seating_pmu {
    uint32_t counters; /* general ones */
    uint32_t room;     /* those that the cycles, the watchdog or a hypervisor leave */
};

/* Some events compete for this many places in a pass. */
struct limit {
    uint32_t places;
    uint32_t within; /* a bit for each limit that all of those events count against */
};

struct seating {
    struct seating_pmu pmus[MOST_CORE_TYPES];
    size_t pmu_count;
    struct demand *demands; /* for each event */
    size_t event_count;
    uint32_t cycles_event;
    struct limit limits[MOST_LIMITS];
    size_t limit_count;
    struct event_list *refusals; /* sets that should fit, and failed their trial */
    size_t refusal_count;
};

/* Call it whenever the PMUs or the demands have changed. */
void seating_find_limits(struct seating *seating);
bool seating_fits(const struct seating *seating, const uint32_t *events, size_t count);
void seating_free(struct seating *seating);

#endif
