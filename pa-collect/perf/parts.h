/* A pass's counters as the kernel takes them: on a hybrid CPU, a group for each core type. A thread
 * runs on one type at a time, so an event's count is the plain sum of its parts. */
#ifndef PA_COLLECT_PERF_PARTS_H
#define PA_COLLECT_PERF_PARTS_H

#include "pa-collect/perf/counter.h"

enum { NOT_IN_PART = UINT8_MAX };

struct counter_part {
    struct counter_list members;
    uint8_t places[MOST_COUNTERS]; /* of each of the pass's counters among the members */
};

/* 1 unless the CPU is hybrid. */
size_t counter_part_count(const struct counter_list *list);
struct counter_part counter_part_of(const struct counter_list *list, size_t part);
/* Adds the members' `values` to the pass's `counts`. */
void counter_part_add(const uint8_t *places, const uint64_t *values, uint64_t *counts,
                      size_t count);

#endif
