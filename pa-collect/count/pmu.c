#include "pa-collect/count/pmu.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/kernel_file.h"
#include "pa-collect/perf/parts.h"

enum { TRIAL_ATTEMPTS = 3, TRIAL_STEPS = 20000, PARANOID_REFUSES_ALL = 3 };

static struct trial attempt(const struct counter_list *list)
{
    struct trial trial = {.outcome = TRIAL_REFUSED};
    struct counter_group *group = counter_group_open(list, 0);
    if (!group) {
        trial.cause = errno;
        return trial;
    }
    for (volatile int step = 0; step < TRIAL_STEPS; step++)
        continue;
    struct counter_times times;
    const bool ran = counter_group_read(group, trial.counts, &times) && times.running_ns > 0 &&
                     times.running_ns == times.enabled_ns;
    trial.outcome = ran ? TRIAL_COUNTED : TRIAL_STARVED;
    counter_group_close(group);
    return trial;
}

static struct trial try_here(const struct counter_list *list)
{
    /* One unlucky moment must not change the plan, which separate jobs have to agree on. */
    struct trial trial = attempt(list);
    for (int i = 1; i < TRIAL_ATTEMPTS && trial.outcome == TRIAL_STARVED; i++)
        trial = attempt(list);
    return trial;
}

/* Where we may use no core of the type, neither may the program, and it is enough that it opens. */
static struct trial try_on_type(const struct counter_list *list, const struct core_type *type)
{
    if (CPU_COUNT(&type->cpus) == 0)
        return try_here(list);
    cpu_set_t before;
    const bool has_entered = core_type_enter(type, &before);
    struct trial trial = try_here(list);
    if (has_entered)
        core_type_leave(&before);
    else if (trial.outcome == TRIAL_STARVED)
        trial.outcome = TRIAL_COUNTED;
    return trial;
}

struct trial pmu_trial(const struct counter_list *list)
{
    if (!list->core_types)
        return try_here(list);
    struct trial whole = {.outcome = TRIAL_COUNTED};
    for (size_t i = 0; i < list->core_types->count; i++) {
        const struct counter_part part = counter_part_of(list, i);
        const struct trial trial = try_on_type(&part.members, &list->core_types->items[i]);
        if (trial.outcome != TRIAL_COUNTED)
            return trial;
        counter_part_add(part.places, trial.counts, whole.counts, list->count);
    }
    return whole;
}

static struct trial try_software(trial_function *run_trial, bool with_kernel)
{
    const struct counter_list list = {
        .items = {{.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK}},
        .count = 1,
        .with_kernel = with_kernel,
    };
    return run_trial(&list);
}

bool pmu_permits(trial_function *run_trial, bool with_kernel)
{
    return try_software(run_trial, with_kernel).outcome != TRIAL_REFUSED;
}

static bool kernel_lists_core_pmu(void)
{
    glob_t found;
    const bool listed = glob(PMU_FOLDER "/{cpu*,*/cpus}", GLOB_BRACE, NULL, &found) == 0;
    globfree(&found);
    return listed;
}

static char *explain_denial(int cause)
{
    struct text why = {0};
    int64_t paranoid = 0;
    const bool has_perf = kernel_file_number("/proc/sys/kernel/perf_event_paranoid", &paranoid);
    if (cause == EACCES && paranoid >= PARANOID_REFUSES_ALL)
        text_add(&why,
                 "kernel.perf_event_paranoid is %" PRId64 ", which forbids counting; an "
                 "administrator can allow it with: sysctl kernel.perf_event_paranoid=2",
                 paranoid);
    else if (cause == ENOSYS && !has_perf)
        text_add(&why, "this kernel was built without perf_event_open");
    else if (cause != EMFILE && prctl(PR_GET_SECCOMP, 0, 0, 0, 0) > 0)
        text_add(&why, "a seccomp filter blocks perf_event_open, as containers do by default; "
                       "with Docker, add --cap-add PERFMON");
    else
        text_add(&why, "perf_event_open was refused: %s", strerror(cause));
    if (access(PMU_FOLDER, F_OK) == 0 && !kernel_lists_core_pmu())
        text_add(&why, " (though the kernel lists no hardware counters here either)");
    return text_take(&why);
}

char *pmu_obstacle(trial_function *run_trial, const struct core_types *core_types, bool is_virtual)
{
    const struct trial software = try_software(run_trial, false);
    if (software.outcome == TRIAL_REFUSED)
        return explain_denial(software.cause);
    const struct counter_list list = {
        .items = {{.type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_CPU_CYCLES}},
        .count = 1,
        .core_types = core_types,
    };
    const struct trial trial = run_trial(&list);
    if (trial.outcome == TRIAL_STARVED)
        return copy_text("the hardware counters are taken, perhaps by another profiler");
    if (trial.outcome == TRIAL_COUNTED)
        return trial.counts[0] ? NULL
                               : format_text("this %smachine's cycle counter reads zero",
                                             is_virtual ? "virtual " : "");
    if (core_types)
        return copy_text("this kernel cannot count cycles on each type of core; on Arm that needs "
                         "Linux 6.6");
    if (trial.cause != ENOENT && trial.cause != ENODEV && trial.cause != EOPNOTSUPP)
        return format_text("the kernel refused to count cycles: %s", strerror(trial.cause));
    return copy_text(is_virtual ? "this virtual machine has no hardware counters"
                                : "the kernel has no driver for this CPU's counters");
}
