#include "pa-collect/count/sockets.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-collect/os/kernel_file.h"
#include "pa-collect/perf/counter.h"

#define ENOUGH_RUNNING 0.99

/* One box, as read through one CPU. */
struct tap {
    int descriptor;
    uint32_t socket;
};

struct socket_event {
    const struct event *event;
    struct tap *taps;
    size_t tap_count;
    double scale;
};

struct socket_counters {
    struct socket_event *items;
    size_t count;
    bool takes_turns;
};

static int64_t number_in(char *path, int64_t otherwise)
{
    int64_t number;
    const bool is_there = kernel_file_number(path, &number);
    free(path);
    return is_there ? number : otherwise;
}

/* A last "_*" stands for a box's number: uncore_imc_free_running_0 is no uncore_imc box. */
static bool is_meant(const char *pattern, const char *name)
{
    const size_t stem = strcspn(pattern, "*?[");
    if (stem == 0 || !same_text(pattern + stem - 1, "_*"))
        return true;
    return !name[stem + strspn(name + stem, "0123456789")];
}

static bool open_box(struct socket_event *opened, const char *folder)
{
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = (uint32_t)number_in(format_text("%s/type", folder), -1),
        .config = opened->event->code,
        .config1 = opened->event->config1,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
    };
    char *path = format_text("%s/cpumask", folder);
    size_t count;
    uint32_t *cpus = kernel_file_cpu_list(path, &count);
    int descriptor = 0;
    for (size_t i = 0; i < count && descriptor >= 0; i++) {
        const int64_t socket = number_in(
            format_text("/sys/devices/system/cpu/cpu%u/topology/physical_package_id", cpus[i]), 0);
        descriptor = counter_open(&attributes, -1, (int)cpus[i], -1);
        if (descriptor >= 0)
            *APPEND(opened->taps, opened->tap_count) =
                (struct tap){descriptor, socket < 0 ? 0 : (uint32_t)socket};
    }
    const int cause = errno;
    free(cpus);
    free(path);
    errno = cause;
    return descriptor >= 0;
}

/* Joules a count, from the kernel's description of the event with this code; 0 if it has none. */
static double energy_scale(const char *folder, uint64_t code)
{
    char *pattern = format_text("%s/events/*.scale", folder);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    double scale = 0;
    for (size_t i = 0; i < found.gl_pathc && scale == 0; i++) {
        const char *path = found.gl_pathv[i];
        char text[128];
        kernel_file_read(text, sizeof text, "%.*s", (int)(strlen(path) - strlen(".scale")), path);
        if (!starts_with(text, "event=") || strtoull(text + strlen("event="), NULL, 0) != code)
            continue;
        kernel_file_read(text, sizeof text, "%s", path);
        text[strcspn(text, "\n")] = '\0';
        if (!parse_real(text, &scale))
            scale = 0;
    }
    globfree(&found);
    free(pattern);
    return scale;
}

static char *explain_refusal(int cause)
{
    if (cause == EACCES || cause == EPERM)
        return copy_text("counting a whole socket is not permitted; an administrator can allow it "
                         "with: sysctl kernel.perf_event_paranoid=0");
    return format_text("the kernel refused it: %s", strerror(cause));
}

/* On all of its boxes, since a part of the traffic would pass for the whole. Returns why not. */
static char *open_event(struct socket_event *opened)
{
    const struct event *event = opened->event;
    char *pattern = format_text(PMU_FOLDER "/%s", event->pmu);
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    char *obstacle = NULL;
    opened->scale = 1;
    for (size_t i = 0; i < found.gl_pathc && !obstacle; i++) {
        if (!is_meant(event->pmu, base_name(found.gl_pathv[i])))
            continue;
        if (!open_box(opened, found.gl_pathv[i]))
            obstacle = explain_refusal(errno);
        else if (same_text(event->unit, "J"))
            opened->scale = energy_scale(found.gl_pathv[i], event->code);
    }
    globfree(&found);
    free(pattern);
    if (!obstacle && opened->tap_count == 0)
        return format_text("the kernel lists no PMU %s, as in a virtual machine or without its "
                           "driver",
                           event->pmu);
    return obstacle || opened->scale > 0 ? obstacle
                                         : copy_text("the kernel does not give its unit");
}

