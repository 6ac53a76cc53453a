/* Tells the system's and the compilers' code from the user's own, by where it lies. */
#ifndef PA_COLLECT_CODE_SYSTEM_CODE_H
#define PA_COLLECT_CODE_SYSTEM_CODE_H

#include "pa-collect/code/object.h"

bool is_system_header(const char *file);
bool is_system_library(const char *object_path);
/* None for the system's code, whose debug information is slow to read and whose lines are not the
 * user's to change. `is_program` tells whether code with no lines counts as the user's own. */
struct line_stack own_line_stack(struct code_place place, bool *is_program);

#endif
