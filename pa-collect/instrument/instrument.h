/* An instrument measures one thing about an execution, and writes it into passes. It knows no other
 * instrument, and nothing of the plan. */
#ifndef PA_COLLECT_INSTRUMENT_INSTRUMENT_H
#define PA_COLLECT_INSTRUMENT_INSTRUMENT_H

#include "core/util/text.h"
#include "pa-collect/instrument/execution.h"
#include "pa-collect/store/pass_output.h"

/* The first member of an instrument's own state. */
struct instrument {
    const struct instrument_type *type;
};

/* In the order of the calls. Any may be NULL but `free`. */
struct instrument_type {
    /* What keeps it from working here, and how to change that; else NULL. It is then left out. */
    const char *(*obstacle)(const struct instrument *self);
    /* How long the execution will take, for one that slows the program by much. */
    uint64_t (*expected_ns)(const struct instrument *self);
    /* Before the fork. It may change the command, and add to the environment. */
    bool (*prepare)(struct instrument *self, struct execution *execution, struct error *error);
    /* While the program is held before its exec. */
    bool (*start)(struct instrument *self, struct execution *execution, struct error *error);
    void (*notice)(struct instrument *self, struct execution *execution, enum thread_event event,
                   struct followed_thread *thread);
    /* Returns how soon it wants the next call. */
    uint64_t (*poll)(struct instrument *self, struct execution *execution);
    /* Adds a clause, after a semicolon, on what it has so far. */
    void (*tell)(const struct instrument *self, struct text *standing);
    /* Whether to go on following those that have outlived the program. */
    bool (*lingers)(struct instrument *self, struct execution *execution);
    /* Threads that still run are ended after this. */
    void (*stop)(struct instrument *self, struct execution *execution);
    /* Once every row is finished, and the regions are read. */
    void (*finish)(struct instrument *self, struct execution *execution);
    /* For each of its passes, from 0. */
    void (*write)(struct instrument *self, struct execution *execution, size_t pass,
                  struct pass_output *output);
    void (*free)(struct instrument *self);
};

/* Gives a pass that has no rows yet those of the threads, then of the regions, then of the
 * intervals. A thread's or a region's has the place of its total in execution->regions. */
void instrument_add_rows(const struct execution *execution, struct pass_output *output);

#endif
