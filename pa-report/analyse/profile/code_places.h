/* Divides a region's sampled time among places: loops without their inner ones, what else is in a
 * function, and the user's calls of libraries. A small function belongs to the loop that calls it.
 */
#ifndef REPORT_ANALYSE_PROFILE_CODE_PLACES_H
#define REPORT_ANALYSE_PROFILE_CODE_PLACES_H

#include "pa-report/analyse/judge/place_figures.h"
#include "pa-report/analyse/profile/arrays.h"
#include "pa-report/analyse/profile/stack_index.h"

/* Its texts are as a site's. */
struct code_place {
    uint64_t key; /* the same in every region */
    uint32_t object;
    uint32_t function; /* these three are the user's, for the call of a library */
    uint32_t file;
    uint32_t line;
    uint32_t loop;                   /* or NO_INDEX */
    uint32_t callee;                 /* the library's function, or the longest small one */
    const struct call_frame *caller; /* of a function: the line that calls it most, or NULL */
    /* Of each group, the instruction with most time, or NO_INDEX; and the array, or NULL. */
    uint32_t sites[CULPRIT_COUNT];
    const struct array_line *arrays[CULPRIT_COUNT];
    uint64_t array_bits; /* one for each of the region's 64 longest arrays that it touches */
    double figures[AT_FIGURE_COUNT + MAX_SPOT_BANDS]; /* NAN if unknown */
};

/* Only those with a hundredth of the time. */
struct code_places {
    struct code_place *items;
    size_t count;
    struct region_arrays arrays;
};

struct place_finder;

/* NULL if the run does not describe its code, as with other tools' files and older run folders. */
struct place_finder *place_finder_new(const struct analysis *analysis,
                                      const struct spot_finder *spots,
                                      const struct stack_index *stacks);
void place_finder_free(struct place_finder *finder);

/* `spots` are from hot_spots_unfiltered(). */
struct code_places code_places_find(struct place_finder *finder, const struct hot_spots *spots);
void code_places_free(struct code_places *places);

#endif
