/* One stop of one thread: what kind it is, and taking the thread out of the cache. */
#ifndef PA_COLLECT_TRANSLATE_VISIT_H
#define PA_COLLECT_TRANSLATE_VISIT_H

#include "pa-collect/translate/runner.h"

struct visit {
    struct translator *translator;
    struct runner *runner;
    struct trace_stop *stop;
    pid_t tid;
    struct registers registers;
    bool has_changed;
    bool is_in_no_call; /* nor about to get a signal, so it can make calls of ours */
};

/* The failure is set. */
void visit_give_up(struct visit *visit);
void visit_give_up_because(struct visit *visit, const char *cause);
/* Another thread may have ended the process meanwhile, and then there is nothing to count. */
void visit_give_up_unless_killed(struct visit *visit);
struct point visit_step_out(struct visit *visit);
/* For a thread that may be anywhere, and is not stopped for its own trap. */
void visit_leave(struct visit *visit);
/* Whether this is the stop of a trap, and not the program's. */
bool visit_is_trap(const struct visit *visit);
/* Whether a step that we asked for has ended: at a handler, or after one instruction. */
bool visit_has_stepped(const struct visit *visit);
/* Whether this is the stop that it owed. It owes none after that. */
bool visit_pays_stop(const struct visit *visit);
void visit_swallow_signal(struct visit *visit);
/* Its own call returns what was moved so far. */
void visit_end_cut_call(struct visit *visit);
/* Sends it back to its own code for good. */
void visit_release(struct visit *visit);

#endif
