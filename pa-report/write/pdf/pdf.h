/* A document on exactly two A4 pages. */
#ifndef REPORT_WRITE_PDF_PDF_H
#define REPORT_WRITE_PDF_PDF_H

#include <stdio.h>

#include "pa-report/document/document.h"

extern const struct budget PDF_BUDGET;

/* The pages say what they had no room for. The error has no path. */
bool pdf_write(const struct document *document, FILE *file, struct error *error);

#endif
