/* Makes a document of an analysis, as a template lays it out. */
#ifndef REPORT_DOCUMENT_COMPOSE_COMPOSE_H
#define REPORT_DOCUMENT_COMPOSE_COMPOSE_H

#include "pa-report/document/parts/report.h"

void compose_document(struct document *document, const struct report *report,
                      enum document_extent extent);

#endif
