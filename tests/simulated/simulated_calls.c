/* The calls that the linker diverts. A core's event that the rules admit becomes a real count of
 * page faults, tied to the CPU of its core type, so reading, times and regions are the kernel's
 * own. A socket's event counts 1000 times its code, plus its PMU's type, plus 100 times its CPU. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/util/text.h"
#include "core/util/text_file.h"
#include "pa-collect/os/kernel_file.h"
#include "pa-collect/perf/core_types.h"
#include "tests/simulated/simulated.h"

#define REAL(name) __asm__("__real_" #name)
#define WRAP(name) __asm__("__wrap_" #name)

long real_syscall(long number, ...) REAL(syscall);
int real_ioctl(int descriptor, unsigned long request, ...) REAL(ioctl);
ssize_t real_read(int descriptor, void *bytes, size_t size) REAL(read);
int real_open(const char *path, int flags, ...) REAL(open);
int real_glob(const char *pattern, int flags, void *on_error, glob_t *found) REAL(glob);
enum text_file_status real_text_file_read(const char *path, char **text, struct error *error)
    REAL(text_file_read);

long simulated_syscall(long number, long a, long b, long c, long d, long e, long f) WRAP(syscall);
int simulated_ioctl(int descriptor, unsigned long request, long argument) WRAP(ioctl);
ssize_t simulated_read(int descriptor, void *bytes, size_t size) WRAP(read);
int simulated_open(const char *path, int flags, mode_t mode) WRAP(open);
int simulated_glob(const char *pattern, int flags, void *on_error, glob_t *found) WRAP(glob);
enum text_file_status simulated_text_file_read(const char *path, char **text, struct error *error)
    WRAP(text_file_read);

void simulated_kernel_run(const struct kernels *kernels, const struct kernel *kernel)
    WRAP(kernel_run);

enum { MOST_DESCRIPTORS = 1024, TYPE_SHIFT = 32, GROUP_HEADER_WORDS = 3 };

/* By the leader's descriptor. */
static struct led_group {
    struct simulated_pmu pmu;
    struct simulated_group members;
    int64_t type;
    int cpu;
    bool is_programs;
    bool is_dead[MOST_MEMBERS];
    uint64_t of_kernels[MOST_MEMBERS];
} groups[MOST_DESCRIPTORS];

static const char *root(void)
{
    const char *folder = getenv("SIMULATED_ROOT");
    if (!folder)
        abort();
    return folder;
}

static const char *diverted(const char *path, char own[PATH_MAX])
{
    snprintf(own, PATH_MAX, "%s%s", root(), path);
    const bool is_kernels = starts_with(path, "/sys/") || starts_with(path, "/proc/");
    return is_kernels && access(own, F_OK) == 0 ? own : path;
}

static int forget(int descriptor)
{
    if (descriptor >= 0 && descriptor < MOST_DESCRIPTORS)
        memset(&groups[descriptor], 0, sizeof *groups);
    return descriptor;
}

int simulated_open(const char *path, int flags, mode_t mode)
{
    char own[PATH_MAX];
    return forget(real_open(diverted(path, own), flags, mode));
}

enum text_file_status simulated_text_file_read(const char *path, char **text, struct error *error)
{
    char own[PATH_MAX];
    return real_text_file_read(diverted(path, own), text, error);
}

int simulated_glob(const char *pattern, int flags, void *on_error, glob_t *found)
{
    char own[PATH_MAX];
    const char *prefix = starts_with(pattern, PMU_FOLDER) ? root() : "";
    snprintf(own, sizeof own, "%s%s", prefix, pattern);
    const int result = real_glob(own, flags, on_error, found);
    for (size_t i = 0; result == 0 && i < found->gl_pathc; i++) {
        const char *rest = found->gl_pathv[i] + strlen(prefix);
        memmove(found->gl_pathv[i], rest, strlen(rest) + 1);
    }
    return result;
}

static int64_t number_in(const char *folder, const char *name, int64_t otherwise)
{
    char text[64];
    return kernel_file_read(text, sizeof text, "%s/%s", folder, name) ? strtoll(text, NULL, 10)
                                                                      : otherwise;
}

