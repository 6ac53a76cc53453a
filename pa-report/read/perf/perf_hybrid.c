/* On a hybrid CPU, a program's counter for one type of core runs only while the program is on such
 * a core. perf takes the rest of the time for multiplexing, and scales the count up to all of it.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/read/perf/perf_series.h"

/* Shares are printed to 0.01%, and the counters are not read at one instant. */
static const double MOST_OF_ONE_THREAD = 1.02;
/* Of the time. If the types of core that had more have no count, the others' is no guide. */
static const double MOST_UNCOUNTED = 0.25;

/* Sums by key. Starts as {0}. */
struct tally {
    struct names keys;
    struct sum {
        double coverage;
        double most;      /* of a place: the greatest sum of one event */
        double uncounted; /* of an event: the coverage of the types that have no count of it */
        uint32_t members;
        bool is_starved; /* a member was never given a counter */
    } * sums;
};

struct sharing {
    const struct perf_series_list *list;
    struct tally events; /* one event on all types of core */
    struct tally types;  /* the events that all types have, on one type */
    struct tally places; /* the same, on all types */
};

/* The sum for a name, in the count's interval and place. */
static struct sum *sum_for(struct tally *tally, const struct perf_count *count, const char *name,
                           uint32_t variant)
{
    char *key = format_text("%" PRIu64 " %" PRIu32 " %s %" PRIu32 " %" PRIu32, count->line.stamp_ns,
                            variant, name, count->place, count->cgroup);
    uint32_t known = tally->keys.count;
    const uint32_t index = names_add(&tally->keys, key);
    free(key);
    return index == known ? APPEND(tally->sums, known) : &tally->sums[index];
}

static const struct perf_event *core_event(const struct sharing *sharing,
                                           const struct perf_count *count)
{
    const struct perf_event *event = &sharing->list->items[count->series].event;
    return event->is_core_type && count->line.state != PERF_NOT_SUPPORTED ? event : NULL;
}

static struct sum *event_sum(struct sharing *sharing, const struct perf_count *count)
{
    const struct perf_event *event = &sharing->list->items[count->series].event;
    return sum_for(&sharing->events, count, event->name,
                   count->repeat * PERF_PRIVILEGE_COUNT + event->privilege);
}

static double coverage_of(const struct perf_count *count)
{
    return count->line.state == PERF_COUNTED ? count->line.coverage : 0;
}

/* Returns false if the shares add up to more than one thread's time can. */
static bool add_up(struct sharing *sharing, const struct perf_block *block)
{
    bool fits = true;
    for (size_t i = 0; i < block->count; i++) {
        const struct perf_count *count = &block->counts[i];
        if (!core_event(sharing, count))
            continue;
        struct sum *sum = event_sum(sharing, count);
        sum->coverage += coverage_of(count);
        sum->members++;
        sum->is_starved |= count->line.state == PERF_NOT_COUNTED && count->line.coverage < 1;
        fits = fits && sum->coverage <= MOST_OF_ONE_THREAD;
    }
    for (size_t i = 0; i < block->count; i++) {
        const struct perf_count *count = &block->counts[i];
        const struct perf_event *event = core_event(sharing, count);
        if (event && event_sum(sharing, count)->members > 1) {
            sum_for(&sharing->types, count, event->pmu, 0)->coverage += coverage_of(count);
            struct sum *place = sum_for(&sharing->places, count, "", 0);
            place->coverage += coverage_of(count);
            place->most = fmax(place->most, event_sum(sharing, count)->coverage);
        }
    }
    for (size_t i = 0; i < block->count; i++) {
        const struct perf_count *count = &block->counts[i];
        const struct perf_event *event = core_event(sharing, count);
        if (event && count->line.state == PERF_NOT_COUNTED)
            event_sum(sharing, count)->uncounted +=
                sum_for(&sharing->types, count, event->pmu, 0)->coverage;
    }
    return fits;
}

/* Returns whether the share of time on the count's type of core is known. */
static bool take_share(struct sharing *sharing, struct perf_count *count, const char *pmu)
{
    const struct sum own = *event_sum(sharing, count);
    const bool is_paired = own.members > 1;
    const struct sum place = *sum_for(&sharing->places, count, "", 0);
    /* Threads that run on both types at once give over 100%, and that is then all of the time. */
    const double all = place.most > MOST_OF_ONE_THREAD ? place.most : 1;
    const double whole = (is_paired ? own.coverage : place.coverage) / all;
    if (whole <= 0)
        return false;
    if (is_paired && own.uncounted > MOST_UNCOUNTED * place.coverage) {
        count->line.state = PERF_NOT_COUNTED;
        count->line.coverage = 0;
        return true;
    }
    const double share =
        (is_paired ? coverage_of(count) : sum_for(&sharing->types, count, pmu, 0)->coverage) /
        whole;
    const double coverage = is_paired ? whole : share > 0 ? coverage_of(count) / share : 1;
    /* An interval spent elsewhere adds nothing to the whole run's count, and is no gap in it. */
    if (count->line.stamp_ns && share <= 0)
        count->line.state = PERF_COUNTED;
    count->line.value *= share;
    count->line.coverage = coverage > 0.9995 ? 1 : coverage;
    return true;
}

bool perf_share_among_core_types(struct perf_block *block, const struct perf_series_list *list)
{
    bool is_hybrid = false;
    for (size_t i = 0; i < list->count; i++)
        is_hybrid |= list->items[i].event.is_core_type;
    if (!is_hybrid)
        return false;
    struct sharing sharing = {.list = list};
    const bool is_of_program = (add_up(&sharing, block) || block->target) && !block->is_system_wide;
    bool shared = false;
    for (size_t i = 0; i < block->count; i++) {
        struct perf_count *count = &block->counts[i];
        const struct perf_event *event = core_event(&sharing, count);
        if (event && is_of_program) {
            shared |= take_share(&sharing, count, event->pmu);
        } else if (event && event_sum(&sharing, count)->is_starved) {
            /* The other types' part would pass for the whole. */
            count->line.state = PERF_NOT_COUNTED;
            count->line.coverage = 0;
        }
    }
    struct tally *tallies[] = {&sharing.events, &sharing.types, &sharing.places};
    for (size_t i = 0; i < COUNT_OF(tallies); i++) {
        names_free(&tallies[i]->keys);
        free(tallies[i]->sums);
    }
    return shared;
}

static bool was_used(const struct perf_series_list *list, const char *pmu)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].event.is_core_type && same_text(list->items[i].event.pmu, pmu) &&
            list->items[i].sample->line.value > 0)
            return true;
    return false;
}

static bool is_twin(const struct perf_series *a, const struct perf_series *b, enum perf_state state)
{
    return b->event.is_core_type && b->sample->line.state == state &&
           same_text(a->event.name, b->event.name);
}

bool perf_lacks_a_core_type(const struct perf_series_list *list, const struct perf_series *series)
{
    for (size_t i = 0; series->event.is_core_type && i < list->count; i++)
        if (is_twin(series, &list->items[i], PERF_NOT_SUPPORTED) &&
            was_used(list, list->items[i].event.pmu))
            return true;
    return false;
}

bool perf_counted_on_a_core_type(const struct perf_series_list *list,
                                 const struct perf_series *series)
{
    for (size_t i = 0; series->event.is_core_type && i < list->count; i++)
        if (is_twin(series, &list->items[i], PERF_COUNTED))
            return true;
    return false;
}
