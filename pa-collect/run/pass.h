/* One pass: the program runs once, and its threads are followed. */
#ifndef PA_COLLECT_RUN_PASS_H
#define PA_COLLECT_RUN_PASS_H

#include <time.h>

#include "core/counts.h"
#include "pa-collect/launch/input.h"
#include "pa-collect/marks/totals.h"
#include "pa-collect/plan/setup.h"
#include "pa-collect/store/pass_output.h"
#include "pa-collect/threads/machine_loss.h"

/* Starts as {.pass = N}. */
struct pass_result {
    uint32_t pass;
    enum pass_status status;
    int exit_status;
    time_t started;
    struct child child; /* still running, if it is taking its time over SIGTERM */
    struct thread_table threads;
    uint64_t work_count;
    uint64_t duration_ns; /* with all that the collector did for it */
    struct intervals intervals;
    struct machine_loss loss;
    struct region_service service;
    struct region_totals regions;
    struct pass_output output;
    struct warnings warnings;
};

/* A method that wraps the setup's, and its state. */
struct pass_follower {
    const struct follow_method *method;
    void *observer;
};

/* False if the program did not run; result->exit_status is then the one to exit with. */
bool pass_run(const struct setup *setup, struct replayed_input *input, struct pass_result *result,
              struct error *error);
bool pass_run_with(const struct setup *setup, struct pass_follower follower,
                   struct replayed_input *input, struct pass_result *result, struct error *error);
/* Follows the process of --attach, after --delay and for --duration. */
bool pass_join(const struct setup *setup, struct pass_follower follower, struct pass_result *result,
               struct error *error);
/* Waits for the program if it still runs, and takes its exit status. */
void pass_await_program(struct pass_result *result);
void pass_result_free(struct pass_result *result);

#endif
