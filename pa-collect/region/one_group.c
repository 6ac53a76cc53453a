#include "pa-collect/region/one_group.h"

#include <stdlib.h>

#include "pa-collect/os/amount.h"

/* Where the group's running time and counts lie in a reading. */
struct span {
    size_t first;
    size_t counter_count;
};

static uint64_t *select_values(const uint64_t *values, struct span span)
{
    uint64_t *selected = allocate(VALUE_GROUPS + 1 + span.counter_count, sizeof *selected);
    memcpy(selected, values, VALUE_GROUPS * sizeof *values);
    memcpy(selected + VALUE_GROUPS, values + span.first, (1 + span.counter_count) * sizeof *values);
    return selected;
}

static struct followed_thread *select_part(const struct region_total *total, struct span span)
{
    struct followed_thread *part =
        allocate(1, sizeof *part + span.counter_count * sizeof(uint64_t));
    *part = *total->part;
    const bool has_counts = !total->lacks_counts;
    part->times.running_ns = has_counts ? total->inclusive[VALUE_GROUPS] : NOT_COUNTED;
    if (!has_counts)
        part->times.enabled_ns = NOT_COUNTED;
    for (size_t i = 0; i < span.counter_count; i++)
        part->counts[i] = has_counts ? total->inclusive[VALUE_GROUPS + 1 + i] : NOT_COUNTED;
    return part;
}

struct region_totals region_one_group(const struct region_totals *totals,
                                      const struct table_settings *settings, uint32_t group,
                                      const struct thread_table *threads)
{
    if (group >= settings->group_count)
        return (struct region_totals){0};
    struct span span = {VALUE_GROUPS, settings->group_sizes[group]};
    for (uint32_t i = 0; i < group; i++)
        span.first += 1 + (size_t)settings->group_sizes[i];
    const struct region_totals selection = {.catalogue = totals->catalogue,
                                            .items = allocate(totals->count, sizeof *totals->items),
                                            .count = totals->count};
    for (size_t i = 0; i < selection.count; i++) {
        struct region_total *total = &selection.items[i];
        *total = totals->items[i];
        total->thread = threads->threads[total->thread->number];
        total->inclusive = select_values(total->inclusive, span);
        total->exclusive = select_values(total->exclusive, span);
        total->part = total->part ? select_part(total, span) : NULL;
        total->waits = NULL;
        total->wait_count = 0;
    }
    return selection;
}

void region_one_group_free(struct region_totals *selection)
{
    selection->catalogue = (struct region_catalogue){0};
    region_totals_free(selection);
}
