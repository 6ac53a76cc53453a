/* One CSV table of a run folder, checked against the number of rows that its info file states. */
#ifndef REPORT_READ_STORED_TABLE_H
#define REPORT_READ_STORED_TABLE_H

#include "pa-report/read/fields.h"

struct stored_table {
    const char *path;
    uint64_t expected_rows;
    const char *const *headings; /* ends with NULL; the first tells the heading from a title */
    size_t required_headings;
    size_t *places; /* filled in, for each of `headings` */
    /* Each sets the error when it fails. `read_heading` may be NULL. */
    bool (*read_heading)(void *context, const struct csv_record *heading);
    bool (*read_row)(void *context, const struct csv_record *row);
    void *context;
    size_t (*skim_rows)(void *context, const char **line); /* see csv_reader_skim(); may be NULL */
    bool has_only_code; /* every name in it goes to the code map, or must be known already */
};

bool stored_table_read(const struct stored_table *table, struct run *run, struct error *error);

#endif
