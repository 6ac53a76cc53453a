/* Tables that fit a screen, and the key to their marks. */
#ifndef REPORT_WRITE_TERMINAL_TERMINAL_TABLE_H
#define REPORT_WRITE_TERMINAL_TERMINAL_TABLE_H

#include "pa-report/write/terminal/terminal_screen.h"

struct marks {
    bool has_breach;
    bool has_estimate;
    bool has_range;
};

void terminal_table(const struct screen *screen, const struct table *table);
/* Accepts no table. */
void terminal_find_marks(const struct table *table, struct marks *marks);
void terminal_key(const struct screen *screen, struct marks marks);

#endif
