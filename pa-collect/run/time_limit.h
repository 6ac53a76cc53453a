/* --time-limit: a pass starts only if the earlier ones say that it will end in time. */
#ifndef PA_COLLECT_RUN_TIME_LIMIT_H
#define PA_COLLECT_RUN_TIME_LIMIT_H

#include "pa-collect/plan/setup.h"

struct time_limit {
    const struct setup *setup;
    uint64_t start_ns;
    uint64_t longest_pass_ns; /* of those that ran the program at its own speed; or 0 */
};

struct time_limit time_limit_start(const struct setup *setup);
void time_limit_note(struct time_limit *limit, const struct planned_execution *planned,
                     uint64_t duration_ns);
/* Whether the pass is to be left for later. `exact_ns` is what an exact pass is expected to take.
 * If so, this says which passes are left, and how to get them. */
bool time_limit_stops(const struct time_limit *limit, const struct planned_execution *planned,
                      uint64_t exact_ns, const char *folder);
/* What the options allow the exact pass, within the time that is left. */
uint64_t time_limit_exact_budget_ns(const struct time_limit *limit);

#endif
