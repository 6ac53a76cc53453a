/* Turns one thread's records into totals, closing what was still open at its end. */
#ifndef PA_COLLECT_MARKS_GATHERING_H
#define PA_COLLECT_MARKS_GATHERING_H

#include "pa-collect/marks/totals.h"

struct gathering {
    struct region_totals *totals;
    const struct region_service *service;
    uint32_t *latest_totals; /* by region, a place in totals->items or NO_INDEX */
    uint64_t now_ns;
};

/* The totals of the whole program are there already. */
void gathering_add_thread(struct gathering *gathering, struct followed_thread *thread);
struct region_total *gathering_append(struct gathering *gathering, uint32_t region,
                                      const struct followed_thread *thread);

#endif
