/* The chart and the main tables of one region and one process, which the reader chooses. */
#ifndef REPORT_DOCUMENT_RUN_REPORT_SHEET_H
#define REPORT_DOCUMENT_RUN_REPORT_SHEET_H

#include "pa-report/document/parts/composer.h"

sheet_test report_sheet_is_wanted;
sheet_composer compose_report_sheet;

#endif
