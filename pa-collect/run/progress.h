/* Tells the user how far the run is. */
#ifndef PA_COLLECT_RUN_PROGRESS_H
#define PA_COLLECT_RUN_PROGRESS_H

#include "pa-collect/run/pass.h"

#define RESET_ADVICE "reset its files with --before-pass COMMAND, and go on with --resume"
#define FAILED_WHEN_RUN_AGAIN "the program failed when it was run again; " RESET_ADVICE

/* Starts as {0}. The caller frees `passes`. */
struct progress {
    uint32_t *passes; /* those that are to run */
    size_t to_run;
    size_t native_runs; /* those of them that run the program at its own speed */
    size_t begun;
    uint64_t start_ns;
};

void progress_add_pass(struct progress *progress, const struct setup *setup, uint32_t pass);
void progress_announce(const struct progress *progress, const struct setup *setup,
                       const char *folder);
/* `exact_ns` is how long an exact pass is expected to take. */
void progress_begin_pass(struct progress *progress, const struct setup *setup, uint32_t pass,
                         uint64_t exact_ns);
void progress_explain_skip(enum pass_kind kind, const char *reason, bool program_ran);
/* How the program failed. The caller frees it. */
char *progress_failure(const struct pass_result *result);
/* Says why the run stops after a pass that is not complete. */
void progress_explain_stop(const struct pass_result *result, const char *folder, bool was_saved);
/* Says that a signal keeps this pass from starting. Returns the exit status for that. */
int progress_explain_interruption(uint32_t pass, const char *folder);
/* As "40 s", "12 min" or "2.5 h". The caller frees it. */
char *progress_duration(uint64_t duration_ns);

#endif
