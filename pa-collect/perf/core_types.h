/* The kinds of core of a hybrid CPU, each of which has a PMU of its own. */
#ifndef PA_COLLECT_PERF_CORE_TYPES_H
#define PA_COLLECT_PERF_CORE_TYPES_H

#include <sched.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PMU_FOLDER "/sys/bus/event_source/devices"

enum { MOST_CORE_TYPES = 4, CORE_TYPE_NAME_BYTES = 64 };

struct core_type {
    char name[CORE_TYPE_NAME_BYTES];
    uint32_t perf_type; /* 0 where the kernel knows of no types */
    cpu_set_t cpus;
};

/* Empty where all cores are alike. */
struct core_types {
    struct core_type items[MOST_CORE_TYPES];
    size_t count;
};

struct core_types core_types_find(void);
/* Its place in `items`, or NO_INDEX. */
uint32_t core_types_index(const struct core_types *types, const char *name);
/* Moves the caller to such a core, and gives the CPUs that it had. False if it may use none. */
bool core_type_enter(const struct core_type *type, cpu_set_t *before);
void core_type_leave(const cpu_set_t *before);

#endif
