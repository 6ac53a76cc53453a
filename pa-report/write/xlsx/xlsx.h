#ifndef REPORT_WRITE_XLSX_XLSX_H
#define REPORT_WRITE_XLSX_XLSX_H

#include "pa-report/document/document.h"

extern const struct budget XLSX_BUDGET;

/* Writes the workbook, then reads it back to see that it is whole. The error has no path. */
bool xlsx_write(const struct document *document, const char *path, struct error *error);

/* Whether xlsx_write() made the file, and no other program has saved it since. */
bool xlsx_is_own(const char *path);

#endif
