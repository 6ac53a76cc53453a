/* Events as perf_event_open takes them, and a group of them on one thread. */
#ifndef PA_COLLECT_PERF_COUNTER_H
#define PA_COLLECT_PERF_COUNTER_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "pa-collect/perf/core_types.h"

enum { MOST_COUNTERS = 48 };

struct counter {
    const char *name; /* its column in the counts file */
    uint32_t type;    /* PERF_TYPE_... */
    uint64_t config;
    uint64_t config1;
    const char *core_type; /* on a hybrid CPU, the one that has it; NULL if all do */
    uint32_t fixed_bit;    /* 1 << N if it has fixed counter N */
    bool is_view;          /* one core type's part of an earlier counter with the same codes */
    bool is_share;         /* the kernel works it out as a coarse share of its leader's count */
};

extern const struct counter counter_of_nothing;

/* What one pass counts. Hardware events come first, and the very first leads the group. */
struct counter_list {
    struct counter items[MOST_COUNTERS];
    size_t count;
    bool with_kernel;
    const struct core_types *core_types; /* NULL unless the CPU is hybrid */
    bool is_exclusive;                   /* it never runs beside another group of the thread */
};

bool counter_is_hardware(const struct counter *counter);
size_t counter_list_hardware_count(const struct counter_list *list);
bool counter_list_has_shares(const struct counter_list *list);

struct perf_event_attr counter_attributes(const struct counter *counter, bool with_kernel);
/* perf_event_open. A `cpu` or `leader` of -1 means any CPU, or no leader. */
int counter_open(struct perf_event_attr *attributes, pid_t tid, int cpu, int leader);
bool counter_cpu_is_online(int cpu);

struct counter_times {
    uint64_t enabled_ns;
    uint64_t running_ns;
};

struct counter_reading {
    struct counter_times times;
    uint64_t counts[MOST_COUNTERS];
};

struct counter_group;

/* Starts counting on a thread, or on the caller for 0. Returns NULL and sets errno on failure. */
struct counter_group *counter_group_open(const struct counter_list *list, pid_t tid);
/* The same, but it starts at the thread's next exec. */
struct counter_group *counter_group_open_at_exec(const struct counter_list *list, pid_t tid);
/* Totals since it was opened, one for each counter; they outlast the thread. Core types'
 * counts cannot be scaled, so if theirs leave out some of the time, the running time is 0. */
bool counter_group_read(const struct counter_group *group, uint64_t *counts,
                        struct counter_times *times);
/* Its members', the leader's first; or on a hybrid CPU each part's leader's. They stay the group's
 * own. Returns how many there are. */
size_t counter_group_descriptors(const struct counter_group *group, int *descriptors);
/* Whether counts that ran this long between them, one type of core at a time, missed nothing. */
bool counter_times_are_whole(struct counter_times times);
/* Accepts NULL. */
void counter_group_close(struct counter_group *group);

#endif
