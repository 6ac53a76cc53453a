/* Shares each instruction's time out among the bands: docs/no-counters.md. */
#ifndef PA_COLLECT_BANDS_RULE_H
#define PA_COLLECT_BANDS_RULE_H

#include "pa-collect/bands/constants.h"
#include "pa-collect/bands/loops.h"

struct rule {
    const struct calibration *calibration;
    const double *constants; /* by enum rule_constant */
};

/* A loop_visitor; the context is the rule. */
void rule_judge_loop(const struct loop *loop, const void *context);

/* By band, the time and number of the instructions in thinly sampled code. Starts as {0}. */
struct thin_code {
    double ns[BAND_COUNT];
    double instructions[BAND_COUNT];
};

/* Judges the nodes that are not judged yet, and then the branches of all. */
void rule_judge_rest(struct graph *graph, const struct rule *rule, struct thin_code *thin);
/* For judged nodes: gives back to commit what the branches take when they are predicted. */
void rule_spare_predicted(struct graph *graph, const struct rule *rule);
/* The part of a band in thinly sampled code that any instruction takes, and so is commit. */
double thin_commit_share(const struct thin_code *thin, enum band band);

/* Whether it can take many cycles even when its operands are in the L1 cache. */
bool is_slow(const struct instruction *is);
/* What it waits for, if it waits; BAND_COMMIT for one that takes a single cycle. */
enum band own_band(const struct instruction *is);

#endif
