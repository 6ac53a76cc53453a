/* Call stacks summed over the selected threads: as a tree, by function, and by the user's line that
 * led out of their own code. */
#ifndef REPORT_ANALYSE_PROFILE_CALLERS_H
#define REPORT_ANALYSE_PROFILE_CALLERS_H

#include "core/util/text.h"
#include "pa-report/analyse/profile/stack_index.h"

#define CUT_NAME "[cut]"

/* Of user code. All in seconds, the bands too. */
struct call_time {
    double seconds; /* with all that it calls */
    double own_seconds;
    double bands[MAX_SPOT_BANDS];
};

/* A function, as reached by one chain of functions. */
struct call_node {
    uint32_t name;   /* in callers.names */
    uint32_t parent; /* these three are NO_INDEX for none */
    uint32_t first_child;
    uint32_t next_sibling;          /* the longest come first */
    const struct call_frame *frame; /* NULL for the root and for a cut */
    const struct call_frame *call;  /* the line of its parent that leads to it most, or NULL */
    double call_seconds;
    struct call_time time;
    double own_bands[MAX_SPOT_BANDS];
};

enum { MOST_NAMED_CALLERS = 3 };

struct called_function {
    uint32_t name;
    const struct call_frame *frame;
    struct call_time time; /* a recursive call counts once */
    struct {
        uint32_t name;
        double seconds; /* 0 for none */
    } callers[MOST_NAMED_CALLERS];
};

enum departure {
    DEPARTURE_LIBRARY,
    DEPARTURE_SPINNING,
    DEPARTURE_BLOCKED,
    DEPARTURE_ASLEEP,
    DEPARTURE_SYSTEM_CALL,
    DEPARTURE_PAGE_FAULT,
    DEPARTURE_COUNT
};
extern const char *const departure_names[];

struct call_site {
    enum departure departure;
    const struct call_frame *frame; /* the nearest of the user's own code, or NULL */
    const char *callee;             /* "" for a page fault in that code itself */
    double samples;
    double amount; /* seconds or page faults; 0 where samples only show the place */
};

/* Each list has the longest first. */
struct region_calls {
    const char *region;
    double samples;
    double cut_seconds;
    struct call_node *nodes; /* the first is the root; a parent comes before its children */
    size_t node_count;
    struct called_function *functions;
    size_t function_count;
    struct call_site *sites; /* by departure */
    size_t site_count;
};

/* For each selected region that has stacks, the longest first. */
struct callers {
    struct region_calls *regions;
    size_t count;
    struct names names;
    const char *obstacle; /* why there are none, or NULL */
};

struct callers callers_find(const struct analysis *analysis, const bool *selected,
                            const struct sample_filters *filters);
void callers_free(struct callers *callers);
/* Adds the names from the root to the node, with semicolons between. */
void callers_add_stack(const struct callers *callers, const struct region_calls *calls,
                       uint32_t node, struct text *text);

#endif
