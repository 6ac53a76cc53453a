/* Runs a loop's usual way on paper, from a sample's registers, to see where its accesses go. */
#ifndef PA_COLLECT_BANDS_WALK_H
#define PA_COLLECT_BANDS_WALK_H

#include "pa-collect/bands/trace.h"

enum { WALKED_ITERATIONS = 3 };

/* Memory and most operations are not known. Their results stand in as arbitrary numbers that are
 * the same for the same inputs, so differences between iterations still hold. */
struct walked_value {
    uint64_t number;
    bool is_arbitrary;
    bool is_loaded; /* it comes from data, and from no slot of the frame */
};

struct walk_step {
    size_t member;
    const struct instruction *is;
    struct walked_value addresses[WALKED_ITERATIONS];
    uint64_t results[WALKED_ITERATIONS];
    uint64_t divisors[WALKED_ITERATIONS];
    size_t feeder;   /* the step whose store it loads, at most an iteration later; or SIZE_MAX */
    bool is_blocked; /* that store has only some of its bytes */
};

struct walk {
    struct walk_step *steps;
    size_t count;
};

/* The way through the loop that takes the most sampled code. The caller frees `steps`. */
struct walk walk_plan(const struct loop *loop);
/* `sighting` may be NULL. False, and nothing changes, if it lies off the way. */
bool walk_run(struct walk *walk, const struct sighting *sighting);

static inline bool step_accesses(const struct walk_step *step)
{
    return step->is->loads || step->is->stores;
}

/* Whether its address, or its result, moves by as much in each iteration. */
bool step_has_stride(const struct walk_step *step);
bool step_counts(const struct walk_step *step);
/* The divisions by the same number as in the iteration before, or as an earlier one in this. */
size_t walk_repeated_divisions(const struct walk *walk);

#endif
