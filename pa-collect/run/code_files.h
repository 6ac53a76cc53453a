/* The programs and libraries that a pass ran, so that a later one notices if any is rebuilt. */
#ifndef PA_COLLECT_RUN_CODE_FILES_H
#define PA_COLLECT_RUN_CODE_FILES_H

#include <time.h>

#include "core/counts/run_folder.h"

/* Sets the keys code.N. A file that was written after `started` is the program's own product. */
void code_files_describe(const struct names *paths, struct timespec started, struct run_info *info);
/* The first file that has changed, in words, for the caller to free; or NULL. `checked` gathers
 * those that need no second look. */
char *code_files_difference(const struct run_info *stored, struct names *checked);

#endif
