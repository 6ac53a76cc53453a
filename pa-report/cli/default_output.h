/* The workbook that is written when no output is named. */
#ifndef REPORT_CLI_DEFAULT_OUTPUT_H
#define REPORT_CLI_DEFAULT_OUTPUT_H

#include "pa-report/cli/outputs.h"

/* STEM.xlsx, unless that holds someone else's file. Then `taken` is set to that name, and the
 * workbook is the first of STEM-report.xlsx, STEM-report2.xlsx and so on that does not. */
struct output default_output(struct arena *arena, const char *stem, const char **taken);

#endif
