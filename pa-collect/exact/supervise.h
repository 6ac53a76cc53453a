/* Runs Valgrind to its end: follows its threads, shows progress, and holds it to the budget. */
#ifndef PA_COLLECT_EXACT_SUPERVISE_H
#define PA_COLLECT_EXACT_SUPERVISE_H

#include "pa-collect/exact/scratch.h"
#include "pa-collect/launch/input.h"
#include "pa-collect/marks/totals.h"
#include "pa-collect/plan/setup.h"

struct dump_plan;

struct supervision_request {
    const struct setup *setup;
    const char *folder;
    char *const *arguments;
    char *const *settings;
    struct replayed_input *input;
    struct scratch *scratch;
    uint64_t expected_ns;
    uint64_t budget_ns;
    const struct dump_plan *dumps;
    bool changed_files; /* in an earlier pass */
};

enum ending { ENDED_BY_ITSELF, ENDED_OVER_BUDGET, ENDED_WITH_SURVIVORS };

/* Starts as {0}. */
struct supervised_run {
    struct child child;
    struct thread_table threads;
    struct region_service service;
    struct region_totals regions;
    struct file_watch *watch; /* begun just before it */
    enum ending ending;
    uint64_t elapsed_ns;
    uint64_t cpu_ns;
    char *writing; /* the evidence that it writes files, as a clause; NULL if there is none */
};

/* False if Valgrind could not be started. The caller frees `run` either way. */
bool supervise(const struct supervision_request *request, struct supervised_run *run,
               struct error *error);
void supervised_run_free(struct supervised_run *run);

#endif
