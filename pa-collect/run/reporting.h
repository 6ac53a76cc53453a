/* --report: going on to pa-report. */
#ifndef PA_COLLECT_RUN_REPORTING_H
#define PA_COLLECT_RUN_REPORTING_H

#include "pa-collect/plan/options.h"

/* Checks what would make the report fail only after the passes. Returns pa-report's path, for the
 * caller to free. */
char *reporting_prepare(const struct collect_options *options, struct error *error);
/* Unless the run was interrupted: runs `reporter`, or if that is NULL, says how to. */
bool reporting_conclude(const char *reporter, const struct collect_options *options, char *folder,
                        int exit_status, struct error *error);

#endif
