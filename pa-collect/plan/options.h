/* What the user asks for. */
#ifndef PA_COLLECT_PLAN_OPTIONS_H
#define PA_COLLECT_PLAN_OPTIONS_H

#include <stdint.h>

#include "core/model/model.h"
#include "core/util/names.h"
#include "pa-collect/os/child.h"

enum collect_action {
    COLLECT_RUN,
    COLLECT_PLAN,
    COLLECT_LIST,
    COLLECT_DOCTOR,
    COLLECT_SELF_TEST,
    COLLECT_HELP,
    COLLECT_VERSION,
};

enum { EXIT_STATUS_COUNT = 256 };

enum exact_mode { EXACT_AUTO, EXACT_ALWAYS, EXACT_NEVER };

/* Strings point into argv, and are NULL where the option was not given. */
struct id_list;

struct collect_options {
    enum collect_action action;
    char *const *words;   /* our options, and then the command */
    char *const *command; /* ends with NULL */
    const char *launcher;
    char **rank_words; /* the options that --launcher hands to the ranks */
    size_t rank_word_count;
    const char *as_rank; /* --launcher started us. Unless empty, why the pass is to be skipped */
    const char *folder;
    const char *model;
    const char *report;
    const char *before_pass;
    struct names events;
    enum level level;
    uint32_t only_pass; /* from 1; 0 for all of them */
    uint32_t repeat;
    int32_t region_level;
    const char *attach_name;          /* the program to wait for, or NULL */
    const struct id_list *attach_all; /* with --attach all, that process and the others; or NULL */
    uint32_t attach_pid;              /* or 0 */
    uint32_t sample_rate_hz;          /* 0 for the default */
    uint64_t delay_ns;
    uint64_t duration_ns;   /* 0 for no limit */
    uint64_t interval_ns;   /* or 0 */
    uint64_t time_limit_ns; /* or 0 */
    enum exact_mode exact;
    uint64_t exact_budget_ns;
    bool accepts_exit[EXIT_STATUS_COUNT]; /* the statuses of --accept-exit */
    bool one_run;                         /* these two as typed */
    bool rerun;
    bool may_rerun; /* --rerun, or an option that implies it */
    bool has_exact_options;
    bool no_sampling;
    bool no_source;
    struct names source_moves; /* each is OLD=NEW */
    bool no_stacks;
    bool no_waits;
    bool kernel;
    bool bind;
    bool resume;
    bool no_ptrace;
    bool quiet;
};

/* The program's exit status, or 0 if it is one that the user accepts. */
static inline int collect_options_failure(const struct collect_options *options,
                                          const struct child *child)
{
    const bool has_exited = child->ended && !child->fatal_signal;
    return has_exited && options->accepts_exit[child->exit_status] ? 0 : child->exit_status;
}

#endif