struct listed_pmu {
    int64_t type;
    int cpu; /* the first of a core type; else -1 */
    struct simulated_pmu core;
};

static const struct listed_pmu *find_pmu(int64_t type)
{
    static struct listed_pmu pmus[MOST_MEMBERS];
    static size_t count;
    glob_t found = {0};
    if (count == 0)
        simulated_glob(PMU_FOLDER "/*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc && count < MOST_MEMBERS; i++) {
        struct listed_pmu *pmu = &pmus[count++];
        const char *folder = found.gl_pathv[i];
        pmu->type = number_in(folder, "type", -1);
        pmu->cpu = (int)number_in(folder, "cpus", -1);
        char *kind = pmu->core.kind;
        if (!kernel_file_read(kind, sizeof pmu->core.kind, "%s/kind", folder))
            continue;
        pmu->core.counters = (uint32_t)strtoul(kind + strcspn(kind, " "), NULL, 10);
        kind[strcspn(kind, " ")] = '\0';
    }
    globfree(&found);
    for (size_t i = 0; i < count; i++)
        if (pmus[i].type == type)
            return &pmus[i];
    return NULL;
}

static int refuse(int cause)
{
    errno = cause;
    return -1;
}

static int open_of_socket(const struct perf_event_attr *event, pid_t tid, int cpu)
{
    if (tid != -1 || cpu < 0 || event->exclude_kernel || event->exclude_hv)
        return refuse(EINVAL);
    if (number_in("/proc/sys/kernel", "perf_event_paranoid", 2) > 0)
        return refuse(EACCES);
    const uint64_t reading[] = {1000 * event->config + event->type + 100 * (uint64_t)cpu, 100,
                                (uint64_t)number_in(root(), "socket_running", 100)};
    const int descriptor = forget(memfd_create("socket", MFD_CLOEXEC));
    return pwrite(descriptor, reading, sizeof reading, 0) < 0 ? -1 : descriptor;
}

/* As a hypervisor does, by the event's number. The file has those in hexadecimal that it denies,
 * or after a '!' the only ones that it allows. */
static bool is_filtered(uint64_t code)
{
    char text[256];
    if (!kernel_file_read(text, sizeof text, "%s/filter", root()))
        return false;
    const bool allows = text[0] == '!';
    for (char *rest = text + allows; isxdigit((unsigned char)*rest); rest += *rest == ' ')
        if (strtoull(rest, &rest, 16) == (code & 0xff))
            return !allows;
    return allows;
}

/* Members beyond the file live_counters stay at 0. With kernels_only, our own thread's events count
 * nothing but the kernels' work. */
static int open_of_core(struct perf_event_attr event, const struct listed_pmu *pmu, uint64_t code,
                        const long *call)
{
    const int leader = (int)call[3];
    if (leader >= MOST_DESCRIPTORS || (leader >= 0 && groups[leader].type != pmu->type))
        return refuse(EINVAL);
    struct led_group group = {.pmu = pmu->core, .type = pmu->type, .cpu = pmu->cpu};
    if (leader >= 0)
        group = groups[leader];
    group.members.codes[group.members.count] = code;
    group.members.extras[group.members.count++] = event.config1;
    if (!simulated_schedule(&group.pmu, &group.members))
        return refuse(EINVAL);
    const bool is_dead =
        is_filtered(code) || simulated_general_counters(&group.pmu, &group.members) >
                                 (size_t)number_in(root(), "live_counters", MOST_MEMBERS);
    const bool is_quiet = call[1] == 0 && !simulated_is_cycles(&group.pmu, code) &&
                          number_in(root(), "kernels_only", 0);
    group.is_dead[group.members.count - 1] = is_dead;
    group.is_programs |= call[1] > 0 && simulated_is_share(code);
    event.type = PERF_TYPE_SOFTWARE;
    event.config = is_dead || is_quiet ? PERF_COUNT_SW_DUMMY : PERF_COUNT_SW_PAGE_FAULTS;
    event.config1 = 0;
    const int descriptor = forget((int)real_syscall(
        SYS_perf_event_open, &event, call[1], pmu->cpu < 0 ? call[2] : pmu->cpu, leader, call[4]));
    if (descriptor >= 0 && descriptor < MOST_DESCRIPTORS)
        groups[leader >= 0 ? leader : descriptor] = group;
    return descriptor;
}

