/* The summary's table of breaches: a row for each rule and region, linked to its worst cell. */
#ifndef REPORT_DOCUMENT_RUN_BREACHES_H
#define REPORT_DOCUMENT_RUN_BREACHES_H

#include "pa-report/document/parts/composer.h"

struct breaches {
    struct table *table;
    size_t total;    /* the table may hold fewer */
    size_t in_focus; /* in the first region */
};

struct breaches compose_breaches(const struct composer *composer);

#endif
