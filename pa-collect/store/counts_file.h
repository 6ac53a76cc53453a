/* A pass's counts file: docs/run-folder.md. */
#ifndef PA_COLLECT_STORE_COUNTS_FILE_H
#define PA_COLLECT_STORE_COUNTS_FILE_H

#include "pa-collect/run/pass.h"

/* Returns the number of rows, without the header. */
size_t counts_file_write(const struct pass_result *result, const struct setup *setup, FILE *file);

#endif
