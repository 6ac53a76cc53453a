/* Finds the counter files among the paths given, and hands each to its reader. */
#ifndef REPORT_READ_INPUTS_H
#define REPORT_READ_INPUTS_H

#include "core/counts/counts.h"

/* All paths are parts of one run. The caller frees the run either way. */
bool inputs_read(const char *const *paths, size_t count, struct run *run, struct error *error);

/* Whether the file holds counts, which an output must never replace. */
bool inputs_is_counter_file(const char *path);

#endif
