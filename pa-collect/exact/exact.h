/* The instrument of the exact pass: the program runs translated, and the count of each address is
 * joined with the instruction that is there. See docs/no-counters.md. */
#ifndef PA_COLLECT_EXACT_EXACT_H
#define PA_COLLECT_EXACT_EXACT_H

#include "pa-collect/instrument/instrument.h"

/* Its strings must outlive the instrument. */
struct exact_request {
    const char *obstacle; /* to tracing the program, or NULL */
    char *const *command;
    const char *folder; /* which holds the earlier passes */
    uint32_t pass;
    uint32_t rank;
    uint64_t budget_ns;     /* FOREVER_NS stands for --exact always */
    bool simulates_all;     /* of the run, and not only windows */
    const char *how_to_get; /* the command for a pass that is skipped */
};

/* Judges the cost from the earlier passes, without running the program. */
struct instrument *exact_new(const struct exact_request *request);

#endif
