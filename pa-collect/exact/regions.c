#include "pa-collect/exact/regions.h"

#include <stdlib.h>

#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

#define CALL_NS (100 * MICROSECOND_NS) /* with its end */

enum { MOST_NAMED = 3, FEWEST_CALLS = 1000, MOST_CALLS = 2000000 };

static int compare_calls(const void *left, const void *right)
{
    return COMPARE(**(const uint64_t *const *)left, **(const uint64_t *const *)right);
}

/* The rarest come first. */
struct region_plan exact_regions_plan(const struct native_run *native, uint64_t spare_ns)
{
    struct region_plan plan = {0};
    const uint64_t affordable =
        amount_max(amount_min(spare_ns / 2 / CALL_NS, MOST_CALLS), FEWEST_CALLS);
    const uint32_t count = native->regions.count;
    const uint64_t **calls = allocate(count, sizeof(uint64_t *));
    for (uint32_t i = 0; i < count; i++)
        calls[i] = &native->region_calls[i];
    qsort(calls, count, sizeof(uint64_t *), compare_calls);
    uint64_t taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (taken + *calls[i] <= affordable)
            taken += *calls[i];
        else
            names_add(&plan.left_out, native->regions.items[calls[i] - native->region_calls]);
    }
    free(calls);
    plan.expected_ns = taken * CALL_NS;
    return plan;
}

static bool is_too_frequent(const struct execution *execution, uint32_t region)
{
    return execution->regions.catalogue.regions[region].problems & PROBLEM_TOO_FREQUENT;
}

bool exact_regions_is_counted(const struct region_plan *plan, const struct execution *execution,
                              uint32_t region)
{
    return plan->was_told && !is_too_frequent(execution, region) &&
           !execution->marks.table.header->overflowed &&
           execution->regions.catalogue.damaged_records == 0;
}

void exact_regions_warn(const struct region_plan *plan, struct execution *execution)
{
    const struct names *names = &execution->regions.catalogue.names;
    struct text list = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < names->count; i++)
        if (is_too_frequent(execution, i) && count++ < MOST_NAMED)
            text_add(&list, "%s'%.60s'", count > 1 ? ", " : "", names->items[i]);
    if (count > MOST_NAMED)
        text_add(&list, " and %zu more", count - MOST_NAMED);
    if (count > 0)
        warnings_add(&execution->warnings,
                     "there are no exact counts for the region%s %s, because each call stops the "
                     "program, and there were too many; mark the enclosing loop, or raise "
                     "--exact-budget",
                     message_plural(count), list.data);
    if (names->count > count && !plan->was_told)
        warnings_add(&execution->warnings, "there are no exact counts for regions, because the "
                                           "program has an older libparegion; link it again");
    free(list.data);
}