static int open_event(const struct perf_event_attr *event, const long *call)
{
    if (event->type == PERF_TYPE_SOFTWARE) {
        const int leader = (int)call[3];
        const struct listed_pmu *pmu =
            leader >= 0 && groups[leader].members.count ? find_pmu(groups[leader].type) : NULL;
        return forget((int)real_syscall(SYS_perf_event_open, event, call[1],
                                        pmu && pmu->cpu >= 0 ? pmu->cpu : call[2], leader,
                                        call[4]));
    }
    const bool is_generic = event->type == PERF_TYPE_HARDWARE || event->type == PERF_TYPE_HW_CACHE;
    const uint32_t named = is_generic ? (uint32_t)(event->config >> TYPE_SHIFT) : event->type;
    const struct listed_pmu *pmu = find_pmu(named ? named : PERF_TYPE_RAW);
    if (!pmu || event->sample_period)
        return refuse(ENOENT);
    if (!pmu->core.counters)
        return open_of_socket(event, (pid_t)call[1], (int)call[2]);
    const uint64_t code =
        is_generic ? simulated_generic_code(&pmu->core, event->type, (uint32_t)event->config)
                   : event->config;
    return code ? open_of_core(*event, pmu, code, call) : refuse(ENOENT);
}

long simulated_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    if (number != SYS_perf_event_open)
        return real_syscall(number, a, b, c, d, e, f);
    const struct perf_event_attr *event;
    memcpy(&event, &a, sizeof a);
    return open_event(event, (const long[]){a, (int)b, (int)c, (int)d, e});
}

/* So that a trial counts something. */
static void fault_once(void)
{
    char *page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED)
        abort();
    *(volatile char *)page = 1;
    munmap(page, 1);
}

/* The watchdog counts for nothing when a group is opened. It only keeps the group from running. */
int simulated_ioctl(int descriptor, unsigned long request, long argument)
{
    if (request == PERF_EVENT_IOC_ENABLE && descriptor < MOST_DESCRIPTORS &&
        groups[descriptor].members.count && number_in("/proc/sys/kernel", "nmi_watchdog", 0)) {
        struct led_group group = groups[descriptor];
        group.members.codes[group.members.count++] =
            simulated_generic_code(&group.pmu, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
        if (!simulated_schedule(&group.pmu, &group.members))
            return 0;
    }
    const int result = real_ioctl(descriptor, request, argument);
    if (request == PERF_EVENT_IOC_ENABLE)
        fault_once();
    return result;
}

/* Each reading of a program's shares adds a byte to the file share_readings. */
ssize_t simulated_read(int descriptor, void *bytes, size_t size)
{
    if (descriptor < 0 || descriptor >= MOST_DESCRIPTORS)
        return real_read(descriptor, bytes, size);
    const struct led_group *group = &groups[descriptor];
    if (group->is_programs) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/share_readings", root());
        FILE *log = fopen(path, "ae");
        if (!log || fputc('.', log) == EOF || fclose(log) != 0)
            abort();
    }
    const ssize_t length = real_read(descriptor, bytes, size);
    for (size_t i = 0; length > 0 && i < group->members.count; i++)
        if ((GROUP_HEADER_WORDS + i + 1) * sizeof(uint64_t) <= (size_t)length)
            ((uint64_t *)bytes)[GROUP_HEADER_WORDS + i] += group->of_kernels[i];
    return length;
}

/* The file halved_event holds the number of an event that counts half of what it should. */
void simulated_kernel_run(const struct kernels *kernels, const struct kernel *kernel)
{
    (void)kernels;
    const uint64_t halved = (uint64_t)number_in(root(), "halved_event", -1);
    for (struct led_group *group = groups; group < groups + MOST_DESCRIPTORS; group++) {
        for (size_t i = 0; i < group->members.count; i++) {
            const uint64_t code = group->members.codes[i];
            if (!group->is_dead[i] && (group->cpu < 0 || group->cpu == sched_getcpu()))
                group->of_kernels[i] +=
                    simulated_count(&group->pmu, code, kernel) >> ((code & 0xff) == halved);
        }
    }
}
