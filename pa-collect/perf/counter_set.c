#include "pa-collect/perf/counter_set.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/perf/parts.h"

struct slot {
    struct counter_part part;
    size_t group;
    size_t first_value;
};

struct counter_set {
    const struct counter_list *groups;
    size_t group_count;
    struct slot *slots;
    size_t slot_count;
    size_t value_count;
};

struct thread_counters {
    const struct counter_set *set;
    struct counter_group *slots[];
};

static void add_slot(struct counter_set *set, size_t group, struct counter_part part)
{
    *APPEND(set->slots, set->slot_count) = (struct slot){part, group, set->value_count};
    set->value_count += 1 + part.members.count;
}

static bool has_slots_by_core_type(const struct counter_set *set)
{
    return counter_set_takes_turns(set) && set->groups[0].core_types;
}

static void add_group(struct counter_set *set, size_t group)
{
    struct counter_part whole = {.members = set->groups[group]};
    if (!has_slots_by_core_type(set)) {
        for (size_t i = 0; i < whole.members.count; i++)
            whole.places[i] = (uint8_t)i;
        add_slot(set, group, whole);
        return;
    }
    /* Small parts could run side by side, so a group would cover more of the time on one type of
     * core than on another. One at a time, it covers the same share of each, and so has one scale.
     */
    whole.members.is_exclusive = true;
    for (size_t part = 0; part < counter_part_count(&whole.members); part++)
        add_slot(set, group, counter_part_of(&whole.members, part));
}

struct counter_set *counter_set_new(const struct counter_list *groups, size_t group_count)
{
    struct counter_set *set = allocate(1, sizeof *set);
    set->groups = groups;
    set->group_count = group_count;
    for (size_t group = 0; group < group_count; group++)
        if (groups[group].count > 0)
            add_group(set, group);
    return set;
}

void counter_set_free(struct counter_set *set)
{
    free(set->slots);
    free(set);
}

const struct counter_list *counter_set_group(const struct counter_set *set, size_t group)
{
    return &set->groups[group];
}

bool counter_set_takes_turns(const struct counter_set *set)
{
    return set->group_count > 1;
}

bool counter_set_has_shares(const struct counter_set *set)
{
    for (size_t group = 0; group < set->group_count; group++)
        if (counter_list_has_shares(&set->groups[group]))
            return true;
    return false;
}

size_t counter_set_slot_count(const struct counter_set *set)
{
    return set->slot_count;
}

const struct counter_list *counter_set_slot(const struct counter_set *set, size_t slot)
{
    return &set->slots[slot].part.members;
}

size_t counter_set_value_count(const struct counter_set *set)
{
    return set->value_count;
}

struct counter_reading counter_set_reading(const struct counter_set *set, size_t group,
                                           uint64_t enabled_ns, const uint64_t *values)
{
    struct counter_reading sum = {.times.enabled_ns = enabled_ns};
    bool is_counted = enabled_ns != NOT_COUNTED;
    for (const struct slot *slot = set->slots; slot < set->slots + set->slot_count; slot++) {
        if (slot->group != group)
            continue;
        const uint64_t *own = values + slot->first_value;
        is_counted &= own[0] != NOT_COUNTED;
        sum.times.running_ns += own[0];
        counter_part_add(slot->part.places, own + 1, sum.counts, set->groups[group].count);
    }
    if (!is_counted)
        memset(&sum, UINT8_MAX, sizeof sum);
    return sum;
}

struct thread_counters *thread_counters_open(const struct counter_set *set, pid_t tid, bool at_exec)
{
    struct thread_counters *counters =
        allocate(1, sizeof *counters + set->slot_count * sizeof(struct counter_group *));
    counters->set = set;
    for (size_t i = 0; i < set->slot_count; i++) {
        const struct counter_list *list = counter_set_slot(set, i);
        counters->slots[i] =
            at_exec ? counter_group_open_at_exec(list, tid) : counter_group_open(list, tid);
        if (counters->slots[i])
            continue;
        const int cause = errno;
        thread_counters_close(counters);
        errno = cause;
        return NULL;
    }
    return counters;
}

void thread_counters_read(const struct thread_counters *counters, uint64_t *enabled_ns,
                          uint64_t *values)
{
    const struct counter_set *set = counters->set;
    struct counter_times all = {0};
    for (size_t i = 0; i < set->slot_count; i++) {
        uint64_t *own = values + set->slots[i].first_value;
        struct counter_times times;
        if (!counter_group_read(counters->slots[i], own + 1, &times)) {
            *enabled_ns = NOT_COUNTED;
            memset(values, UINT8_MAX, set->value_count * sizeof *values);
            return;
        }
        own[0] = times.running_ns;
        all.running_ns += times.running_ns;
        all.enabled_ns = amount_max(all.enabled_ns, times.enabled_ns);
    }
    *enabled_ns = all.enabled_ns;
    /* Something else took the counters, perhaps those of one type of core only. */
    if (has_slots_by_core_type(set) && !counter_times_are_whole(all))
        for (size_t i = 0; i < set->slot_count; i++)
            values[set->slots[i].first_value] = 0;
}

size_t thread_counters_descriptors(const struct thread_counters *counters, int *descriptors,
                                   size_t most)
{
    if (counters->set->slot_count == 1)
        return counter_group_descriptors(counters->slots[0], descriptors);
    const size_t count = amount_min(counters->set->slot_count, most);
    for (size_t i = 0; i < count; i++) {
        int members[MOST_COUNTERS];
        counter_group_descriptors(counters->slots[i], members);
        descriptors[i] = members[0];
    }
    return count;
}

void thread_counters_close(struct thread_counters *counters)
{
    for (size_t i = 0; counters && i < counters->set->slot_count; i++)
        counter_group_close(counters->slots[i]);
    free(counters);
}
