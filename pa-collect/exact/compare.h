/* Whether the program did the same work when it was counted as at its own speed. Each function
 * returns the evidence against that, for the caller to free, or NULL. */
#ifndef PA_COLLECT_EXACT_COMPARE_H
#define PA_COLLECT_EXACT_COMPARE_H

#include "pa-collect/census/census.h"
#include "pa-collect/exact/native.h"
#include "pa-collect/launch/changed_files.h"

/* Of the run that was counted. */
struct counted_times {
    uint64_t elapsed_ns;
    uint64_t cpu_ns;
    uint64_t collector_ns; /* our own CPU time, some of which the program waited for */
};

char *compare_find_other_work(const struct native_run *native, const struct census *census,
                              const struct counted_times *times);
/* `watch` began just before the run that was counted. */
char *compare_find_unwritten_file(const struct native_run *native, struct file_watch *watch);
/* Work that other threads did. `native_numbers` has the first pass's number of each thread. */
char *compare_find_moved_work(const struct native_run *native, struct census *census,
                              const uint32_t *native_numbers);

#endif
