/* The Arrays sheet: the data that loads and stores spend their time on. */
#ifndef REPORT_DOCUMENT_RUN_ARRAYS_SHEET_H
#define REPORT_DOCUMENT_RUN_ARRAYS_SHEET_H

#include "pa-report/document/parts/composer.h"

bool arrays_sheet_is_wanted(const struct composer *composer, const struct sheet_plan *plan);
void compose_arrays_sheet(struct composer *composer, const struct sheet_plan *plan,
                          struct sheet *sheet);

#endif