static void close_event(const struct socket_event *opened)
{
    for (size_t i = 0; i < opened->tap_count; i++)
        close(opened->taps[i].descriptor);
    free(opened->taps);
}

char *socket_event_obstacle(const struct event *event)
{
    struct socket_event opened = {.event = event};
    char *obstacle = open_event(&opened);
    close_event(&opened);
    return obstacle;
}

struct socket_counters *socket_counters_open(const struct event *const *events, size_t count,
                                             bool takes_turns, struct warnings *warnings)
{
    struct socket_counters *counters = allocate(1, sizeof *counters);
    counters->takes_turns = takes_turns;
    for (size_t i = 0; i < count; i++) {
        struct socket_event opened = {.event = events[i]};
        char *obstacle = open_event(&opened);
        if (obstacle) {
            warnings_add(warnings, "%s is not counted: %s", events[i]->name, obstacle);
            close_event(&opened);
        } else {
            *APPEND(counters->items, counters->count) = opened;
        }
        free(obstacle);
    }
    return counters;
}

/* Scales each box's count to the whole time. Returns the least share of it that one counted. */
static double read_taps(const struct socket_event *opened, uint64_t *counts)
{
    double coverage = 1;
    for (size_t i = 0; i < opened->tap_count; i++) {
        struct {
            uint64_t count;
            struct counter_times times;
        } reading;
        if (read(opened->taps[i].descriptor, &reading, sizeof reading) != sizeof reading)
            return 0;
        const double running = (double)reading.times.running_ns;
        const double enabled = (double)reading.times.enabled_ns;
        counts[i] = reading.count;
        if (running >= ENOUGH_RUNNING * enabled)
            continue;
        if (running == 0)
            return 0;
        counts[i] = (uint64_t)fmin(round((double)reading.count * enabled / running), 0x1p63);
        coverage = fmin(coverage, running / enabled);
    }
    return coverage;
}

static void store(const struct socket_event *opened, const uint64_t *counts, double coverage,
                  struct run_info *info)
{
    struct arena keys = {0};
    const char *name = opened->event->name;
    for (size_t i = 0; i < opened->tap_count; i++) {
        const uint32_t socket = opened->taps[i].socket;
        uint64_t sum = 0;
        for (size_t other = 0; other < opened->tap_count; other++)
            sum += opened->taps[other].socket == socket ? counts[other] : 0;
        run_info_set(info, arena_format(&keys, "socket.%u.%s", socket, name), "%" PRIu64, sum);
    }
    if (opened->scale != 1)
        run_info_set(info, arena_format(&keys, "socket_scale.%s", name), "%.17g", opened->scale);
    if (coverage < 1)
        run_info_set(info, arena_format(&keys, "socket_coverage.%s", name), "%.6g", coverage);
    arena_free(&keys);
}

void socket_counters_close(struct socket_counters *counters, struct run_info *info,
                           struct warnings *warnings)
{
    for (size_t i = 0; i < counters->count; i++) {
        const struct socket_event *opened = &counters->items[i];
        uint64_t *counts = allocate(opened->tap_count, sizeof *counts);
        const double coverage = read_taps(opened, counts);
        if (coverage == 1 || (counters->takes_turns && coverage > 0))
            store(opened, counts, coverage, info);
        else if (counters->takes_turns)
            warnings_add(warnings,
                         "%s got no turn on the socket's counters, and is left out; --rerun gives "
                         "it a run of its own",
                         opened->event->name);
        else
            warnings_add(warnings,
                         "%s had to share the socket's counters, and is left out; stop any other "
                         "profiler on this node",
                         opened->event->name);
        free(counts);
        close_event(opened);
    }
    free(counters->items);
    free(counters);
}
