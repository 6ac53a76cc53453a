/* Puts a block's figures on the rows of its recording. */
#ifndef REPORT_READ_PERF_FIGURES_H
#define REPORT_READ_PERF_FIGURES_H

#include "pa-report/read/count_grid.h"
#include "pa-report/read/perf/perf_recording.h"

/* `grid_rows` has the grid's row for each of the source's, or SIZE_MAX. */
bool perf_record_figures(const struct perf_source *source, const size_t *grid_rows,
                         struct count_grid *grid, struct error *error);

#endif
