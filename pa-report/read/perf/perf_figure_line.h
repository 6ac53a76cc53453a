/* The shares that perf derives and names at the end of a line. */
#ifndef REPORT_READ_PERF_FIGURE_LINE_H
#define REPORT_READ_PERF_FIGURE_LINE_H

#include "pa-report/read/perf/perf_line.h"

/* NAN if it is no number. */
double perf_figure_value(struct span text);
/* A named percentage that ends a line of any style, as in "# 72.0 %  tma_backend_bound". Its value
 * is NAN if perf had none. */
bool perf_find_percentage(const char *text, struct span *name, double *value);
/* Whether the line opens a group of figures, as "TopdownL1 (cpu_core)" does. *pmu may be empty. */
bool perf_find_group_label(const char *text, struct span *label, struct span *pmu);
/* Whether a line of text has both. */
bool perf_opens_figures(const char *text);

enum { PERF_NAME_SIZE = 64 };

#endif
