/* The timeline of a performance group holds LIKWID's metrics, and no counts. */
#ifndef REPORT_READ_LIKWID_METRICS_H
#define REPORT_READ_LIKWID_METRICS_H

#include "pa-report/read/likwid/likwid_file.h"

/* Whether a group, whose events are named by the metrics' titles, has any that can be used. It
 * notes those that cannot. */
bool likwid_metrics_survey(struct likwid_file *file, const struct likwid_block *group);
/* Replaces an interval's metrics by the amounts that they stand for. `nominal_mhz` may be 0. */
void likwid_metrics_convert(struct likwid_file *file, struct likwid_block *block,
                            double nominal_mhz);

#endif
