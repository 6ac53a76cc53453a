#include "pa-report/analyse/profile/sample_index.h"

#include <stdlib.h>

struct sample_index {
    const struct analysis *analysis;
    struct sample_range *ranges; /* by row */
    size_t range_count;
    size_t *starts; /* for each row of the whole run and one more, its first range */
};

static bool extend(struct sample_range *range, const struct sample *sample,
                   const struct sample_context *contexts)
{
    const size_t distance = (size_t)(sample - range->first);
    if (contexts[range->first->context].thread != contexts[sample->context].thread ||
        distance > UINT32_MAX ||
        (range->count > 1 && distance != (size_t)range->count * range->stride))
        return false;
    range->stride = (uint32_t)(distance / range->count++);
    return true;
}

static void add_recording(struct sample_index *index, const struct recording *recording,
                          const uint32_t *thread_map)
{
    const struct profile *profile = &recording->profile;
    const struct sample_context *contexts = index->analysis->run->code.contexts;
    AUTO_FREE size_t *latest =
        allocate(recording->regions.count, sizeof *latest); /* ranges, from 1 */
    for (size_t i = 0; i < profile->sample_count; i++) {
        const struct sample *sample = &profile->samples[i];
        const struct sample_context *context = &contexts[sample->context];
        if (latest[context->region] &&
            extend(&index->ranges[latest[context->region] - 1], sample, contexts))
            continue;
        const uint32_t region =
            names_find(&index->analysis->joined.regions, recording->regions.items[context->region]);
        if (region == NO_INDEX)
            continue;
        uint32_t row = analysis_thread_row(index->analysis, region, thread_map[context->thread]);
        row = row == NO_INDEX ? index->analysis->job_rows[region] : row;
        *APPEND(index->ranges, index->range_count) =
            (struct sample_range){sample, 1, 1, row, profile->bucket_ns};
        latest[context->region] = index->range_count;
    }
}

/* A counting sort, which keeps a row's ranges in order. */
static void sort_by_row(struct sample_index *index, size_t row_count)
{
    struct sample_range *sorted = allocate(index->range_count, sizeof *sorted);
    index->starts = allocate(row_count + 1, sizeof *index->starts);
    for (size_t i = 0; i < index->range_count; i++)
        index->starts[index->ranges[i].row]++;
    for (size_t row = 0; row < row_count; row++)
        index->starts[row + 1] += index->starts[row];
    for (size_t i = index->range_count; i-- > 0;)
        sorted[--index->starts[index->ranges[i].row]] = index->ranges[i];
    free(index->ranges);
    index->ranges = sorted;
}

struct sample_index *sample_index_new(const struct analysis *analysis)
{
    const struct joined *joined = &analysis->joined;
    struct sample_index *index = allocate(1, sizeof *index);
    index->analysis = analysis;
    for (const struct pass *pass = joined->passes; pass < joined->passes + joined->pass_count;
         pass++)
        for (size_t r = 0; r < pass->recording_count; r++)
            add_recording(index, pass->recordings[r], pass->thread_maps[r]);
    sort_by_row(index, joined->whole_row_count);
    return index;
}

void sample_index_free(struct sample_index *index)
{
    free(index->ranges);
    free(index->starts);
    free(index);
}

const struct sample_range *sample_index_find(const struct sample_index *index, uint32_t row,
                                             size_t *count)
{
    *count = index->starts[analysis_row_end(index->analysis, row)] - index->starts[row];
    return index->ranges + index->starts[row];
}
