/* Doubts about an execution that the user should hear of while the run goes on. */
#ifndef PA_COLLECT_RUN_CHECKS_H
#define PA_COLLECT_RUN_CHECKS_H

#include "pa-collect/plan/setup.h"
#include "pa-collect/store/folder.h"

/* What the program did when it first ran. Starts as {0}. */
struct earlier_work {
    uint32_t pass;
    uint64_t instructions; /* of that pass, or 0 */
    uint64_t cpu_ns;       /* of the first counting pass that this collector ran, or 0 */
};

void earlier_work_note_stored(struct earlier_work *work, uint32_t pass,
                              const struct stored_pass *stored);
/* Warns if the execution plainly did other work. `info` is that of its first pass. */
void earlier_work_compare(struct earlier_work *work, const struct planned_execution *planned,
                          const struct thread_table *threads, const struct run_info *info,
                          struct warnings *warnings);
void check_survivors(const struct thread_table *table, struct warnings *warnings);

#endif
