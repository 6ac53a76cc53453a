/* The Summary's chart of the samples over time. */
#ifndef REPORT_DOCUMENT_RUN_TIMELINE_CHART_H
#define REPORT_DOCUMENT_RUN_TIMELINE_CHART_H

#include "pa-report/document/parts/composer.h"

/* Adds nothing for a region too short to have phases. */
void add_sample_timeline(const struct composer *composer, struct sheet *sheet, uint32_t region);

#endif
