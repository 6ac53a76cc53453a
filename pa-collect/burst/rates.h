/* Quantities for each nanosecond, or for each instruction, of a unit of code.
 *
 * Each is also given without one fold of the observations at a time. The spread of those is its
 * error, by the jackknife. */
#ifndef PA_COLLECT_BURST_RATES_H
#define PA_COLLECT_BURST_RATES_H

#include "pa-collect/census/quantities.h"

enum {
    FOLDS = 10,
    ALL_FOLDS = FOLDS,
    /* After the quantities: by how much a simulated one may be off. */
    DOUBT_OF_MEMORY = QUANTITY_COUNT,
    DOUBT_OF_L2,
    PAGE_FAULTS,
    VALUE_WIDTH,
};

#define ANY_UNIT NO_INDEX

struct folded {
    double values[FOLDS + 1][VALUE_WIDTH];
};

/* The part of one burst or window that was in one unit. */
struct observation {
    struct tally_group group;
    uint32_t source; /* that one's number */
    uint32_t unit;
    double weight;
    double base; /* its time, or its instructions */
    double values[VALUE_WIDTH];
};

struct observations {
    struct observation *items; /* in order of source */
    size_t count;
};

/* Starts as {.key = ...}. */
struct rates {
    enum quantity key;   /* whose scatter stands for that of all */
    double least_amount; /* of the base and the key together, for a rate to be trusted */
    struct index_map groups;
    struct index_map places;
    struct rate_sums **sums;
    size_t count;
};

/* First, for each pair that will be looked up. */
void rates_want(struct rates *rates, struct tally_group group, uint32_t unit);
void rates_add(struct rates *rates, const struct observations *observations);

struct rate_doubt {
    double of_borrowing; /* a share; 1 if there were no observations of the unit at all */
    bool is_lonely;      /* they are all in one fold, so the jackknife shows no error */
};

/* From the group's own observations, else from those of its regions, else from all. */
struct rate_doubt rates_find(const struct rates *rates, struct tally_group group, uint32_t unit,
                             struct folded *found);
void rates_free(struct rates *rates);

#endif
