/* What only a whole table shows: its rows of totals, its columns of text, and its decimal mark. */
#ifndef REPORT_READ_TABLE_SURVEY_H
#define REPORT_READ_TABLE_SURVEY_H

#include "pa-report/read/table/table_cells.h"

struct table_survey {
    /* For each label: a thread's or a rank's number, LABEL_MISSING or LABEL_DERIVED. Of the other
     * keys it tells only the last. */
    uint32_t *numbers[ROW_KEY_COUNT];
    bool has_threads;
    bool has_processes;
    bool *is_left_out; /* for each name */
    char point;        /* the decimal mark; 0 if nothing shows it */
};

/* Its arrays live in the arena. Notes in the run what is left out. */
bool table_survey(const struct plain_table *table, const char *path, struct arena *arena,
                  struct run *run, struct table_survey *survey, struct error *error);
/* Whether it follows from other rows, as their total or mean does. */
bool table_row_is_derived(const struct plain_table *table, const struct table_survey *survey,
                          const struct table_row *row);

#endif
