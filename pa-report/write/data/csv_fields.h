/* Fields that the CSV tables share. Each `add` writes a comma first. */
#ifndef REPORT_WRITE_DATA_CSV_FIELDS_H
#define REPORT_WRITE_DATA_CSV_FIELDS_H

#include <stdio.h>

#include "pa-report/analyse/judge/analysis.h"

/* Run and region; then process and thread, or node and group. */
void csv_write_key(FILE *file, const struct analysis *analysis, const struct row *key);
/* Text that no spreadsheet takes for a formula. */
void csv_put_text(FILE *file, const char *text);
void csv_add_text(FILE *file, const char *text);
/* NAN leaves the field empty. */
void csv_add_number(FILE *file, double number);

#endif
