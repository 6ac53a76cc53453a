/* The perf events of a sampling pass. Each CPU has a ring of samples and a ring of news about
 * mappings and processes. New threads and processes inherit the events. */
#ifndef PA_COLLECT_SAMPLE_PERF_EVENTS_H
#define PA_COLLECT_SAMPLE_PERF_EVENTS_H

#include <sys/types.h>

#include "pa-collect/perf/ring.h"
#include "pa-collect/sample/choice.h"

struct perf_request {
    struct sampling_choice choice;
    uint64_t register_mask;
    const pid_t *tids;
    size_t tid_count;
    bool news_at_exec;    /* else at once */
    bool anchored;        /* for when other inherited events report each thread's counts */
    bool samples_at_exec; /* else when they are switched on */
};

enum ring_kind { RING_NEWS, RING_SAMPLES, RING_KINDS };

struct cpu_rings {
    uint32_t cpu;
    struct perf_ring *rings[RING_KINDS];
    int owners[RING_KINDS]; /* the descriptors that the rings hold */
};

struct perf_events {
    struct cpu_rings *cpus;
    size_t cpu_count;
    int *samplers; /* every sampling event's descriptor */
    size_t sampler_count;
    int *sharers; /* the descriptors that have no ring of their own */
    size_t sharer_count;
    bool counts_losses;
};

/* A sample holds, in this order, what these bits ask for; other records end with the ids and the
 * time. User registers follow if the request has a mask. */
#define SAMPLE_FIELDS (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME)

/* Sets errno on failure, and leaves nothing open. */
bool perf_events_open(struct perf_events *events, const struct perf_request *request);
/* Such an errno in words, with the remedy. */
const char *perf_events_explain(int cause);
void perf_events_switch(const struct perf_events *events, bool on);
/* The samples that found their ring full, from Linux 6.0 on; before that, 0. */
uint64_t perf_events_lost(const struct perf_events *events);
void perf_events_close(struct perf_events *events);

#endif
