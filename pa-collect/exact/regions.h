/* Which regions get exact counts. Each begin and end stops the thread, to book its counts. */
#ifndef PA_COLLECT_EXACT_REGIONS_H
#define PA_COLLECT_EXACT_REGIONS_H

#include "pa-collect/exact/native.h"
#include "pa-collect/instrument/execution.h"

/* Starts as {0}. */
struct region_plan {
    struct names left_out; /* they are entered too often */
    uint64_t expected_ns;
    bool was_told; /* libparegion announced its changes */
};

/* For the time that the budget has to spare. The caller frees `left_out`. */
struct region_plan exact_regions_plan(const struct native_run *native, uint64_t spare_ns);
bool exact_regions_is_counted(const struct region_plan *plan, const struct execution *execution,
                              uint32_t region);
void exact_regions_warn(const struct region_plan *plan, struct execution *execution);

#endif
