/* Every value as CSV or JSON. The columns and keys are promised: docs/report.md. */
#ifndef REPORT_WRITE_DATA_DATA_FORMATS_H
#define REPORT_WRITE_DATA_DATA_FORMATS_H

#include <stdio.h>

#include "pa-report/document/comparison/report_set.h"

enum csv_table {
    TABLE_VALUES,
    TABLE_GROUPS,
    TABLE_FINDINGS,
    TABLE_PRINTED,
    TABLE_HOT_SPOTS,
    TABLE_WAITS,
    TABLE_LOOPS,
    TABLE_ARRAYS,
    TABLE_STACKS, /* these three need call stacks */
    TABLE_CALLERS,
    TABLE_CALL_SITES
};
extern const char *const csv_table_names[];

bool csv_write_table(const struct report_set *set, enum csv_table table, FILE *file,
                     struct error *error);
void json_write(const struct report_set *set, FILE *file);
/* One line for each call stack, as flame graph viewers take them. The run must have some. */
void folded_write(const struct report *report, FILE *file);

#endif
