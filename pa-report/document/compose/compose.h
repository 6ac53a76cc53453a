/* Makes a document of one run or several, as a template lays it out. */
#ifndef REPORT_DOCUMENT_COMPOSE_COMPOSE_H
#define REPORT_DOCUMENT_COMPOSE_COMPOSE_H

#include "pa-report/document/comparison/report_set.h"

/* `wanted` is the sheet of a single run, if the budget has room for only one. */
void compose_document(struct document *document, const struct report_set *set,
                      const struct budget *budget, enum sheet_kind wanted);

#endif
