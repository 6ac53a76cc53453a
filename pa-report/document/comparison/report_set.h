/* The runs that one command reports on. */
#ifndef REPORT_DOCUMENT_COMPARISON_REPORT_SET_H
#define REPORT_DOCUMENT_COMPARISON_REPORT_SET_H

#include "pa-report/analyse/compare/comparison.h"
#include "pa-report/document/parts/report.h"

struct report_set {
    const char *label;
    const char *file_stem; /* names the default output */
    struct report *items;  /* each run has a label of its own */
    size_t count;
    struct comparison *comparison; /* NULL for one run */
};

/* A note that one run or more have. */
struct shared_note {
    const struct note *note;
    const struct report *first;
    size_t run_count;
};

/* Each note once. The caller frees what these two return. */
struct shared_note *report_set_notes(const struct report_set *set, size_t *count);
/* Such as "every run". */
char *shared_note_runs(const struct report_set *set, const struct shared_note *note);

/* The document of several runs. */
void compose_comparison(struct document *document, const struct report_set *set,
                        const struct budget *budget);

#endif
