/* The keys of a pass's info file: docs/run-folder.md. */
#ifndef PA_COLLECT_RUN_PASS_INFO_H
#define PA_COLLECT_RUN_PASS_INFO_H

#include "pa-collect/run/measurement.h"

struct pass_record {
    uint32_t pass;
    bool leads; /* it is the first of its execution */
    const struct pass_output *output;
    const struct measurement *measurement; /* NULL if the program was not measured */
    const struct warnings *earlier_warnings;
    uint64_t duration_ns; /* with all that the collector did for it */
};

void pass_info_describe(const struct pass_record *record, const struct setup *setup,
                        const struct run_info *identity, struct run_info *info);

#endif
