#include "pa-collect/doctor/facts.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/text.h"
#include "pa-collect/code/decode.h"
#include "pa-collect/code/object.h"
#include "pa-collect/count/pmu.h"
#include "pa-collect/os/cgroup.h"
#include "pa-collect/os/kernel_file.h"
#include "pa-collect/os/signals.h"
#include "pa-collect/os/sleep_cause.h"

enum { FILE_BYTES = 16384, SLEEP_LOOKS = 5000, LOOK_INTERVAL_US = 1000 };

static bool exists(const char *root, const char *name)
{
    char *path = format_text("%s%s", root, name);
    const bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

static const char *find_container(const char *root)
{
    static const struct {
        const char *mark;
        const char *kind;
    } containers[] = {
        {"/run/secrets/kubernetes.io", "Kubernetes"},
        {"/.singularity.d", "Apptainer"},
        {"/run/.containerenv", "Podman"},
        {"/.dockerenv", "Docker"},
        {"/run/systemd/container", "system"},
    };
    for (size_t i = 0; i < COUNT_OF(containers); i++)
        if (exists(root, containers[i].mark))
            return containers[i].kind;
    return NULL;
}

static int64_t read_setting(const char *root, const char *name)
{
    char *path = format_text("%s/proc/sys/kernel/%s", root, name);
    int64_t value;
    const bool found = kernel_file_number(path, &value);
    free(path);
    return found ? value : NO_SETTING;
}

struct surroundings surroundings_read(const char *root)
{
    struct surroundings found = {
        .container = find_container(root),
        .paranoid = read_setting(root, "perf_event_paranoid"),
        .ptrace_scope = read_setting(root, "yama/ptrace_scope"),
        .quota_cpus = cgroup_quota_read(root).cpus,
    };
    char text[FILE_BYTES];
    /* The two versions differ in the capital. */
    kernel_file_read(text, sizeof text, "%s/proc/sys/kernel/osrelease", root);
    found.wsl = strstr(text, "Microsoft") ? WSL_1 : strstr(text, "microsoft") ? WSL_2 : WSL_NONE;
    kernel_file_read(text, sizeof text, "%s/proc/self/status", root);
    const char *mode = kernel_file_field(text, "Seccomp");
    found.has_seccomp = mode && *mode != '0';
    return found;
}

/* A child that is held before its exec is asleep. */
static bool sees_sleep_causes(void)
{
    const struct child_request never_run = {.path = "a child", .output = STDOUT_FILENO};
    struct child child;
    struct error error;
    if (!child_start(&never_run, &child, &error))
        return false;
    enum sleep_cause cause = SLEEP_NONE;
    for (int i = 0; i < SLEEP_LOOKS && cause == SLEEP_NONE; i++) {
        usleep(LOOK_INTERVAL_US);
        cause = sleep_cause_of(child.pid, child.pid);
    }
    child_close(&child);
    return cause != SLEEP_NONE && cause != SLEEP_HIDDEN;
}

void facts_gather(struct facts *facts, const struct setup *setup)
{
    signals_take_over(); /* without which the end of a probe's child would go unnoticed */
    struct task_usage own;
    *facts = (struct facts){
        .surroundings = surroundings_read(""),
        .is_virtual = setup->machine.is_virtual,
        .is_x86 = same_text(setup->machine.system.machine, "x86_64"),
        .no_counters = setup->no_counters,
        .lacks_socket_counts = setup->plan.sockets.left_out != NULL,
        .watchdog_holds_counter = setup_watchdog_holds_counter(setup),
        .has_perf = !setup->no_perf,
        .counts_kernel = pmu_permits(pmu_trial, true),
        .ptrace_errno = follow_ptrace_obstacle(),
        .has_scheduler_times = proc_task_read_times(getpid(), getpid(), &own),
        .sees_sleep_causes = sees_sleep_causes(),
        .no_lines = code_lines_obstacle(),
        .no_decoder = decoder_obstacle(),
    };
    signals_restore();
}

void facts_free(struct facts *facts)
{
    arena_free(&facts->texts);
}
