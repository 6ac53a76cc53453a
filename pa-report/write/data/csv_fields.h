/* Fields that the CSV tables share. Text and numbers are added with a comma first. */
#ifndef REPORT_WRITE_DATA_CSV_FIELDS_H
#define REPORT_WRITE_DATA_CSV_FIELDS_H

#include "core/util/text.h"
#include "pa-report/analyse/judge/analysis.h"

/* Rows gather in memory, and go to the file in blocks. */
struct csv {
    FILE *file;
    struct text pending;
};

/* Text that is CSV already, with its commas. */
static inline void csv_add_literal(struct csv *csv, const char *literal)
{
    text_add_string(&csv->pending, literal);
}

void csv_end_row(struct csv *csv);
/* Run and region; then process and thread, or node and group. */
void csv_write_key(struct csv *csv, const struct analysis *analysis, const struct row *key);
/* Text that no spreadsheet takes for a formula. */
void csv_put_text(struct csv *csv, const char *text);
void csv_add_text(struct csv *csv, const char *text);
/* NAN leaves the field empty. */
void csv_add_number(struct csv *csv, double number);

#endif
