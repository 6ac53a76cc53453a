/* The band rule's constants. `bench/replay.py --constants` shows what each does. */
#ifndef PA_COLLECT_BANDS_CONSTANTS_H
#define PA_COLLECT_BANDS_CONSTANTS_H

enum rule_constant {
    TOLERATED_SLOWNESS,
    CREDIBLE_PACE,
    SLIGHT_STREAMS,
    TELLING_SHARE,
    PREDICTED_BRANCH_CYCLES,
    PREDICTED_INDIRECT_CYCLES,
    RARE_WAY_CYCLES,
    SWITCH_WAKE,
    THIN_SAMPLES,
    RULE_CONSTANT_COUNT,
};

struct named_constant {
    const char *name;
    double value;
};

extern const struct named_constant rule_constants[RULE_CONSTANT_COUNT];

#endif
