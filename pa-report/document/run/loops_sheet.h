/* The Loops sheet, and what the roofline shares with it. */
#ifndef REPORT_DOCUMENT_RUN_LOOPS_SHEET_H
#define REPORT_DOCUMENT_RUN_LOOPS_SHEET_H

#include "pa-report/document/parts/composer.h"

bool loops_sheet_is_wanted(const struct composer *composer, const struct sheet_plan *plan);
void compose_loops_sheet(struct composer *composer, const struct sheet_plan *plan,
                         struct sheet *sheet);

/* NULL if the region has none. */
const struct region_loops *loops_of_region(const struct composer *composer, uint32_t region);
/* Such as "solve.c:41", with a link to its code. */
struct cell loop_place_cell(const struct composer *composer, const struct loop_line *line);
struct column *add_loop_column(struct table *table, enum loop_figure figure);
struct cell loop_figure_cell(const struct loop_line *line, enum loop_figure figure);

/* The loops with most time of their own, for the Summary. */
void add_longest_loops(const struct composer *composer, struct sheet *sheet, uint32_t region,
                       size_t most);

#endif
