/* The events that a run can name: the model's, then those that only the user asked for. */
#ifndef PA_COLLECT_PLAN_CATALOGUE_H
#define PA_COLLECT_PLAN_CATALOGUE_H

#include "core/model/model.h"
#include "pa-collect/perf/counter.h"

/* The type of an event that the collector gets with no counter, such as elapsed_ns. */
#define COUNTER_NOT_NEEDED UINT32_MAX
/* That of one which no core can count: it is a socket's, or the model has no code for it. */
#define COUNTER_NOT_OF_A_CORE (UINT32_MAX - 1)

struct catalogue {
    const struct model *model;
    struct counter *events; /* the first model->event_count are the model's, in its order */
    uint32_t count;
    const char *core_type; /* catalogue_main_core_type() */
};

/* Of a hybrid model, the type of core that has most of its events; else NULL. */
const char *catalogue_main_core_type(const struct model *model);

void catalogue_init(struct catalogue *catalogue, const struct model *model);
void catalogue_free(struct catalogue *catalogue);
/* Finds or adds the event that a user means. `name` must outlive the catalogue. */
bool catalogue_resolve(struct catalogue *catalogue, const char *name, uint32_t *event,
                       struct error *error);

#endif
