/* Runs the program once, or joins it, with a kit of instruments. */
#ifndef PA_COLLECT_RUN_MEASUREMENT_H
#define PA_COLLECT_RUN_MEASUREMENT_H

#include <time.h>

#include "core/counts/counts.h"
#include "pa-collect/launch/input.h"
#include "pa-collect/run/kit.h"
#include "pa-collect/threads/machine_loss.h"

/* The caller sets the first four, and leaves the rest {0}. */
struct measurement {
    const struct setup *setup;
    const struct planned_execution *planned;
    const struct kit *kit;
    struct replayed_input *input;

    struct execution execution;
    struct warnings unheard; /* of the follower, where the program's times mean nothing */
    enum pass_status status;
    int exit_status;
    struct timespec started; /* by the wall clock */
    struct machine_loss loss;
};

/* False if the program did not run; `exit_status` is then the one to exit with. */
bool measurement_take(struct measurement *measurement, struct error *error);
/* Has the instruments fill in one of its passes. */
void measurement_write(struct measurement *measurement, uint32_t pass, struct pass_output *output);
/* Waits for the program if it still runs, and takes its exit status. */
void measurement_await_program(struct measurement *measurement);
void measurement_free(struct measurement *measurement);

#endif
