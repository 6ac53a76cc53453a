/* Writes a pass's files: docs/run-folder.md. */
#ifndef PA_COLLECT_STORE_PASS_FILES_H
#define PA_COLLECT_STORE_PASS_FILES_H

#include "pa-collect/run/pass.h"

struct pass_files {
    const char *folder;
    const struct pass_result *result;
    struct run_info *info; /* gets the number of each table's rows */
    bool replaces;         /* an unfinished or skipped copy of the pass is there */
};

/* The caller holds the pass's claim. */
bool pass_files_write(const struct pass_files *files, const struct setup *setup,
                      struct error *error);

#endif
