/* The table of figures that --topdown and --metric-only print, in any of the three styles. */
#ifndef REPORT_READ_PERF_TABLE_H
#define REPORT_READ_PERF_TABLE_H

#include "pa-report/read/perf/perf_figure_line.h"

/* What a cell of CSV holds, in the order in which perf writes them. */
enum perf_cell { CELL_STAMP, CELL_PLACE, CELL_CPUS, CELL_UNTITLED, CELL_FIGURE };

enum { PERF_MOST_COLUMNS = 64 };

struct perf_table {
    struct perf_column {
        char name[PERF_NAME_SIZE];
        bool is_percent;
        bool has_numbers; /* so far; one of notes has none */
    } columns[PERF_MOST_COLUMNS];
    size_t count;   /* 0 if no table is open */
    char separator; /* 0 in text and JSON */
    bool is_top_down;
    enum perf_cell cells[PERF_MOST_COLUMNS]; /* of a heading in CSV */
    size_t cell_count;
    bool has_key_titles;
};

/* Leaves the table as it was unless the line is a heading. */
bool perf_read_table_heading(const char *text, struct perf_table *table);
/* False unless the line has a figure, or NAN, for each column. The key's place points into `copy`,
 * which the caller frees. */
bool perf_read_table_row(const char *text, struct perf_table *table, struct text *copy,
                         struct perf_line *key, double values[PERF_MOST_COLUMNS]);

/* With -j, each line has its own titles. False, with the table as it was, unless it is such a line.
 */
bool perf_read_json_row(const char *text, struct perf_table *table, struct perf_line *key,
                        double values[PERF_MOST_COLUMNS]);

#endif
