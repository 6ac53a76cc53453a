/* Shares and ratios that a tool printed, which may be their only copy: see PRINTED_PREFIX. */
#ifndef REPORT_READ_PRINTED_FIGURES_H
#define REPORT_READ_PRINTED_FIGURES_H

#include "pa-report/read/count_grid.h"

/* The weight of a row whose cycles and time are unknown. */
#define PRINTED_PLAIN_WEIGHT 1e9

struct printed_figure {
    const char *name;
    const char *unit; /* must live as long as the run */
    double value;
    enum basis basis;
};

/* All figures of a row have one weight. The first of a name is kept, and no row gets a NAN. */
void printed_add(struct count_grid *grid, size_t row, double weight,
                 const struct printed_figure *figure);
/* Call it before grid_sum_intervals(). A row with an impossible share loses all its figures. */
void printed_drop_spoilt(struct count_grid *grid);
/* Call it after grid_sum_intervals(). */
void printed_finish(struct count_grid *grid);

#endif
