/* The figures that perf derives: at the end of a line, or in the table that --topdown and
 * --metric-only print. */
#ifndef REPORT_READ_PERF_FIGURE_LINE_H
#define REPORT_READ_PERF_FIGURE_LINE_H

#include "pa-report/read/perf/perf_line.h"

/* A named percentage that ends a line of any style, as in "# 72.0 %  tma_backend_bound". Its value
 * is NAN if perf had none. */
bool perf_find_percentage(const char *text, struct span *name, double *value);
/* Whether the line opens a group of figures, as "TopdownL1 (cpu_core)" does. *pmu may be empty. */
bool perf_find_group_label(const char *text, struct span *pmu);
/* Whether a line of text has both. */
bool perf_opens_figures(const char *text);

enum { PERF_MOST_COLUMNS = 64, PERF_NAME_SIZE = 64 };

struct perf_table {
    struct perf_column {
        char name[PERF_NAME_SIZE];
        bool is_percent;
    } columns[PERF_MOST_COLUMNS];
    size_t count;   /* 0 if no table is open */
    char separator; /* 0 in text */
    bool is_top_down;
};

/* Leaves the table as it was unless the line is a heading. */
bool perf_read_table_heading(const char *text, struct perf_table *table);
/* False unless the line has a figure, or NAN, for each column. The key's place points into `copy`,
 * which the caller frees. */
bool perf_read_table_row(const char *text, struct perf_table *table, struct text *copy,
                         struct perf_line *key, double values[PERF_MOST_COLUMNS]);

#endif
