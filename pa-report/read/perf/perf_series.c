#include "pa-report/read/perf/perf_series.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/input_limits.h"
#include "core/util/number_set.h"

/* The members of a group run for the same time. */
static bool ran_together(const struct perf_series *a, const struct perf_series *b)
{
    const struct perf_line *x = &a->sample->line;
    const struct perf_line *y = &b->sample->line;
    return x->coverage == y->coverage && (x->coverage == 1 || x->run_ns == y->run_ns);
}

/* Where the group of a series starts, if it cannot belong to the one that starts at `first`; else
 * `first`. Among equal shares, a name comes once in a group, and perf's figure marks its head. */
static size_t find_group_start(const struct perf_series *items, size_t first, size_t index)
{
    if (index > first && !ran_together(&items[index - 1], &items[index]))
        return index;
    const size_t twin = items[index].last_twin >= first ? items[index].last_twin : index;
    for (size_t head = index; head > twin; head--)
        if (items[head].sample->line.has_metric)
            return head;
    return twin < index ? index : first;
}

static bool has_twin(const struct perf_series_list *list, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        if (list->items[i].first_twin < first)
            return true;
    return false;
}

/* A group whose names are all new needs no pass of its own, and joins the first. */
static void close_group(struct perf_series_list *list, size_t first, size_t end)
{
    if (!has_twin(list, first, end))
        return;
    for (size_t i = first; i < end; i++)
        list->items[i].group =
            list->items[i].event.is_software && !has_twin(list, i, i + 1) ? 0 : list->group_count;
    list->group_count++;
}

static void find_groups(struct perf_series_list *list)
{
    size_t first = 0;
    list->group_count = 1;
    for (size_t i = 0; i < list->count; i++) {
        const size_t start = find_group_start(list->items, first, i);
        close_group(list, first, start);
        first = start;
    }
    close_group(list, first, list->count);
}

void perf_series_find(struct perf_series_list *list, struct perf_block *block)
{
    struct number_set keys = {0};
    for (size_t i = 0; i < block->count; i++) {
        struct perf_count *count = &block->counts[i];
        count->series = number_set_add(&keys, number_pair(count->repeat, count->event));
        if (count->series == list->count) {
            const char *printed = count->line.event.start;
            *APPEND(list->items, list->count) =
                (struct perf_series){.printed = printed,
                                     .event = perf_event_parse(&list->arena, printed),
                                     .sample = count};
            /* A repeat follows the one before it. */
            struct perf_series *added = &list->items[count->series];
            added->first_twin = number_set_find(&keys, number_pair(0, count->event));
            added->last_twin =
                count->repeat ? number_set_find(&keys, number_pair(count->repeat - 1, count->event))
                              : count->series;
        }
        struct perf_series *series = &list->items[count->series];
        if (series->sample->line.state != PERF_COUNTED && count->line.state == PERF_COUNTED)
            series->sample = count;
        series->has_fractions =
            series->has_fractions ||
            (count->line.has_fraction && count->line.value != floorl(count->line.value));
    }
    number_set_free(&keys);
    if (list->count <= MOST_EVENTS)
        find_groups(list);
}

void perf_series_free(struct perf_series_list *list)
{
    free(list->items);
    arena_free(&list->arena);
}
