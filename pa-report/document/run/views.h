/* The sheets that show one run from another angle. */
#ifndef REPORT_DOCUMENT_RUN_VIEWS_H
#define REPORT_DOCUMENT_RUN_VIEWS_H

#include "pa-report/document/parts/composer.h"

/* Whether the run has anything for it. */
bool roofline_is_wanted(const struct composer *composer, const struct sheet_plan *plan);
void compose_roofline_sheet(struct composer *composer, const struct sheet_plan *plan,
                            struct sheet *sheet);

bool heat_map_is_wanted(const struct composer *composer, const struct sheet_plan *plan);
void compose_heat_map_sheet(struct composer *composer, const struct sheet_plan *plan,
                            struct sheet *sheet);

bool ranks_sheet_is_wanted(const struct composer *composer, const struct sheet_plan *plan);
void compose_ranks_sheet(struct composer *composer, const struct sheet_plan *plan,
                         struct sheet *sheet);

#endif
