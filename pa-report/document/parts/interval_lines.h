/* Metrics over time, as lines. */
#ifndef REPORT_DOCUMENT_PARTS_INTERVAL_LINES_H
#define REPORT_DOCUMENT_PARTS_INTERVAL_LINES_H

#include "pa-report/document/parts/composer.h"

/* NULL if the region's intervals have none of the plan's metrics. */
struct chart *compose_interval_lines(const struct composer *composer, const struct chart_plan *plan,
                                     uint32_t region);

#endif
