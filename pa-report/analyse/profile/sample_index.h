/* A run's samples in the order of its rows, so that those of any row are found at once. */
#ifndef REPORT_ANALYSE_PROFILE_SAMPLE_INDEX_H
#define REPORT_ANALYSE_PROFILE_SAMPLE_INDEX_H

#include "pa-report/analyse/judge/analysis.h"

/* Samples of one thread and region that follow each other in a recording, `stride` apart. */
struct sample_range {
    const struct sample *first;
    uint32_t count;
    uint32_t stride;
    uint32_t row; /* the thread's; the job's, if the thread has none in the region */
    uint64_t bucket_ns;
};

struct sample_index;

struct sample_index *sample_index_new(const struct analysis *analysis);
void sample_index_free(struct sample_index *index);
/* Those of a thread's, a process's or the job's row. */
const struct sample_range *sample_index_find(const struct sample_index *index, uint32_t row,
                                             size_t *count);

#endif
