/* Everything that is settled before the program first runs: the model, the method and the plan. */
#ifndef PA_COLLECT_PLAN_SETUP_H
#define PA_COLLECT_PLAN_SETUP_H

#include "core/counts.h"
#include "pa-collect/follow/follow.h"
#include "pa-collect/plan/machine.h"
#include "pa-collect/plan/options.h"
#include "pa-collect/plan/plan.h"
#include "pa-collect/sample/choice.h"

struct setup {
    const struct collect_options *options;
    const char *program; /* its path; NULL if none is to run */
    struct machine machine;
    struct model *model;
    bool on_paper;     /* the plan is for a machine that the model describes, not this one */
    char *no_counters; /* why no hardware event is counted, or NULL */
    bool no_perf;      /* nor any software event */
    struct core_types core_types; /* those that the plan is for */
    struct plan_target target;
    struct plan plan;
    uint32_t counting_passes; /* with repeats */
    uint32_t sampling_pass;   /* its number, or 0 if there is none */
    uint32_t exact_pass;
    uint32_t pass_count; /* of all kinds */
    const struct follow_method *method;
    struct cores *cores;      /* NULL without --bind */
    struct warnings warnings; /* those that hold for every pass */
};

/* The caller frees `setup` either way. */
bool setup_make(struct setup *setup, const struct collect_options *options, const char *program,
                struct error *error);
void setup_free(struct setup *setup);
/* How many times the whole plan runs the program. */
uint32_t setup_run_count(const struct setup *setup);
/* Passes count from 1. */
enum pass_kind setup_pass_kind(const struct setup *setup, uint32_t pass);
/* Empty for a pass of another kind than counting, except in --one-run. */
const struct counter_list *setup_counters(const struct setup *setup, uint32_t pass);
/* The socket's events that this collector counts in the pass, which may be none. */
struct socket_pass setup_socket_events(const struct setup *setup, uint32_t pass);
bool setup_watchdog_holds_counter(const struct setup *setup);
/* The best that may work here. */
enum sample_source setup_sample_source(const struct setup *setup);

#endif
