/* Which region lies inside which. No input states it, so it is worked out from their times. */
#ifndef REPORT_ANALYSE_FINDINGS_NESTING_H
#define REPORT_ANALYSE_FINDINGS_NESTING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct nested_region {
    double time;
    double own_time; /* outside the regions in it; NAN if unknown */
    bool is_whole_program;
    uint32_t parent; /* the result: an index, or NO_INDEX */
};

/* The regions come longest first, and a parent comes before its children. */
void nesting_find(struct nested_region *regions, size_t count);

#endif
