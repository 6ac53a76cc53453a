#include "pa-collect/plan/event_list.h"

#include "core/util/memory.h"

bool events_include(const uint32_t *events, size_t count, uint32_t event)
{
    for (size_t i = 0; i < count; i++)
        if (events[i] == event)
            return true;
    return false;
}

bool event_list_has(const struct event_list *list, uint32_t event)
{
    return events_include(list->events, list->count, event);
}

void event_list_add(struct event_list *list, uint32_t event)
{
    if (!event_list_has(list, event))
        *APPEND(list->events, list->count) = event;
}
