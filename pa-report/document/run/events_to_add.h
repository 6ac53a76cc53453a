/* For another tool's counts: which events would fill the sheets, and how to count them. */
#ifndef REPORT_DOCUMENT_RUN_EVENTS_TO_ADD_H
#define REPORT_DOCUMENT_RUN_EVENTS_TO_ADD_H

#include "pa-report/document/parts/composer.h"

/* Adds one note to the run, with a command for all sheets. */
void events_to_add_note(const struct analysis *analysis, const struct template *template);
/* Adds a command for each sheet. */
void events_to_add_blocks(const struct composer *composer, struct sheet *sheet);

#endif
