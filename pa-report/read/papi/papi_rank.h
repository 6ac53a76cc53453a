/* One rank's report from PAPI, in the layout of version 6 or 7, as a recording. */
#ifndef REPORT_READ_PAPI_RANK_H
#define REPORT_READ_PAPI_RANK_H

#include "core/counts/counts.h"

#ifdef HAVE_JANSSON
#include <jansson.h>

/* `line` is where the report starts. */
bool papi_read_rank(json_t *root, const char *path, size_t line, struct run *run,
                    struct error *error);
#endif

#endif
