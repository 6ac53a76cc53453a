/* Tells the system's and the compilers' code from the user's own, by where it lies. */
#ifndef PA_COLLECT_CODE_SYSTEM_CODE_H
#define PA_COLLECT_CODE_SYSTEM_CODE_H

#include <stdbool.h>

bool is_system_header(const char *file);
bool is_system_library(const char *object_path);

#endif
