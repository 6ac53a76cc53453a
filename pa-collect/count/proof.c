#include "pa-collect/count/proof.h"

#include "pa-collect/os/amount.h"
#include "pa-collect/perf/parts.h"

/* Copies start a moment apart, so small counts may differ. */
enum { ATTEMPTS = 3, LEAST_TO_COMPARE = 100 };

static enum proof attempt(const struct proof_request *request, const struct kernel *kernel,
                          const struct counter_part *part)
{
    kernel_prepare(request->kernels, kernel);
    struct counter_group *group = counter_group_open(&part->members, 0);
    if (!group)
        return PROOF_NONE;
    kernel_run(request->kernels, kernel);
    struct counter_reading reading;
    const bool ran = counter_group_read(group, reading.counts, &reading.times) &&
                     reading.times.running_ns > 0 &&
                     reading.times.running_ns == reading.times.enabled_ns;
    counter_group_close(group);
    if (!ran)
        return PROOF_NONE;
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t i = request->group->count - request->copies; i < request->group->count; i++) {
        least = amount_min(least, reading.counts[part->places[i]]);
        most = amount_max(most, reading.counts[part->places[i]]);
    }
    return most == 0 || (most >= LEAST_TO_COMPARE && least < most / 2) ? PROOF_FAILED
                                                                       : PROOF_PASSED;
}

/* One unlucky moment must not change the plan, which separate jobs have to agree on. */
static enum proof run_here(const struct proof_request *request, const struct kernel *kernel,
                           const struct counter_part *part)
{
    enum proof proof = PROOF_NONE;
    for (int i = 0; i < ATTEMPTS && proof != PROOF_PASSED; i++) {
        const enum proof latest = attempt(request, kernel, part);
        proof = latest == PROOF_NONE ? proof : latest;
    }
    return proof;
}

enum proof proof_run(const struct proof_request *request)
{
    const struct kernel *kernel =
        request->kernel ? kernels_find(request->kernels, request->kernel) : NULL;
    const struct counter_part part = counter_part_of(request->group, request->core_type);
    if (!kernel || part.places[request->group->count - 1] == NOT_IN_PART)
        return PROOF_NONE;
    const struct core_types *types = request->group->core_types;
    if (!types || CPU_COUNT(&types->items[request->core_type].cpus) == 0)
        return run_here(request, kernel, &part);
    cpu_set_t before;
    if (!core_type_enter(&types->items[request->core_type], &before))
        return PROOF_NONE;
    const enum proof proof = run_here(request, kernel, &part);
    core_type_leave(&before);
    return proof;
}
