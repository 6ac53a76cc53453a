/* The keys of a pass's info file: docs/run-folder.md. */
#ifndef PA_COLLECT_RUN_PASS_INFO_H
#define PA_COLLECT_RUN_PASS_INFO_H

#include "pa-collect/run/pass.h"

void pass_info_describe(const struct pass_result *result, const struct setup *setup,
                        const struct run_info *identity, struct run_info *info);

#endif
