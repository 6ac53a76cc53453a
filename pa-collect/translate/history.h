/* Which fragments of each object ran in earlier processes. A later one is likely to run the same,
 * and they are translated far sooner a district at a time than a trap at a time. */
#ifndef PA_COLLECT_TRANSLATE_HISTORY_H
#define PA_COLLECT_TRANSLATE_HISTORY_H

#include "pa-collect/translate/cache/code_cache.h"

struct known_start {
    uint64_t address; /* at link time */
    uint32_t spaces;  /* in which it ran */
    bool is_looked_up;
};

/* An aligned part of an object. */
struct district {
    struct known_start *starts; /* in the order in which they were first met */
    size_t start_count;
    uint32_t spaces;
    uint64_t latest_space;
};

/* Starts as {0}. */
struct history {
    struct district *districts;
    size_t district_count;
    struct index_map district_places;
    struct index_map start_places;
};

/* Takes in the fragments that are new since the last call, as far as their counts are booked. */
void history_learn(struct history *history, struct code_cache *cache, uint64_t space);
/* The district's number, or NO_INDEX if nothing is known to have run there. */
uint32_t history_find(const struct history *history, const struct code_object *object,
                      uint64_t address);
/* Whether it ran often enough to be worth translating unasked. */
bool history_expects(const struct district *district, const struct known_start *start);
void history_free(struct history *history);

#endif
