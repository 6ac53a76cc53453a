/* Which threads and figures of one process's table go on paper. */
#ifndef REPORT_DOCUMENT_PRINT_TEAM_H
#define REPORT_DOCUMENT_PRINT_TEAM_H

#include "pa-report/document/document.h"

enum { MOST_THREAD_COLUMNS = 12 };

/* Rows of a table with places. */
struct team {
    const struct table *table;
    size_t process;
    double time; /* the process's; 0 if the table lacks it */
    const char *time_unit;
    size_t threads;
    size_t shown[MOST_THREAD_COLUMNS];
    size_t shown_count;
    bool has_extremes; /* two of the columns give the lowest and highest of all threads */
};

struct team team_of(const struct table *table);
/* Among the threads but the helpers; an empty cell if none has a number. */
struct cell team_extreme(const struct team *team, size_t column, bool highest);

/* The other column of the same node: its share's, or a share's own; SIZE_MAX if there is none. */
size_t column_partner(const struct table *table, size_t column);
/* A node that has a share is printed on that share's row. */
bool column_is_a_row(const struct table *table, size_t column);

/* What a figure's values for single threads add to the process's: 0 for nothing, more the further
 * they lie apart, and most for a breach. */
double team_interest(const struct team *team, size_t column);

#endif
