/* The exact pass's counts file: docs/run-folder.md. */
#ifndef PA_COLLECT_EXACT_COLUMNS_H
#define PA_COLLECT_EXACT_COLUMNS_H

#include "pa-collect/exact/miss_rates.h"
#include "pa-collect/exact/regions.h"

struct exact_rows {
    const struct thread_list *threads; /* NULL for one row for the whole process */
    const struct execution *execution;
    const struct region_plan *regions;
    const uint32_t *native_numbers; /* of the execution's threads */
    const struct miss_rates *rates;
};

void columns_write_counts(struct census *census, const struct exact_rows *rows,
                          struct pass_output *output);

#endif
