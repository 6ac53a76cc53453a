/* The events that a model's metrics need, level by level, and which of them belong together. */
#ifndef PA_COLLECT_PLAN_WANTED_H
#define PA_COLLECT_PLAN_WANTED_H

#include "core/model/model.h"
#include "pa-collect/plan/packing.h"

struct wanted_level {
    struct bundle *bundles;
    size_t count;
    struct event_list all; /* with those of the lower levels */
};

/* The cycles are left out, since every pass has them. */
struct wanted {
    const struct model *model;
    struct wanted_level levels[LEVEL_NEVER];
    size_t level_count;
};

struct wanted wanted_find(const struct model *model, enum level level, const bool *available);

/* What is kept in one group even if that takes a further one. Each includes those after it. */
enum binding { BIND_RATIOS, BIND_DIFFERENCES, BIND_WHERE_FREE };
/* For groups that take turns in one run, which have no order: all levels are as one. */
struct wanted wanted_find_for_turns(const struct model *model, enum level level,
                                    const bool *available, enum binding binding);

/* Lower levels are packed first, so that a run which is cut short is still a whole lower level;
 * unless mixing them saves a pass. */
void wanted_pack(const struct wanted *wanted, struct packing *packing);
void wanted_free(struct wanted *wanted);

#endif
