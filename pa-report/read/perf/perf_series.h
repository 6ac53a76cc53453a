/* A block's events: what each is, in which group it was counted, and what its values mean. */
#ifndef REPORT_READ_PERF_SERIES_H
#define REPORT_READ_PERF_SERIES_H

#include "pa-report/read/perf/perf_block.h"
#include "pa-report/read/perf/perf_event.h"

/* One counter's values over all places and intervals. An event that repeats has several. */
struct perf_series {
    const char *printed;
    struct perf_event event;
    const struct perf_count *sample; /* its first with a value, else its first */
    bool has_fractions;
    size_t first_twin; /* the first series of this name, and the last before this; else its own
                          place */
    size_t last_twin;
    uint32_t group;
};

/* Starts as {0}. */
struct perf_series_list {
    struct arena arena;
    struct perf_series *items;
    size_t count;
    uint32_t group_count;
};

/* Also sets each count's series. */
void perf_series_find(struct perf_series_list *list, struct perf_block *block);
void perf_series_free(struct perf_series_list *list);

/* perf scales a program's count on each type of core as if it had run there throughout. This
 * leaves each type its own part, and returns whether there was any such count. */
bool perf_share_among_core_types(struct perf_block *block, const struct perf_series_list *list);
/* Whether another type of core, on which something ran, cannot count the event. */
bool perf_lacks_a_core_type(const struct perf_series_list *list, const struct perf_series *series);
/* Whether the event has a count on some type of core. */
bool perf_counted_on_a_core_type(const struct perf_series_list *list,
                                 const struct perf_series *series);

#endif
