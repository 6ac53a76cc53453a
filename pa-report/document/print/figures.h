/* A table of one process and its threads, turned so that each figure is a row. */
#ifndef REPORT_DOCUMENT_PRINT_FIGURES_H
#define REPORT_DOCUMENT_PRINT_FIGURES_H

#include "pa-report/document/print/team.h"

/* Some of the cells of one of the table's rows. */
struct figure_list {
    const char *caption; /* or NULL */
    size_t row;
    size_t *columns;
    size_t count;
};

struct figures {
    struct team team;
    struct figure_list by_thread; /* the process's, which are also given for the shown threads */
    bool has_amounts;             /* some of those are shares, and have a figure of their own */
    bool is_pooled;               /* threads differ in a figure that is given only in a list */
    struct figure_list *lists;    /* the process's others, then the job's and the core groups' */
    size_t list_count;
    const char *remark; /* or NULL */
};

/* `table` may be NULL. */
bool table_is_of_one_process(const struct table *table);
/* How much a figure must tell about single threads to be among the `count` that tell most. */
double figures_least_interest(const struct document *document, size_t count);
struct figures *figures_choose(struct arena *arena, const struct table *table,
                               double least_interest);

#endif
