/* The regions' and the waits' rows, columns and tables: docs/run-folder.md. */
#ifndef PA_COLLECT_REGION_COLUMNS_H
#define PA_COLLECT_REGION_COLUMNS_H

#include "pa-collect/marks/totals.h"
#include "pa-collect/store/pass_output.h"

/* For a counting pass. It adds nothing if the program had no region and no timed wait. */
void region_columns_write(const struct region_totals *totals, const struct table_settings *settings,
                          const struct counter_list *counters, int fatal_signal,
                          struct pass_output *output);

const char *region_columns_name(const struct region_totals *totals,
                                const struct region_total *total);
/* A row with the total's times, and the values to fill in. */
uint64_t *region_columns_add_row(const struct region_totals *totals,
                                 const struct region_total *total, struct pass_output *output);

#endif
