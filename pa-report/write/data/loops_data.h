/* The loops as CSV and JSON: docs/loops.md. */
#ifndef REPORT_WRITE_DATA_LOOPS_DATA_H
#define REPORT_WRITE_DATA_LOOPS_DATA_H

#include "pa-report/analyse/profile/loops.h"
#include "pa-report/write/data/csv_fields.h"
#include "pa-report/write/json.h"

void csv_write_loops(const struct analysis *analysis, const struct loops *loops, bool with_heading,
                     struct csv *csv);
void json_add_loops(struct json *json, const struct model *model, const struct loops *loops);

#endif
