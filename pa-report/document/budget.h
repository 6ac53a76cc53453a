/* What an output has room for. A writer states it, and the composer chooses what fills it. */
#ifndef REPORT_DOCUMENT_BUDGET_H
#define REPORT_DOCUMENT_BUDGET_H

#include <stdbool.h>
#include <stddef.h>

/* For the tables and charts of a page. A grid's rows are the template's to limit. */
struct room {
    size_t rows;
    size_t regions;
    size_t breaches;
    size_t changed_findings;
    size_t bars;
    bool has_leaves; /* a chart has colours enough for all of a tree, not only its top nodes */
    bool has_traces; /* lines and points */
};

/* What a page that scrolls takes without tiring its reader. */
extern const struct room FULL_ROOM;

struct budget {
    const struct room *room;
    size_t grid_rows;     /* if not 0, there is no grid: a sheet has short tables instead */
    bool has_one_sheet;   /* that the user asks for, and no warnings or facts about the run */
    bool has_one_process; /* the slowest, in the region in focus */
    bool has_flame_graphs;
    bool has_region_picker; /* shows a region at a time, so blocks are repeated for several */
    bool has_hints;         /* a cell can tell its limit, and why it is or is not pink */
    bool is_read_only;      /* no limit or factor can be edited */
    bool has_lookups;       /* a sheet that its reader redraws, from the cells of others */
    bool has_place_details; /* blocks about each process and thread, shown on demand */
};

#endif
