/* A document's page sheets as text. */
#ifndef REPORT_WRITE_TERMINAL_TERMINAL_H
#define REPORT_WRITE_TERMINAL_TERMINAL_H

#include <stdio.h>

#include "pa-report/document/document.h"

extern const struct budget TERMINAL_BUDGET;

/* Coloured if the file is a terminal, unless NO_COLOR is set or TERM is dumb. */
void terminal_write(const struct document *document, FILE *file);

#endif
