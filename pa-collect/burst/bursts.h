/* Moves one running thread at a time into translated code for a millisecond, within a budget of
 * time. Weighed by the samples, those bursts tell what the whole run executed: docs/no-counters.md.
 */
#ifndef PA_COLLECT_BURST_BURSTS_H
#define PA_COLLECT_BURST_BURSTS_H

#include "pa-collect/burst/record.h"
#include "pa-collect/marks/service.h"

struct bursts_request {
    struct following *following;
    struct code_objects *objects;
    const struct region_service *regions;
    uint32_t cpus; /* that the program may use */
    /* Told of the CPU time that a thread has just spent in translated code. */
    void (*exempt)(void *owner, const struct followed_thread *thread, uint64_t cpu_ns);
    void *owner;
};

struct bursts;

/* NULL if this build has no translator. The others accept NULL. */
struct bursts *bursts_new(const struct bursts_request *request);
void bursts_free(struct bursts *bursts);

/* Whether translated code lies there. */
bool bursts_hold_address(struct bursts *bursts, const struct followed_thread *thread,
                         uint64_t address);
/* For each sample. True if it is of translated code, and so of no place in the program. */
bool bursts_claim_sample(struct bursts *bursts, const struct followed_thread *thread,
                         uint64_t address, uint64_t weight_ns);
/* Makes a burst if one is due, which takes a few milliseconds. Returns how soon it wants the next
 * call. */
uint64_t bursts_poll(struct bursts *bursts, bool may_begin);
/* Lets go of the thread that it has asked to stop. */
void bursts_stop(struct bursts *bursts);

struct burst_summary {
    const struct burst_record *record; /* NULL if there were none */
    const char *obstacle;              /* then why; NULL for no `bursts` at all */
};

struct burst_summary bursts_summary(const struct bursts *bursts);

#endif
