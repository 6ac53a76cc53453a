/* Either every rank starts the program or none does, or the job hangs. Ranks do not talk to each
 * other, so each draws the same conclusion from the same finished files. */
#ifndef PA_COLLECT_RUN_AGREEMENT_H
#define PA_COLLECT_RUN_AGREEMENT_H

#include "pa-collect/run/back_end.h"

/* What the folder holds of one pass, over all ranks. */
struct job_pass {
    uint32_t ranks; /* as their files say; 0 if there is no file */
    uint32_t saved;
    uint32_t complete;
    uint32_t skipped;
    struct stored_pass *items; /* one for each rank */
};

/* The caller frees `items` either way. */
bool job_pass_read(const struct collect_folder *folder, uint32_t pass, struct job_pass *found,
                   struct error *error);
bool job_pass_is_complete(const struct job_pass *found);

/* Judges the turn from a few ranks, the same ones whoever asks. */
void agreement_judge(const struct collection *run, struct turn *turn, uint32_t ranks);

#endif
