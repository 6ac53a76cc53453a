/* What --doctor finds out, by trying wherever that is possible. */
#ifndef PA_COLLECT_DOCTOR_FACTS_H
#define PA_COLLECT_DOCTOR_FACTS_H

#include "core/util/memory.h"
#include "pa-collect/plan/setup.h"
#include <stdint.h>

/* For a kernel setting that this machine does not have. */
#define NO_SETTING INT64_MIN

enum wsl { WSL_NONE, WSL_1, WSL_2 };

/* Where the collector runs, as the files under a root folder tell. */
struct surroundings {
    const char *container; /* its kind, or NULL */
    enum wsl wsl;
    bool has_seccomp;
    int64_t paranoid;
    int64_t ptrace_scope;
    double quota_cpus; /* 0 if there is no quota */
};

/* Each `no_` is the reason for a lack, or NULL. */
struct facts {
    struct surroundings surroundings;
    bool is_virtual;
    bool is_x86;
    const char *no_counters;
    bool lacks_socket_counts; /* that the model would use */
    bool watchdog_holds_counter;
    bool has_perf;
    bool counts_kernel;
    int ptrace_errno;
    bool has_scheduler_times;
    bool sees_sleep_causes;
    const char *no_lines;
    const char *no_decoder;
    struct arena texts;
};

/* `root` is "" for this machine. */
struct surroundings surroundings_read(const char *root);

void facts_gather(struct facts *facts, const struct setup *setup);
void facts_free(struct facts *facts);

#endif
