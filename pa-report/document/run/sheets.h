/* The sheets of one run, and the parts of its Summary. */
#ifndef REPORT_DOCUMENT_RUN_SHEETS_H
#define REPORT_DOCUMENT_RUN_SHEETS_H

#include "pa-report/document/parts/composer.h"

sheet_composer compose_metrics_sheet, compose_summary_sheet, compose_thresholds_sheet,
    compose_quality_sheet, compose_counters_sheet, compose_definitions_sheet,
    compose_hot_spots_sheet, compose_source_sheet, compose_disassembly_sheet, compose_waits_sheet,
    compose_roofline_sheet, compose_heat_map_sheet, compose_ranks_sheet, compose_printed_sheet;
sheet_test roofline_is_wanted, heat_map_is_wanted, ranks_sheet_is_wanted, source_sheet_is_wanted,
    disassembly_sheet_is_wanted, printed_sheet_is_wanted;

void add_findings(const struct composer *composer, struct sheet *sheet);
/* The costliest routines of the region in focus, if any matters. */
void add_longest_waits(const struct composer *composer, struct sheet *sheet);

/* A row for each rule and region, linked to the cell that speaks for it. */
struct breaches {
    struct table *table;
    size_t total;    /* the table may hold fewer */
    size_t in_focus; /* in the first region */
};

struct breaches compose_breaches(const struct composer *composer);

const char *compose_lead(const struct composer *composer, const struct sheet_plan *plan,
                         const struct breaches *breaches);
/* Its index among the hot regions; past the last if it has no samples. */
size_t hot_region_in_focus(const struct composer *composer);

#endif
