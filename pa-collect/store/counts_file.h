/* A pass's counts file: docs/run-folder.md. */
#ifndef PA_COLLECT_STORE_COUNTS_FILE_H
#define PA_COLLECT_STORE_COUNTS_FILE_H

#include "pa-collect/store/pass_output.h"
#include "pa-collect/threads/machine_loss.h"

/* What the rows of one execution have in common. */
struct row_context {
    uint32_t rank;
    const uint32_t *cpu_groups; /* by CPU */
    uint32_t cpu_count;
    uint64_t start_ns; /* the program's */
    struct machine_loss loss;
    bool has_intervals;
};

void counts_file_write(const struct pass_output *output, const struct row_context *context,
                       FILE *file);

#endif
