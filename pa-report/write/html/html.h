/* A document as one HTML file that needs nothing else. */
#ifndef REPORT_WRITE_HTML_HTML_H
#define REPORT_WRITE_HTML_HTML_H

#include <stdio.h>

#include "pa-report/document/document.h"

extern const struct budget HTML_BUDGET;

/* The error has no path. */
bool html_write(const struct document *document, FILE *file, struct error *error);

/* The document as web/types.d.ts describes it, in JSON that is safe inside a script element. */
bool html_write_data(const struct document *document, FILE *file, struct error *error);

#endif
