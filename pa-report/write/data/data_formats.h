/* Every value as CSV or JSON. The columns and keys are promised: docs/report.md. */
#ifndef REPORT_WRITE_DATA_DATA_FORMATS_H
#define REPORT_WRITE_DATA_DATA_FORMATS_H

#include <stdio.h>

#include "pa-report/document/comparison/report_set.h"
#include "pa-report/write/data/csv_fields.h"

enum csv_table {
    TABLE_VALUES,
    TABLE_GROUPS,
    TABLE_FINDINGS,
    TABLE_HOT_SPOTS,
    TABLE_WAITS,
    TABLE_LOOPS
};
extern const char *const csv_table_names[];

bool csv_write_table(const struct report_set *set, enum csv_table table, FILE *file,
                     struct error *error);
void json_write(const struct report_set *set, FILE *file);

/* One run's part of a table. */
void csv_write_hot_spots(const struct analysis *analysis, const struct hot_regions *regions,
                         bool with_heading, struct csv *csv);
void csv_write_waits(const struct analysis *analysis, const struct waits *waits, bool with_heading,
                     struct csv *csv);

#endif
