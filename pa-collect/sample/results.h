/* The sampling pass's counts columns and tables: docs/run-folder.md. */
#ifndef PA_COLLECT_SAMPLE_RESULTS_H
#define PA_COLLECT_SAMPLE_RESULTS_H

#include "pa-collect/marks/totals.h"
#include "pa-collect/os/message.h"
#include "pa-collect/plan/options.h"
#include "pa-collect/sample/recorder.h"
#include "pa-collect/store/pass_output.h"

/* The recorder's judge has concluded, and its threads' rows are finished. */
void sampling_results_write(const struct recorder *recorder, const struct region_totals *regions,
                            const struct collect_options *options, struct pass_output *output,
                            struct warnings *warnings);

#endif
