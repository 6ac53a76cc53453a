/* An event as perf prints it, taken apart: cpu_core/cycles/u, cycles:u, CAS_COUNT [uncore_imc_0].
 */
#ifndef REPORT_READ_PERF_EVENT_H
#define REPORT_READ_PERF_EVENT_H

#include "core/util/memory.h"

/* A row of a table of figures has no count, so one of this event gives its place and stamp. */
#define PERF_TABLE_ROW_EVENT "table-row"

enum perf_privilege {
    PERF_USER_AND_KERNEL,
    PERF_USER_ONLY,
    PERF_KERNEL_ONLY,
    PERF_PRIVILEGE_COUNT
};

struct perf_event {
    const char *name; /* with any terms that change what it counts, as in "name,cmask=2" */
    const char *pmu;  /* NULL for the one PMU of the cores */
    enum perf_privilege privilege;
    bool is_core_type; /* the PMU is that of one type of core */
    bool is_socket_wide;
    bool is_software; /* it takes no counter */
};

/* Its strings live in the arena. */
struct perf_event perf_event_parse(struct arena *arena, const char *printed);

#endif
