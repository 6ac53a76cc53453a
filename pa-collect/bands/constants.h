/* The band rule's constants. */
#ifndef PA_COLLECT_BANDS_CONSTANTS_H
#define PA_COLLECT_BANDS_CONSTANTS_H

enum rule_constant {
    TOLERATED_SLOWNESS,
    TELLING_SHARE,
    TELLING_BRANCHES,
    STREAM_OVERLAP,
    STREAM_ALLOWANCE,
    PACED_WAKE,
    UNPACED_WAKE,
    STREAM_SLOWNESS,
    STREAM_PART,
    TRIFLING_STREAMS,
    SLIGHT_STREAMS,
    THIN_SAMPLES,
    STRAIGHT_PEAK,
    STRAIGHT_WAKE,
    SWITCH_WAKE,
    PREDICTED_BRANCH_CYCLES,
    PREDICTED_INDIRECT_CYCLES,
    RARE_WAY_CYCLES,
    RULE_CONSTANT_COUNT,
};

struct named_constant {
    const char *name;
    double value;
};

extern const struct named_constant rule_constants[RULE_CONSTANT_COUNT];

#endif
