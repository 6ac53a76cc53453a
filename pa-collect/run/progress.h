/* Tells the user how far the run is. */
#ifndef PA_COLLECT_RUN_PROGRESS_H
#define PA_COLLECT_RUN_PROGRESS_H

#include "pa-collect/run/measurement.h"

#define RESET_ADVICE "reset its files with --before-pass COMMAND, and go on with --resume"
#define FAILED_WHEN_RUN_AGAIN "the program failed when it was run again; " RESET_ADVICE

/* Starts as {0}. The caller frees `executions`. */
struct progress {
    struct planned_execution *executions; /* those that are to run */
    size_t to_run;
    size_t begun;
    uint64_t start_ns;
};

void progress_add(struct progress *progress, const struct planned_execution *planned);
void progress_drop_from(struct progress *progress, uint32_t pass);
void progress_announce(const struct progress *progress, const struct setup *setup,
                       const char *folder);
/* `exact_ns` is how long an exact pass is expected to take. */
void progress_begin(struct progress *progress, const struct setup *setup,
                    const struct planned_execution *planned, uint64_t exact_ns);
void progress_explain_skip(enum pass_kind kind, const char *reason, bool program_ran);
/* How the program failed. The caller frees it. */
char *progress_failure(const struct child *child);
/* After a run that stopped early. The caller frees it. */
char *progress_how_to_go_on(const struct setup *setup, const char *folder);
/* Says why the run stops after an execution that is not complete. */
void progress_explain_stop(const struct setup *setup, const struct measurement *measurement,
                           const char *folder, bool was_saved);
/* Says that a signal keeps this pass from starting. Returns the exit status for that. */
int progress_explain_interruption(const struct setup *setup, uint32_t pass, const char *folder);

#endif
