/* Everything that is settled before the program first runs: the model, and the plan.
 * A pass is a set of stored counts. An execution is one run of the program, and gives one or more.
 */
#ifndef PA_COLLECT_PLAN_SETUP_H
#define PA_COLLECT_PLAN_SETUP_H

#include "core/counts/counts.h"
#include "pa-collect/bind/cores.h"
#include "pa-collect/follow/follow.h"
#include "pa-collect/plan/machine.h"
#include "pa-collect/plan/options.h"
#include "pa-collect/plan/plan.h"
#include "pa-collect/sample/request.h"

/* Where the program runs. */
enum run_site { SITE_HERE, SITE_RANK, SITE_LAUNCHER };

struct planned_execution {
    uint32_t first_pass;
    uint32_t last_pass;
    uint32_t group_count; /* of counters, each of which gives a pass; from the first */
    bool samples;         /* which gives the last */
    bool is_exact;
    bool times_waits;
    bool is_optional; /* if it fails, the run goes on without its passes */
    enum follow_method method;
    pid_t joined_pid; /* of a process that is running already; else 0 */
    uint64_t joining_delay_ns;
    uint64_t joined_duration_ns; /* 0 for no limit */
};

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
    enum run_site site;
    bool is_one_run;    /* the counting passes and the samples come from one execution */
    bool watches_files; /* that one execution may change for the next */
    bool may_trace;
    uint32_t counting_passes; /* with repeats */
    uint32_t sampling_pass;   /* its number, or 0 if there is none */
    uint32_t exact_pass;
    uint32_t pass_count;      /* of all kinds */
    struct cores *cores;      /* NULL without --bind */
    struct warnings warnings; /* those that hold for every pass */
};

/* The caller frees `setup` either way. */
bool setup_make(struct setup *setup, const struct collect_options *options, const char *program,
                struct error *error);
void setup_free(struct setup *setup);
/* For a plan with this many counting passes. */
void setup_number_passes(struct setup *setup, uint32_t counting_passes);
/* The execution that gives this pass. */
struct planned_execution setup_execution(const struct setup *setup, uint32_t pass);
/* How often the program may be started, if this many executions are known to be left. */
size_t setup_most_runs(const struct setup *setup, size_t left);
/* As for perf_stream_new(). */
uint32_t setup_collectors_on_node(const struct setup *setup);
struct sampler_request setup_sampler(const struct setup *setup);
/* What keeps the program from being traced for exact counts, or NULL. */
const char *setup_exact_obstacle(const struct setup *setup);
/* Passes count from 1. */
enum pass_kind setup_pass_kind(const struct setup *setup, uint32_t pass);
/* A counting pass's group. Those of one execution follow each other. */
const struct counter_list *setup_counters(const struct setup *setup, uint32_t pass);
/* The socket's events that this collector counts in the pass, which may be none. */
struct socket_pass setup_socket_events(const struct setup *setup, uint32_t pass);
bool setup_watchdog_holds_counter(const struct setup *setup);
/* The best that may work here. */
enum sample_source setup_sample_source(const struct setup *setup);

#endif
