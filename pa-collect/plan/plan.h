/* What each pass counts. The same request on the same kind of machine gives the same plan. */
#ifndef PA_COLLECT_PLAN_PLAN_H
#define PA_COLLECT_PLAN_PLAN_H

#include "pa-collect/os/message.h"
#include "pa-collect/plan/socket_plan.h"
#include "pa-collect/plan/survey.h"

struct plan_request {
    const struct model *model;
    enum level level;
    const struct names *user_events;
    struct plan_target target;
    socket_obstacle_function *socket_obstacle; /* NULL to plan from the model alone */
    const char *no_counters;                   /* why no hardware event can be counted, or NULL */
    bool no_perf;                              /* nor can software events */
    bool takes_turns; /* the passes are groups that share one run, so ratios stay within one */
};

/* General counters beside the cycles. */
struct plan_room {
    uint32_t found;
    uint32_t promised; /* by the model */
    uint32_t dead;     /* further ones that open, and count nothing */
};

/* It points into the model, and into the request's user_events and core types. */
struct plan {
    struct counter_list *passes;
    size_t pass_count;
    struct socket_plan sockets;
    struct plan_room rooms[MOST_CORE_TYPES]; /* for each type of core */
    const char *work_event;   /* the count of instructions that compares passes, or NULL */
    bool has_old_kernel;      /* so the events that it would misplace are left out */
    struct names dead_events; /* the model's that read 0 on a kernel that must move them */
    size_t proven_count;      /* of those that did move */
    /* Where some are dead, the planned ones that no kernel is sure to move. Their zeros mean
     * nothing. */
    struct names doubted_events;
};

/* The caller frees `plan` either way. */
bool plan_make(const struct plan_request *request, struct plan *plan, struct warnings *warnings,
               struct error *error);
void plan_free(struct plan *plan);

/* The names of a pass's hardware or software events, separated by blanks. The caller frees it. */
char *plan_event_names(const struct counter_list *pass, bool hardware);

#endif
