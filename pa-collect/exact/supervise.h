/* Watches over Valgrind as it runs: shows progress, and holds it to the budget. */
#ifndef PA_COLLECT_EXACT_SUPERVISE_H
#define PA_COLLECT_EXACT_SUPERVISE_H

#include "pa-collect/exact/scratch.h"
#include "pa-collect/instrument/execution.h"

struct supervision_request {
    char *const *command;
    const char *folder;
    struct scratch *scratch;
    uint64_t expected_ns;
    uint64_t budget_ns;
    bool may_stop;
    bool changed_files; /* in an earlier pass */
};

enum ending { ENDED_BY_ITSELF, ENDED_OVER_BUDGET, ENDED_WITH_SURVIVORS };

/* Starts as {0}. */
struct supervised_run {
    const struct execution *execution;
    struct supervisor *supervisor;
    struct file_watch *watch; /* begun just before it */
    enum ending ending;
    uint64_t elapsed_ns;
    uint64_t cpu_ns;
    char *writing; /* the evidence that it writes files, as a clause; NULL if there is none */
};

void supervision_begin(struct supervised_run *run, const struct supervision_request *request,
                       const struct execution *execution);
/* Returns how soon it wants the next call. */
uint64_t supervision_poll(struct supervised_run *run);
/* Once the program has ended: whether to wait for its children, whose counts come as they end. */
bool supervision_lingers(struct supervised_run *run);
void supervision_end(struct supervised_run *run);
void supervised_run_free(struct supervised_run *run);

#endif
