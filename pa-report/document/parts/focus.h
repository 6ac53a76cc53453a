/* Narrows a composer to one region and one process, as the PDF needs. */
#ifndef REPORT_DOCUMENT_PARTS_FOCUS_H
#define REPORT_DOCUMENT_PARTS_FOCUS_H

#include "pa-report/document/parts/composer.h"

/* What a composer that was narrowed points to. Starts as {0}. */
struct focus {
    struct hot_regions hot_regions;
    struct waits waits;
};

/* Leaves selected only the slowest selected process of the region in focus. */
void narrow_to_focus(struct composer *composer, struct focus *focus);
void focus_free(struct focus *focus);

#endif
