/* The sampling pass: where in the code each thread spends its time. See docs/collect.md. */
#ifndef PA_COLLECT_SAMPLE_SAMPLING_H
#define PA_COLLECT_SAMPLE_SAMPLING_H

#include "pa-collect/run/pass.h"

/* Why no sample can be taken here, and how to change that; NULL if they can. */
const char *sampling_obstacle(const struct setup *setup);
/* As pass_run(), and fills result->output. With --attach it runs nothing, but joins the process. */
bool sampling_run(const struct setup *setup, struct replayed_input *input,
                  struct pass_result *result, struct error *error);

#endif
