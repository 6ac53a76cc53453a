/* Writes a pass's files: docs/run-folder.md. */
#ifndef PA_COLLECT_STORE_PASS_FILES_H
#define PA_COLLECT_STORE_PASS_FILES_H

#include "core/model/model.h"
#include "pa-collect/store/counts_file.h"

struct pass_files {
    const char *folder;
    uint32_t pass;
    const struct pass_output *output;
    const struct row_context *context;
    const struct model *model;
    struct run_info *info; /* gets the number of each table's rows */
    bool replaces;         /* an unfinished or skipped copy of the pass is there */
};

/* The caller holds the pass's claim. */
bool pass_files_write(const struct pass_files *files, struct error *error);

#endif
