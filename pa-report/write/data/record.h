/* A table states its fields once. They become CSV's heading, CSV's rows or JSON's objects. */
#ifndef REPORT_WRITE_DATA_RECORD_H
#define REPORT_WRITE_DATA_RECORD_H

#include "pa-report/document/comparison/report_set.h"
#include "pa-report/write/json.h"

struct record {
    struct json *json;   /* NULL for CSV */
    FILE *file;          /* of CSV */
    struct text pending; /* CSV that has not gone there yet */
    bool is_heading;     /* the next record gives its names, whatever its values */
};

/* In CSV, the first field is the run. */
void record_begin(struct record *record, const struct analysis *analysis);
void record_text(struct record *record, const char *name, const char *text);
/* NAN leaves the field empty, or null. */
void record_number(struct record *record, const char *name, double number);
/* Region; then process and thread, or node and group. */
void record_key(struct record *record, const struct joined *joined, const struct row *key);
/* The same with the interval, and in JSON a thread's name and role. */
void record_whole_key(struct record *record, const struct joined *joined, const struct row *key);
/* The fields between these are an object in JSON, and plain columns in CSV. */
void record_open(struct record *record, const char *name);
void record_close(struct record *record);
void record_end(struct record *record);

/* A comma, and then text that no spreadsheet takes for a formula. */
void csv_append_field(struct text *line, const char *text);

/* The tables of one run. Their columns and keys are promised in the manual. */
typedef void table_writer(struct record *record, const struct report *report);
table_writer findings_table, hot_spots_table, loops_table, arrays_table, waits_table;
table_writer stacks_table, callers_table, call_sites_table, printed_table;

/* Adds the member "comparison". */
void json_add_comparison(struct json *json, const struct comparison *comparison);

#endif
