/* What a document is composed from. */
#ifndef REPORT_DOCUMENT_PARTS_REPORT_H
#define REPORT_DOCUMENT_PARTS_REPORT_H

#include "pa-report/analyse/profile/arrays.h"
#include "pa-report/analyse/profile/callers.h"
#include "pa-report/analyse/profile/loops.h"
#include "pa-report/analyse/profile/waits.h"
#include "pa-report/document/document.h"
#include "pa-report/document/template.h"

/* What a document is made of, and points into. */
struct report {
    const struct analysis *analysis;
    const struct hot_regions *hot_regions;
    const struct loops *loops;
    const struct arrays *arrays;
    const struct callers *callers;
    const struct waits *waits;
    const struct template *template;
    const bool *selected; /* for each row */
};

#endif
