/* The Callers sheet: who calls what, and where the program leaves its own code. */
#ifndef REPORT_DOCUMENT_RUN_CALLERS_SHEET_H
#define REPORT_DOCUMENT_RUN_CALLERS_SHEET_H

#include "pa-report/document/parts/composer.h"

bool callers_sheet_is_wanted(const struct composer *composer, const struct sheet_plan *plan);
void compose_callers_sheet(struct composer *composer, const struct sheet_plan *plan,
                           struct sheet *sheet);

/* flame_graph.c */
void add_flame_graph(const struct composer *composer, struct sheet *sheet,
                     const struct region_calls *calls);
/* The frames with which the C library starts a program or a thread, which are not shown. */
bool is_starting_frame(const struct composer *composer, const struct region_calls *calls,
                       const struct call_node *node);
/* Such as "solve.c:41", or "". Accepts NULL. */
const char *describe_frame_line(const struct composer *composer, const struct call_frame *frame);
/* Such as "Load wait 82%", or "". */
const char *describe_call_band(const struct composer *composer, const struct call_time *time);

#endif
