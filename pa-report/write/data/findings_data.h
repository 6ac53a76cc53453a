/* The findings as CSV and JSON. The columns and keys are promised: docs/findings.md. */
#ifndef REPORT_WRITE_DATA_FINDINGS_DATA_H
#define REPORT_WRITE_DATA_FINDINGS_DATA_H

#include "pa-report/analyse/findings/findings.h"
#include "pa-report/write/data/csv_fields.h"
#include "pa-report/write/json.h"

void csv_write_findings(const struct analysis *analysis, const bool *selected,
                        const struct hot_regions *hot_regions, bool with_heading, struct csv *csv);
/* Adds the member "findings". */
void json_add_findings(struct json *json, const struct analysis *analysis, const bool *selected,
                       const struct hot_regions *hot_regions);

#endif
