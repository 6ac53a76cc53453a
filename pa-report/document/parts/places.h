/* What the PDF and the HTML page need beyond a workbook's cells: what each row and column is. */
#ifndef REPORT_DOCUMENT_PARTS_PLACES_H
#define REPORT_DOCUMENT_PARTS_PLACES_H

#include "pa-report/document/parts/composer.h"

/* NULL if the model gives none. */
const char *meaning_of(const struct composer *composer, uint32_t metric);
void describe_column(const struct composer *composer, struct column *column, uint32_t metric);
/* `rows` are the run's, for each of the table's. */
void set_places(const struct composer *composer, struct table *table, const uint32_t *rows);

#endif
