#include "pa-collect/perf/counter.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/descriptors.h"
#include "pa-collect/os/kernel_file.h"
#include "pa-collect/perf/parts.h"
#include "pa-collect/perf/user_reads.h"

/* The parts of a running thread's group are started and read a moment apart. */
#define PARTS_SKEW_NS (200 * MICROSECOND_NS)
enum { PARTS_SKEW_DIVISOR = 200 };

struct open_part {
    size_t count;
    int descriptors[MOST_COUNTERS];
    uint8_t places[MOST_COUNTERS];
};

struct counter_group {
    size_t count;
    bool is_hybrid;
    size_t part_count;
    struct open_part parts[];
};

const struct counter counter_of_nothing = {.type = PERF_TYPE_SOFTWARE,
                                           .config = PERF_COUNT_SW_DUMMY};

bool counter_is_hardware(const struct counter *counter)
{
    return counter->type != PERF_TYPE_SOFTWARE;
}

size_t counter_list_hardware_count(const struct counter_list *list)
{
    size_t count = 0;
    while (count < list->count && counter_is_hardware(&list->items[count]))
        count++;
    return count;
}

bool counter_list_has_shares(const struct counter_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].is_share)
            return true;
    return false;
}

struct perf_event_attr counter_attributes(const struct counter *counter, bool with_kernel)
{
    /* A migration happens in the kernel, so without it the count would always be zero. */
    const bool needs_kernel =
        !counter_is_hardware(counter) && counter->config == PERF_COUNT_SW_CPU_MIGRATIONS;
    return (struct perf_event_attr){
        .size = sizeof(struct perf_event_attr),
        .type = counter->type,
        .config = counter->config,
        .config1 = counter->config1,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .exclude_kernel = !with_kernel && !needs_kernel,
        .exclude_hv = !with_kernel,
    };
}

int counter_open(struct perf_event_attr *attributes, pid_t tid, int cpu, int leader)
{
    return descriptors_keep(
        (int)syscall(SYS_perf_event_open, attributes, tid, cpu, leader, PERF_FLAG_FD_CLOEXEC));
}

bool counter_cpu_is_online(int cpu)
{
    int64_t online = 1;
    char *path = format_text("/sys/devices/system/cpu/cpu%d/online", cpu);
    kernel_file_number(path, &online);
    free(path);
    return online != 0;
}

static bool open_part(struct open_part *opened, const struct counter_part *part, pid_t tid,
                      bool at_exec)
{
    const struct counter_list *list = &part->members;
    memcpy(opened->places, part->places, sizeof opened->places);
    for (size_t i = 0; i < list->count; i++) {
        struct perf_event_attr attributes = counter_attributes(&list->items[i], list->with_kernel);
        attributes.read_format |= PERF_FORMAT_GROUP;
        attributes.config1 |= counter_is_hardware(&list->items[i]) ? user_reads_config() : 0;
        attributes.disabled = i == 0; /* so that all start together */
        attributes.enable_on_exec = i == 0 && at_exec;
        attributes.exclusive = i == 0 && list->is_exclusive;
        const int descriptor = counter_open(&attributes, tid, -1, i ? opened->descriptors[0] : -1);
        if (descriptor < 0)
            return false;
        opened->descriptors[opened->count++] = descriptor;
    }
    return true;
}

static bool start_parts(struct counter_group *group, const struct counter_list *list, pid_t tid,
                        bool at_exec)
{
    for (size_t i = 0; i < group->part_count; i++) {
        const struct counter_part part = counter_part_of(list, i);
        if (!open_part(&group->parts[i], &part, tid, at_exec))
            return false;
    }
    for (size_t i = 0; !at_exec && i < group->part_count; i++)
        if (ioctl(group->parts[i].descriptors[0], PERF_EVENT_IOC_ENABLE, 0) != 0)
            return false;
    return true;
}

static struct counter_group *open_group(const struct counter_list *list, pid_t tid, bool at_exec)
{
    const size_t part_count = counter_part_count(list);
    struct counter_group *group = allocate(1, sizeof *group + part_count * sizeof *group->parts);
    group->count = list->count;
    group->is_hybrid = list->core_types != NULL;
    group->part_count = part_count;
    if (start_parts(group, list, tid, at_exec))
        return group;
    const int cause = errno;
    counter_group_close(group);
    errno = cause;
    return NULL;
}

struct counter_group *counter_group_open(const struct counter_list *list, pid_t tid)
{
    return open_group(list, tid, false);
}

struct counter_group *counter_group_open_at_exec(const struct counter_list *list, pid_t tid)
{
    return open_group(list, tid, true);
}

static bool add_part(const struct open_part *part, size_t count, struct counter_reading *sum)
{
    struct {
        uint64_t count;
        struct counter_times times;
        uint64_t values[MOST_COUNTERS];
    } reading;
    if (read(part->descriptors[0], &reading, sizeof reading) <= 0 || reading.count != part->count)
        return false;
    counter_part_add(part->places, reading.values, sum->counts, count);
    sum->times.enabled_ns = amount_max(sum->times.enabled_ns, reading.times.enabled_ns);
    sum->times.running_ns += reading.times.running_ns;
    return true;
}

bool counter_times_are_whole(struct counter_times times)
{
    const uint64_t skew_ns = amount_max(PARTS_SKEW_NS, times.enabled_ns / PARTS_SKEW_DIVISOR);
    return times.running_ns > 0 && times.running_ns + skew_ns >= times.enabled_ns;
}

bool counter_group_read(const struct counter_group *group, uint64_t *counts,
                        struct counter_times *times)
{
    struct counter_reading sum = {0};
    for (size_t i = 0; i < group->part_count; i++)
        if (!add_part(&group->parts[i], group->count, &sum))
            return false;
    memcpy(counts, sum.counts, group->count * sizeof *counts);
    *times = sum.times;
    if (group->is_hybrid)
        times->running_ns = counter_times_are_whole(*times) ? times->enabled_ns : 0;
    return true;
}

size_t counter_group_descriptors(const struct counter_group *group, int *descriptors)
{
    if (!group->is_hybrid) {
        memcpy(descriptors, group->parts[0].descriptors, group->count * sizeof *descriptors);
        return group->count;
    }
    for (size_t i = 0; i < group->part_count; i++)
        descriptors[i] = group->parts[i].descriptors[0];
    return group->part_count;
}

void counter_group_close(struct counter_group *group)
{
    for (size_t i = 0; group && i < group->part_count; i++)
        while (group->parts[i].count > 0)
            close(group->parts[i].descriptors[--group->parts[i].count]);
    free(group);
}
