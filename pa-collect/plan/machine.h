/* Facts about the machine, and about this process's place on it. */
#ifndef PA_COLLECT_PLAN_MACHINE_H
#define PA_COLLECT_PLAN_MACHINE_H

#include <stdint.h>
#include <sys/utsname.h>

#include "core/util/error.h"
#include "pa-collect/os/job_place.h"
#include "pa-collect/perf/core_types.h"

struct machine {
    char *cpuinfo; /* the text of /proc/cpuinfo */
    char *cpu_model;
    struct utsname system;
    uint32_t usable_cpus;
    uint32_t vector_bits; /* 0 unless the length is chosen at run time, as with SVE */
    uint32_t line_bytes;  /* of the L1 data cache; 0 if unknown */
    struct job_place job;
    bool is_virtual;
    bool has_smt;
    bool has_watchdog;         /* the NMI watchdog, which can hold a counter */
    bool is_unknown_to_kernel; /* whose driver then has only Intel's architectural rules */
    struct core_types core_types;
    uint32_t *cpu_groups; /* each CPU's NUMA node */
    uint32_t cpu_count;
};

/* The caller frees `machine` either way. */
bool machine_read(struct machine *machine, struct error *error);
void machine_free(struct machine *machine);

#endif
