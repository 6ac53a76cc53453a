/* What of a document goes on a few pages of paper. A writer tries budgets until one fits. */
#ifndef REPORT_DOCUMENT_PRINT_PRINTOUT_H
#define REPORT_DOCUMENT_PRINT_PRINTOUT_H

#include "pa-report/document/print/figures.h"

struct print_budget {
    size_t table_rows;
    size_t findings;       /* in full; the others have only their titles */
    size_t thread_figures; /* that are given for each thread */
    size_t more_charts;    /* beyond the first sheet's */
    bool has_minor_charts;
};

/* It has only `words`, or else any of the rest, in this order. */
struct printed_sheet {
    const char *title;
    const char *words;
    const struct figures *figures;
    struct block *blocks; /* a finding's table may be NULL */
    size_t block_count;
    const struct table *grid;
};

struct printout {
    struct arena arena;
    struct printed_sheet *sheets;
    size_t sheet_count;
    /* For room that is left over. */
    const struct sheet *spare_sheet; /* with a grid; or NULL */
    struct column *explained;        /* each has a meaning */
    size_t explained_count;
    /* Sentences, or "". */
    const char *omissions;
    const char *key;
};

/* It points into the document. */
struct printout printout_compose(const struct document *document, struct print_budget budget);
void printout_free(struct printout *printout);

/* Which rows of a table to print, where there is room for about `most`. The caller frees them. */
size_t *printout_rows(const struct table *table, size_t most, size_t *count);

#endif
