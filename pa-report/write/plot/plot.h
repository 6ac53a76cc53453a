/* A chart's axes, marks and legend on a canvas. Its title is the caller's. */
#ifndef REPORT_WRITE_PLOT_PLOT_H
#define REPORT_WRITE_PLOT_PLOT_H

#include "pa-report/document/document.h"
#include "pa-report/write/plot/canvas.h"

/* Everything is in proportion to the font's `size`. */
void plot_draw(struct canvas *canvas, const struct chart *chart, struct box box, double size);
/* The height that its legend needs. */
double plot_least_height(const struct chart *chart, double size);

#endif
