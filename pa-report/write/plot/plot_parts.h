/* What the files that draw a chart share. */
#ifndef REPORT_WRITE_PLOT_PLOT_PARTS_H
#define REPORT_WRITE_PLOT_PLOT_PARTS_H

#include "pa-report/write/plot/plot.h"
#include "pa-report/write/scale.h"

struct plot {
    struct canvas *canvas;
    const struct chart *chart;
    double size;
    struct box area; /* inside the axes */
    struct scale y;
};

double plot_y(const struct plot *plot, double value);

/* Each draws the marks and the axis below them, for which it has the height that it asks for. */
double plot_bars_foot(const struct plot *plot);
void plot_bars(const struct plot *plot);
void plot_bar_key(const struct plot *plot, size_t series, struct box box);

double plot_traces_foot(const struct plot *plot);
void plot_traces(const struct plot *plot);
void plot_trace_key(const struct plot *plot, size_t trace, struct box box);

#endif
