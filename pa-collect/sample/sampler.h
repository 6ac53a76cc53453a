/* The instrument that samples where in the code each thread spends its time. See docs/collect.md.
 */
#ifndef PA_COLLECT_SAMPLE_SAMPLER_H
#define PA_COLLECT_SAMPLE_SAMPLER_H

#include "pa-collect/instrument/instrument.h"
#include "pa-collect/sample/request.h"

struct instrument *sampler_new(const struct sampler_request *request);
/* Whether the preloaded library should log allocations for it. */
bool sampler_reads_block_logs(const struct sampler_request *request);

#endif
