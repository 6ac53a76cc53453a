#include "pa-collect/perf/parts.h"

#include "core/util/text.h"

/* PERF_PMU_TYPE_SHIFT, which older headers lack. */
enum { GENERIC_EVENT_PMU_SHIFT = 32 };

size_t counter_part_count(const struct counter_list *list)
{
    return list->core_types ? list->core_types->count : 1;
}

/* Unless it is told the PMU, the kernel counts on one type only. */
static struct counter on_type(struct counter counter, const struct core_type *type)
{
    if (counter.type == PERF_TYPE_RAW && type->perf_type)
        counter.type = type->perf_type;
    else if (counter_is_hardware(&counter))
        counter.config |= (uint64_t)type->perf_type << GENERIC_EVENT_PMU_SHIFT;
    return counter;
}

/* A fixed counter counts one thing, so the events that name it are the same. */
static size_t place_among(const struct counter_list *members, const struct counter *counter)
{
    for (size_t i = 0; i < members->count; i++) {
        const struct counter *member = &members->items[i];
        if (counter->fixed_bit & member->fixed_bit ||
            (counter->is_view && member->type == counter->type &&
             member->config == counter->config))
            return i;
    }
    return members->count;
}

struct counter_part counter_part_of(const struct counter_list *list, size_t part)
{
    const struct core_type *type = list->core_types ? &list->core_types->items[part] : NULL;
    struct counter_part result = {
        .members = {.with_kernel = list->with_kernel, .is_exclusive = list->is_exclusive}};
    struct counter_list *members = &result.members;
    for (size_t i = 0; i < list->count; i++) {
        const struct counter *counter = &list->items[i];
        result.places[i] = NOT_IN_PART;
        if (type && counter->core_type && !same_text(counter->core_type, type->name))
            continue;
        const struct counter member = type ? on_type(*counter, type) : *counter;
        result.places[i] = (uint8_t)(type ? place_among(members, &member) : i);
        if (result.places[i] == members->count)
            members->items[members->count++] = member;
    }
    return result;
}

void counter_part_add(const uint8_t *places, const uint64_t *values, uint64_t *counts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (places[i] != NOT_IN_PART)
            counts[i] += values[places[i]];
}
