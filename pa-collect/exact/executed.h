/* The exact pass's `executed` table: docs/run-folder.md. */
#ifndef PA_COLLECT_EXACT_EXECUTED_H
#define PA_COLLECT_EXACT_EXECUTED_H

#include "pa-collect/census/census.h"
#include "pa-collect/exact/native.h"

void executed_write(const struct census *census, const struct native_run *native,
                    struct pass_output *output);

#endif
