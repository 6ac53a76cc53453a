/* Which findings went or came between the baseline and another run. */
#ifndef REPORT_ANALYSE_COMPARE_FINDING_CHANGES_H
#define REPORT_ANALYSE_COMPARE_FINDING_CHANGES_H

#include "pa-report/analyse/compare/comparison.h"

/* FATE_UNKNOWN: one run has it, and what the other counted does not settle it. */
enum finding_fate { FATE_GONE, FATE_NEW, FATE_REMAINS, FATE_UNKNOWN };
extern const char *const finding_fate_names[];

struct finding_change {
    enum finding_fate fate;
    const struct finding
        *before; /* either may be NULL, even if it remains: then it is under its limit */
    const struct finding *after;
    /* Of an unknown fate: the title of what the other run lacks. NULL if it has the same cost, but
     * counted it in another way. */
    const char *lacking;
};

/* The findings that stand alone in either run, in the regions that both have; by fate, then by
 * rank. The caller frees the result. */
struct finding_change *finding_changes_find(const struct comparison *comparison, size_t run,
                                            size_t *count);

#endif
