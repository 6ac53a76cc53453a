/* --one-run: the results of every planned pass, from one run of the program. */
#ifndef PA_COLLECT_RUN_ONE_RUN_H
#define PA_COLLECT_RUN_ONE_RUN_H

#include "pa-collect/run/pass.h"

/* A counting pass's share of `whole`, which must outlive it. */
void one_run_share(const struct setup *setup, const struct pass_result *whole, uint32_t pass,
                   struct pass_result *share);
void one_run_free_share(struct pass_result *share, const struct pass_result *whole);

#endif
