#include "pa-report/analyse/profile/timeline.h"

#include <stdlib.h>

#include "pa-report/analyse/profile/sample_index.h"

/* Returns the widest of their buckets. Each rank's is the same one, doubled some times. */
static uint64_t sum_by_context(const struct analysis *analysis, const struct sample_index *index,
                               const bool *selected, uint32_t region, double *seconds)
{
    uint64_t bucket_ns = 0;
    size_t count;
    const struct sample_range *ranges =
        sample_index_find(index, analysis->job_rows[region], &count);
    for (const struct sample_range *range = ranges; range < ranges + count; range++) {
        if (!selected[range->row])
            continue;
        bucket_ns = range->bucket_ns > bucket_ns ? range->bucket_ns : bucket_ns;
        for (size_t i = 0; i < range->count; i++)
            seconds[range->first[i * range->stride].context] +=
                range->first[i * range->stride].seconds;
    }
    return bucket_ns;
}

struct timeline timeline_find(const struct analysis *analysis, const struct spot_finder *finder,
                              const bool *selected, uint32_t region, size_t most)
{
    const struct code_map *code = &analysis->run->code;
    const size_t count = code->context_keys.count;
    AUTO_FREE double *seconds = allocate(count, sizeof *seconds);
    const uint64_t bucket_ns =
        sum_by_context(analysis, spot_finder_samples(finder), selected, region, seconds);
    uint64_t first = UINT64_MAX;
    uint64_t last = 0;
    for (size_t i = 0; bucket_ns && i < count; i++) {
        const uint64_t bucket = code->contexts[i].time_ns / bucket_ns;
        first = seconds[i] > 0 && bucket < first ? bucket : first;
        last = seconds[i] > 0 && bucket > last ? bucket : last;
    }
    if (first >= last)
        return (struct timeline){0};
    /* The last bucket is cut short, and would look like a lull. */
    const uint64_t merged = (last - first - 1) / most + 1;
    struct timeline timeline = {.count = (last - first) / merged,
                                .slice_seconds = (double)merged * (double)bucket_ns / 1e9};
    timeline.slices = allocate(timeline.count, sizeof *timeline.slices);
    for (size_t i = 0; i < timeline.count; i++)
        timeline.slices[i].start = (double)(first + i * merged) * (double)bucket_ns / 1e9;
    for (size_t i = 0; i < count; i++) {
        const uint64_t slice = (code->contexts[i].time_ns / bucket_ns - first) / merged;
        if (seconds[i] > 0 && slice < timeline.count)
            timeline.slices[slice].cpus[spot_finder_band(finder, code->contexts[i].band)] +=
                seconds[i] / timeline.slice_seconds;
    }
    return timeline;
}
