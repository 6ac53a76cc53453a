/* What a rule can know of a place: a loop, a function or a call of a library (docs/customising.md).
 */
#ifndef REPORT_ANALYSE_JUDGE_PLACE_FIGURES_H
#define REPORT_ANALYSE_JUDGE_PLACE_FIGURES_H

enum { MAX_SPOT_BANDS = 12 };

enum place_figure {
    /* What it is. */
    AT_IS_LOOP,
    AT_IS_INNERMOST,
    AT_HAS_OUTER_LOOP,
    AT_IS_LIBRARY_CALL,
    AT_SIZE,
    /* Its time. */
    AT_SECONDS,
    AT_LONGEST_THREAD,
    AT_THREADS,
    AT_SHARE,
    AT_SAMPLES,
    /* An iteration of the machine code, without inner loops. */
    AT_ITERATIONS,
    AT_TRIP_COUNT,
    AT_CYCLES,
    AT_THROUGHPUT_CYCLES,
    AT_INSTRUCTIONS,
    AT_FP_INSTRUCTIONS,
    AT_FP_OPS,
    AT_VECTOR_SHARE,
    AT_VECTOR_BITS,
    AT_ELEMENT_BYTES,
    AT_FP_DIVISIONS,
    AT_INT_DIVISIONS,
    AT_REPEATED_DIVISIONS,
    AT_BRANCHES,
    AT_CALLS,
    AT_INDIRECT_CALLS,
    AT_STACK_ACCESSES,
    AT_FIXED_ACCESSES,
    AT_FIXED_STORES,
    AT_STORES,
    /* Its longest chain of dependencies. */
    AT_CHAIN_CYCLES,
    AT_HAS_REDUCTION,
    AT_HAS_RECURRENCE,
    AT_HAS_MEMORY_CHAIN,
    AT_HAS_POINTER_CHAIN,
    AT_BLOCKED_LOADS,
    /* Parts of its time, from here to AT_IN_CALLEES. */
    AT_ON_DIVISIONS,
    AT_ON_ATOMICS,
    AT_ON_SEQUENTIAL,
    AT_ON_STRIDED,
    AT_ON_IRREGULAR,
    AT_ON_CHASED,
    AT_ON_FALSE_SHARING,
    AT_ON_TRUE_SHARING,
    AT_IN_CALLEES,
    AT_CALLEE_SIZE,
    AT_CALLEE_CALLS,
    /* Its accesses with a stride. The first five are of the one that skips bytes and holds most
       time. */
    AT_STRIDE,
    AT_STRIDE_ALIGNMENT,
    AT_USED_BYTES,
    AT_IS_COLUMN,
    AT_STRIDED_SPAN,
    AT_STRIDED_ACCESSES,
    AT_STRIDED_STORES,
    AT_SEQUENTIAL_STORES,
    AT_SEQUENTIAL_ACCESSES,
    AT_SEQUENTIAL_SPAN,
    AT_STREAMS,
    AT_STREAM_BYTES,
    AT_WRITTEN_BYTES,
    AT_LINES_IN_SET,
    /* Its other accesses. */
    AT_IRREGULAR_ACCESSES,
    AT_IRREGULAR_STORES,
    AT_IS_INDIRECT,
    AT_IRREGULAR_SPAN,
    AT_TOUCHED_BYTES,
    /* The caches. */
    AT_FOOTPRINT,
    AT_L1D_MISSES,
    AT_L2_MISSES,
    AT_SHARERS,
    AT_FIGURE_COUNT /* the sampled bands follow, in percent of its time */
};

struct place_figure_kind {
    const char *name;
    const char *title;
    const char *unit;
};
extern const struct place_figure_kind place_figure_kinds[AT_FIGURE_COUNT];

/* Groups of a place's instructions. The one that a rule blames gives the line and the array. */
enum culprit {
    CULPRIT_ANY,
    CULPRIT_ACCESS,
    CULPRIT_STRIDED,
    CULPRIT_IRREGULAR,
    CULPRIT_STORE,
    CULPRIT_SHARED,
    CULPRIT_DIVISION,
    CULPRIT_BRANCH,
    CULPRIT_CALL,
    CULPRIT_COUNT
};
extern const char *const culprit_names[];

#endif
