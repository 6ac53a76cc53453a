/* A chart as PNG or SVG, through cairo. */
#ifndef REPORT_WRITE_PLOT_PICTURE_H
#define REPORT_WRITE_PLOT_PICTURE_H

#include <stdio.h>

#include "pa-report/document/document.h"

enum picture_format { PICTURE_PNG, PICTURE_SVG };

extern const struct budget PICTURE_BUDGET;

/* `run` is named under the title. The error has no path. */
bool picture_write(const struct chart *chart, const char *run, enum picture_format format,
                   FILE *file, struct error *error);
/* The names of the charts, each with its title. */
void picture_list_charts(const struct document *document, FILE *file);
/* With no title, for a page that sets its own. */
bool picture_write_bare_svg(const struct chart *chart, FILE *file, struct error *error);

#endif
