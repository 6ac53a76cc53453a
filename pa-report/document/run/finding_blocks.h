/* The findings that open the Summary. */
#ifndef REPORT_DOCUMENT_RUN_FINDING_BLOCKS_H
#define REPORT_DOCUMENT_RUN_FINDING_BLOCKS_H

#include "pa-report/document/parts/composer.h"

void add_findings(const struct composer *composer, struct sheet *sheet);

#endif
