/* One figure of toplev's, from its text or its CSV. */
#ifndef REPORT_READ_TOPLEV_ROW_H
#define REPORT_READ_TOPLEV_ROW_H

#include "core/util/memory.h"

struct toplev_row {
    bool has_stamp;
    double stamp;
    const char *place; /* such as S0-C1-T0, or "" */
    const char *node;  /* such as Backend_Bound.Memory_Bound */
    const char *unit;  /* such as "% Slots", or "" */
    double value;      /* may be NAN */
    double running;    /* percent of the time */
};

enum toplev_line {
    TOPLEV_OTHER,
    TOPLEV_ROW,
    TOPLEV_COLUMNS, /* a figure for each CPU, as --columns prints them */
};

/* The row's strings are in the arena. */
enum toplev_line toplev_read_text(struct arena *arena, const char *line, struct toplev_row *row);

#endif
