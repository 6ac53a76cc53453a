/* The value of --time-limit. */
#ifndef PA_COLLECT_CLI_TIME_SPAN_H
#define PA_COLLECT_CLI_TIME_SPAN_H

#include <stdint.h>

#include "core/util/error.h"

/* Seconds, or as Slurm writes it: M:S, H:M:S, D-H, D-H:M or D-H:M:S. */
bool time_span_parse(const char *word, uint64_t *limit_ns, struct error *error);

#endif
