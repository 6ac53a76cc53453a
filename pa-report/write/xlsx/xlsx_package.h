/* Makes the workbook's file. libxlsxwriter spells and deflates one part after another, at a level
 * that cannot be set, and that took three quarters of a report's time. So other threads have it
 * spell the rows of each finished sheet, and these are put into the file that it writes without
 * them. */
#ifndef REPORT_WRITE_XLSX_XLSX_PACKAGE_H
#define REPORT_WRITE_XLSX_XLSX_PACKAGE_H

#include <stdbool.h>
#include <xlsxwriter.h>

struct package;

struct package *package_new(void);
/* The sheet takes no more cells or rows afterwards, and the library finds none in it. Their
 * formats must have an xf_index, and outlive the workbook. */
void package_take_rows(struct package *package, lxw_worksheet *sheet);
/* Puts the rows into the closed workbook. False if that is cut short, or cannot be written. */
bool package_complete(struct package *package, const char *path);
void package_free(struct package *package);

#endif
