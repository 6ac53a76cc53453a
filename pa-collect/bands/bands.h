/* Names the band of each sample from the instruction that held up commit: docs/no-counters.md. */
#ifndef PA_COLLECT_BANDS_BANDS_H
#define PA_COLLECT_BANDS_BANDS_H

#include <stddef.h>
#include <stdint.h>

#include "pa-collect/bands/calibration.h"
#include "pa-collect/code/listing.h"

enum band {
    BAND_COMMIT,
    BAND_LOAD,
    BAND_STORE,
    BAND_EXEC_INT,
    BAND_EXEC_FP,
    BAND_BRANCH,
    BAND_SYNC,
    BAND_OTHER,
    BAND_COUNT,
};
extern const char *const band_names[];

struct band_sample {
    uint32_t thread; /* a small number, distinct for each thread */
    uint64_t time_ns;
    uint64_t period_ns; /* the CPU time that it stands for */
    struct code_object *object;
    uint64_t address; /* link-time */
    /* One for each bit of band_judge_register_mask(), lowest first, as perf gives them; or NULL. */
    const uint64_t *registers;
};

enum { MAX_BLAMES = 8 };

struct blame {
    uint64_t address;
    enum band band;
    double share;
};

struct band_evidence;
struct band_judge;

struct band_judge *band_judge_new(void);
/* Accepts NULL. */
void band_judge_free(struct band_judge *judge);

/* For perf's sample_regs_user; 0 if none is wanted. */
uint64_t band_judge_register_mask(void);
/* Takes every sample in user code, each thread's in order. Decodes nothing, and its memory follows
 * the number of distinct addresses. */
void band_judge_observe(struct band_judge *judge, const struct band_sample *sample);
/* How often an instruction ran in the whole run, where that is known. */
void band_judge_count(struct band_judge *judge, struct code_place place, double executions);
/* Once, after the last sample and count. The objects must still be open. If CYCLEBOOK_BAND_EVIDENCE
 * names a new file, the evidence is written there. */
void band_judge_conclude(struct band_judge *judge, const struct calibration *calibration);
/* A judge that has concluded from recorded evidence, which it takes over, and from one value for
 * each rule_constant. */
struct band_judge *band_judge_replay(const struct band_evidence *evidence, const double *constants);
/* The hot functions and their loops, once it has concluded. */
const struct code_listing *band_judge_listing(const struct band_judge *judge);
/* What the samples at an address stand for: at least one blame, and their shares total 1. */
size_t band_judge_blame(struct band_judge *judge, struct code_object *object,
                        uint64_t sampled_address, struct blame out[MAX_BLAMES]);

#endif
