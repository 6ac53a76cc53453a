#include "pa-collect/bands/constants.h"

#define CONSTANT(name, value) [name] = {#name, value}

const struct named_constant rule_constants[RULE_CONSTANT_COUNT] = {
    /* A loop may be this much slower than its bound for no reason of its own: the bound is rough,
     * and another thread may share the core. */
    CONSTANT(TOLERATED_SLOWNESS, 3),
    /* A register whose pace differs from the bursts' by more than this factor is no counter. */
    CONSTANT(CREDIBLE_PACE, 3),
    /* Streams whose data could arrive in this share of an iteration. */
    CONSTANT(SLIGHT_STREAMS, 0.0625),
    /* The share of a loop's time on both sides of its branches that shows mispredictions. */
    CONSTANT(TELLING_SHARE, 0.1),
    /* The pause in fetching after a conditional branch that is predicted, and an indirect one. */
    CONSTANT(PREDICTED_BRANCH_CYCLES, 1.2),
    CONSTANT(PREDICTED_INDIRECT_CYCLES, 5),
    /* The most that a branch's rarer way costs each time: it is missed, and so is the next. */
    CONSTANT(RARE_WAY_CYCLES, 60),
    /* The time beyond the cases of a switch that its mispredictions take, for each unit in them. */
    CONSTANT(SWITCH_WAKE, 0.5),
    /* A stretch with fewer samples cannot compare its instructions. */
    CONSTANT(THIN_SAMPLES, 16),
};
