/* One start of the launcher: LAUNCHER pa-collect --pass N ... PROGRAM. */
#ifndef PA_COLLECT_RUN_LAUNCH_COMMAND_H
#define PA_COLLECT_RUN_LAUNCH_COMMAND_H

#include "pa-collect/launch/input.h"
#include "pa-collect/plan/options.h"

struct launch {
    const struct collect_options *options;
    const char *folder;
    uint32_t pass;
    uint64_t exact_budget_ns;
    const char *obstacle; /* the ranks only record that the pass is skipped for this; or NULL */
};

/* Runs it to its end, passing signals on. */
bool launch_command_run(const struct launch *launch, struct replayed_input *input, int *exit_status,
                        struct error *error);

#endif
