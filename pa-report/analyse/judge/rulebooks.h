/* Models with their thresholds, each parsed once however many runs use it. */
#ifndef REPORT_ANALYSE_JUDGE_RULEBOOKS_H
#define REPORT_ANALYSE_JUDGE_RULEBOOKS_H

#include "pa-report/analyse/judge/thresholds.h"

struct rulebook {
    uint32_t number; /* from 0, in the order of first use */
    struct model *model;
    struct threshold_file *thresholds;
};

struct rulebooks;

/* Each is a name or a path. NULL stands for the model that a run names or matches, and for that
 * model's thresholds. */
struct rulebooks *rulebooks_new(const char *model, const char *thresholds);
void rulebooks_free(struct rulebooks *rulebooks);

/* It lives as long as the rulebooks. May add a note to the run. Ask no more after a failure. */
const struct rulebook *rulebooks_find(struct rulebooks *rulebooks, struct run *run,
                                      struct error *error);

#endif
