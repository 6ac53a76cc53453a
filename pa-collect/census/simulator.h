/* Runs the threads' logs through simulated caches and a branch predictor. */
#ifndef PA_COLLECT_CENSUS_SIMULATOR_H
#define PA_COLLECT_CENSUS_SIMULATOR_H

#include "pa-collect/census/caches.h"
#include "pa-collect/translate/translator.h"

enum miss {
    MISS_L1I,
    MISS_L1D,
    MISS_L2,
    MISS_BRANCH,
    MISS_LAST_LEVEL,
    MISS_WRITE_BACK,
    MISS_COUNT
};

/* What a block met in the runs of it that were judged. */
struct simulated_block {
    uint32_t group;
    uint32_t block;
    uint64_t runs;
    uint64_t misses[MISS_COUNT];
    uint64_t bypasses; /* of the write-backs: lines stored past the caches */
    /* Of the last level's: how many may have been hits, had this log begun with it warm. */
    double cold_misses;
};

struct simulator;

/* Both arguments must outlive it. */
struct simulator *simulator_new(const struct cache_shape shapes[CACHE_COUNT],
                                const struct blocks *blocks);
/* For each line that a block, in a run that is judged, misses in the last level. */
typedef void miss_reader(void *reader, uint32_t block, uint64_t line);
void simulator_tell_misses(struct simulator *simulator, miss_reader *on_miss, void *reader);
/* For logs with no gaps between them: from now on, only sampled sets of the levels behind L1 are
 * simulated, where they stand for the others. */
void simulator_sample_sets(struct simulator *simulator);
/* Accepts NULL. */
void simulator_free(struct simulator *simulator);
void simulator_run(struct simulator *simulator, const struct access_log *log);
const struct simulated_block *simulator_results(const struct simulator *simulator, size_t *count);

#endif
