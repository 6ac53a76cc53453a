/* Holds the counts against the native run, since a program may behave otherwise under Valgrind. */
#ifndef PA_COLLECT_EXACT_COMPARE_H
#define PA_COLLECT_EXACT_COMPARE_H

#include "pa-collect/exact/census.h"
#include "pa-collect/exact/native.h"
#include "pa-collect/launch/changed_files.h"

/* Each gives its evidence as a clause for the caller to free, or NULL if there is none. */
char *compare_find_other_work(const struct native_run *native, const struct census *census,
                              bool was_simulated, uint64_t valgrind_cpu_ns);
/* `watch` began just before the run under Valgrind. */
char *compare_find_unwritten_file(const struct native_run *native, struct file_watch *watch);
/* The visits' threads must be those of `native`. */
char *compare_find_moved_work(const struct native_run *native, const struct census *census);

#endif
