#include "pa-collect/bands/snapshots.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/order.h"
#include "pa-collect/bands/sites.h"

/* The threads are staggered, so that many short ones are thinned out too. */
static bool is_kept(const struct snapshots *snapshots, uint32_t thread, uint64_t number)
{
    return (number / SNAPSHOT_BURST + thread) % (UINT64_C(1) << snapshots->halvings) == 0;
}

static void halve(struct snapshots *snapshots)
{
    size_t kept = 0;
    snapshots->halvings++;
    for (size_t i = 0; i < snapshots->count; i++)
        if (is_kept(snapshots, snapshots->items[i].thread, snapshots->items[i].number))
            snapshots->items[kept++] = snapshots->items[i];
    snapshots->count = kept;
}

void snapshots_offer(struct snapshots *snapshots, const struct band_sample *sample)
{
    if (!sample->registers)
        return;
    if (!snapshots->items)
        snapshots->items = allocate(MOST_SNAPSHOTS, sizeof *snapshots->items);
    while (snapshots->thread_count <= sample->thread)
        *APPEND(snapshots->samples_by_thread, snapshots->thread_count) = 0;
    const uint64_t number = snapshots->samples_by_thread[sample->thread]++;
    while (snapshots->count == MOST_SNAPSHOTS)
        halve(snapshots);
    if (!is_kept(snapshots, sample->thread, number))
        return;
    struct snapshot *snapshot = &snapshots->items[snapshots->count++];
    *snapshot = (struct snapshot){.object = sample->object,
                                  .address = sample->address,
                                  .thread = sample->thread,
                                  .number = number,
                                  .period_ns = sample->period_ns};
    memcpy(snapshot->registers, sample->registers, sizeof snapshot->registers);
}

static int compare_places(const void *first, const void *second)
{
    const struct snapshot *a = first, *b = second;
    return site_order(a->object, a->address, b->object, b->address);
}

void snapshots_sort(struct snapshots *snapshots)
{
    if (snapshots->count)
        qsort(snapshots->items, snapshots->count, sizeof *snapshots->items, compare_places);
}

static size_t count_before(const struct snapshots *snapshots, const struct code_object *object,
                           uint64_t address)
{
    const struct snapshot *items = snapshots->items;
    return LOWER_BOUND(i, snapshots->count,
                       site_order(items[i].object, items[i].address, object, address) < 0);
}

size_t snapshots_at(const struct snapshots *snapshots, const struct code_object *object,
                    uint64_t address, const struct snapshot **first)
{
    const size_t before = count_before(snapshots, object, address);
    *first = snapshots->items ? &snapshots->items[before] : NULL;
    return count_before(snapshots, object, address + 1) - before;
}

void snapshots_free(struct snapshots *snapshots)
{
    free(snapshots->items);
    free(snapshots->samples_by_thread);
    *snapshots = (struct snapshots){0};
}
