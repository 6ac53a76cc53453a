#include "pa-collect/plan/survey.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/plan/packing.h"

/* Stands for a counter of an event's own whose number is not known. */
#define UNNUMBERED_FIXED_BIT (UINT32_C(1) << (MOST_FIXED_COUNTERS - 1))

enum { GAUGES_TRIED = 3, MOST_SOFTWARE_EVENTS = 8 };

void survey_open(struct survey *survey, const struct model *model, struct plan_target target)
{
    *survey = (struct survey){.target = target, .model = model};
    catalogue_init(&survey->catalogue, model);
}

void survey_close(struct survey *survey)
{
    seating_free(&survey->seating);
    catalogue_free(&survey->catalogue);
    free(survey->available);
    free(survey->proofs);
}

/* NULL for one that only the user named. */
static const struct event *described(const struct survey *survey, uint32_t event)
{
    return event < survey->model->event_count ? &survey->model->events[event] : NULL;
}

static uint32_t leader_of(const struct survey *survey, const uint32_t *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (described(survey, events[i]) && described(survey, events[i])->leader != NO_INDEX)
            return described(survey, events[i])->leader;
    return survey->model->cycles_event;
}

struct counter_list survey_group(const struct survey *survey, const uint32_t *events, size_t count)
{
    const struct counter *counters = survey->catalogue.events;
    const uint32_t leader = leader_of(survey, events, count);
    struct counter_list list = {.items = {counters[leader]},
                                .count = 1,
                                .with_kernel = survey->target.with_kernel,
                                .core_types = survey->target.core_types};
    if (leader != survey->model->cycles_event)
        list.items[list.count++] = counters[survey->model->cycles_event];
    for (size_t i = 0; i < count; i++)
        if (events[i] != leader && events[i] != survey->model->cycles_event)
            list.items[list.count++] = counters[events[i]];
    return list;
}

void survey_add_views(const struct survey *survey, struct counter_list *list)
{
    const struct core_types types = survey_core_types_of(survey->model);
    for (size_t i = 0, count = list->count; i < count; i++) {
        for (size_t type = 0; !list->items[i].core_type && type < types.count; type++) {
            uint32_t matches[MOST_MATCHES];
            const size_t found = model_match_events(survey->model, list->items[i].name,
                                                    types.items[type].name, matches);
            const struct event *part = found ? described(survey, matches[found - 1]) : NULL;
            if (!part || part->type != EVENT_SYSTEM || !part->core_type ||
                list->count == MOST_COUNTERS - MOST_SOFTWARE_EVENTS)
                continue;
            struct counter *view = &list->items[list->count++];
            *view = list->items[i];
            view->name = part->name;
            view->core_type = part->core_type;
            view->is_view = true;
        }
    }
}

bool survey_runs(const struct survey *survey, const uint32_t *events, size_t count)
{
    if (!survey->target.run_trial)
        return true;
    const struct counter_list list = survey_group(survey, events, count);
    return survey->target.run_trial(&list).outcome == TRIAL_COUNTED;
}

static size_t pmu_count(const struct survey *survey)
{
    return survey->target.core_types ? survey->target.core_types->count : 1;
}

static uint32_t pmus_of(const struct survey *survey, const struct counter *counter)
{
    const struct core_types *types = survey->target.core_types;
    if (!counter->core_type || !types)
        return (UINT32_C(1) << pmu_count(survey)) - 1;
    const uint32_t index = core_types_index(types, counter->core_type);
    return index == NO_INDEX ? 0 : UINT32_C(1) << index;
}

static bool needs_kernels_rules(const struct event *event)
{
    return event && (event->counters != ANY_COUNTER || event->config1);
}

bool survey_can_count(const struct survey *survey, uint32_t event)
{
    const struct counter *counter = &survey->catalogue.events[event];
    if (survey->target.is_unknown_to_kernel && needs_kernels_rules(described(survey, event)))
        return false;
    /* Where there is just one type of core, the others' events are truly zero. */
    return counter->type != COUNTER_NOT_OF_A_CORE &&
           (pmus_of(survey, counter) != 0 || pmu_count(survey) == 1) &&
           survey_runs(survey, &event, 1);
}

/* It fails if it does on any type of core. */
static enum proof prove_event(const struct survey *survey, const struct kernels *kernels,
                              uint32_t index)
{
    const struct event *event = described(survey, index);
    if (!event || event->type == EVENT_SYSTEM || index == survey->model->cycles_event)
        return PROOF_NONE;
    const struct counter_list group = survey_group(survey, &index, 1);
    enum proof proof = PROOF_NONE;
    for (size_t pmu = 0; pmu < pmu_count(survey) && proof != PROOF_FAILED; pmu++) {
        const enum proof on_type =
            proof_run(&(struct proof_request){kernels, event->moved_by, &group, pmu, 1});
        proof = on_type == PROOF_NONE ? proof : on_type;
    }
    return proof;
}

static void prove_events(struct survey *survey, const struct kernels *kernels)
{
    for (uint32_t event = 0; event < survey->catalogue.count; event++)
        if (survey->available[event])
            survey->proofs[event] = prove_event(survey, kernels, event);
    for (uint32_t event = 0; event < survey->catalogue.count; event++)
        survey->available[event] &= survey->proofs[event] != PROOF_FAILED &&
                                    survey->proofs[leader_of(survey, &event, 1)] != PROOF_FAILED;
}

static struct demand demand_of(const struct survey *survey, uint32_t index)
{
    const struct counter *counter = &survey->catalogue.events[index];
    const struct event *event = described(survey, index);
    const bool takes_counter = survey->available[index] && counter->type != COUNTER_NOT_NEEDED &&
                               counter_is_hardware(counter) && !counter->is_share;
    return (struct demand){.pmus = takes_counter ? pmus_of(survey, counter) : 0,
                           .general = event ? (uint32_t)event->counters : UINT32_MAX,
                           .fixed_bit = counter->fixed_bit,
                           .width = event ? event->width : 1,
                           .extra_register = counter->config1 ? counter->config : 0};
}

/* The model's number is for its own type of core. Another's events show how many that has. */
static uint32_t promised_counters(const struct survey *survey, size_t pmu)
{
    const struct model *model = survey->model;
    const uint32_t stated = survey->target.has_smt || !model->counters_without_smt
                                ? model->counters
                                : model->counters_without_smt;
    const struct core_types *types = survey->target.core_types;
    const char *own_type = survey->catalogue.core_type;
    uint64_t named = 0;
    if (types && !(own_type && same_text(own_type, types->items[pmu].name)))
        for (size_t i = 0; i < model->event_count; i++)
            if (model->events[i].core_type && model->events[i].counters != ANY_COUNTER &&
                same_text(model->events[i].core_type, types->items[pmu].name))
                named |= model->events[i].counters;
    return (uint32_t)amount_min(named ? (uint64_t)__builtin_popcountll(named) : stated,
                                MOST_GENERAL_COUNTERS);
}

uint32_t survey_promised_room(const struct survey *survey, size_t pmu)
{
    const struct model *model = survey->model;
    const bool cycles_take_one =
        !model->has_cycle_counter && model->events[model->cycles_event].fixed == NO_INDEX;
    return (uint32_t)amount_less(promised_counters(survey, pmu), cycles_take_one);
}

/* How many copies of the event run at once on one type of core, beside `other` if there is one. */
static uint32_t copies_that_run(const struct survey *survey, size_t pmu, uint32_t event,
                                uint32_t other)
{
    struct core_types one_type = {.count = 1};
    struct counter_list list = survey_group(survey, &other, other != NO_INDEX);
    if (list.core_types) {
        one_type.items[0] = list.core_types->items[pmu];
        list.core_types = &one_type;
    }
    uint32_t copies = 0;
    for (; copies < MOST_GENERAL_COUNTERS - 1; copies++) {
        list.items[list.count++] = survey->catalogue.events[event];
        if (survey->target.run_trial(&list).outcome != TRIAL_COUNTED)
            break;
    }
    return copies;
}

/* With one counter such an event loses whatever exceeds 15 in a cycle. */
static void leave_out_unpaired(struct survey *survey)
{
    for (uint32_t event = 0; event < survey->model->event_count; event++) {
        if (survey->available[event] && survey->model->events[event].width > 1 &&
            2 * copies_that_run(survey, 0, event, NO_INDEX) > promised_counters(survey, 0)) {
            survey->available[event] = false;
            survey->lacks_pairs = true;
        }
    }
}

/* How well copies of an event would fill the general counters: 0 if not at all. One that counts
 * instructions may have a counter of its own that the model does not tell of. */
static int worth_as_gauge(const struct survey *survey, size_t pmu, uint32_t event)
{
    const struct demand *demand = &survey->seating.demands[event];
    const struct event_set *work = &survey->model->work_events;
    if (!(demand->pmus >> pmu & 1) || demand->fixed_bit || demand->width > 1 ||
        demand->extra_register || event == survey->model->cycles_event)
        return 0;
    return events_include(work->events, work->event_count, event)
               ? 1
               : 1 + __builtin_popcount(demand->general);
}

/* The best of a few, since an event may be choosier than the model knows. */
static uint32_t find_gauge(const struct survey *survey, size_t pmu, uint32_t *room)
{
    int best_worth = 1;
    for (uint32_t event = 0; event < survey->catalogue.count; event++)
        if (worth_as_gauge(survey, pmu, event) > best_worth)
            best_worth = worth_as_gauge(survey, pmu, event);
    uint32_t gauge = NO_INDEX;
    for (uint32_t event = 0, tried = 0; event < survey->catalogue.count && tried < GAUGES_TRIED;
         event++) {
        if (worth_as_gauge(survey, pmu, event) != best_worth)
            continue;
        tried++;
        const uint32_t copies = copies_that_run(survey, pmu, event, NO_INDEX);
        if (gauge == NO_INDEX || copies > *room) {
            gauge = event;
            *room = copies;
        }
    }
    return gauge;
}

static void find_own_counter(struct survey *survey, uint32_t gauge)
{
    const struct event_set *work = &survey->model->work_events;
    for (size_t i = 0; i < work->event_count; i++) {
        struct demand *demand = &survey->seating.demands[work->events[i]];
        if (demand->pmus && !demand->fixed_bit && work->events[i] != gauge &&
            copies_that_run(survey, 0, gauge, work->events[i]) == survey->seating.pmus[0].room) {
            demand->fixed_bit = UNNUMBERED_FIXED_BIT;
            return;
        }
    }
}

static void size_pmu(struct survey *survey, size_t index)
{
    struct seating_pmu *pmu = &survey->seating.pmus[index];
    *pmu =
        (struct seating_pmu){promised_counters(survey, index), survey_promised_room(survey, index)};
    const uint32_t gauge =
        survey->target.run_trial ? find_gauge(survey, index, &pmu->room) : NO_INDEX;
    pmu->counters = (uint32_t)amount_max(pmu->counters, pmu->room);
    if (index == 0 && gauge != NO_INDEX)
        find_own_counter(survey, gauge);
}

/* A guest is not told of a counter that its host holds, and loses a count if it uses them all. */
static void leave_out_dead_counters(struct survey *survey, const struct kernels *kernels,
                                    size_t pmu)
{
    uint32_t gauge = NO_INDEX;
    int best_worth = 1;
    for (uint32_t event = 0; event < survey->catalogue.count; event++) {
        if (survey->proofs[event] == PROOF_PASSED &&
            worth_as_gauge(survey, pmu, event) > best_worth) {
            gauge = event;
            best_worth = worth_as_gauge(survey, pmu, event);
        }
    }
    for (uint32_t *room = &survey->seating.pmus[pmu].room; gauge != NO_INDEX && *room > 1;
         --*room) {
        struct counter_list group = survey_group(survey, NULL, 0);
        const struct proof_request request = {kernels, described(survey, gauge)->moved_by, &group,
                                              pmu, *room};
        for (uint32_t i = 0; i < *room; i++)
            group.items[group.count++] = survey->catalogue.events[gauge];
        if (proof_run(&request) != PROOF_FAILED)
            return;
        survey->dead_counters[pmu]++;
    }
}

void survey_take(struct survey *survey)
{
    const struct catalogue *catalogue = &survey->catalogue;
    struct seating *seating = &survey->seating;
    survey->available = allocate(catalogue->count, sizeof *survey->available);
    survey->proofs = allocate(catalogue->count, sizeof *survey->proofs);
    *seating = (struct seating){.pmu_count = pmu_count(survey),
                                .demands = allocate(catalogue->count, sizeof *seating->demands),
                                .event_count = catalogue->count,
                                .cycles_event = survey->model->cycles_event};
    for (uint32_t event = 0; event < catalogue->count; event++)
        survey->available[event] = catalogue->events[event].type == COUNTER_NOT_NEEDED ||
                                   event == seating->cycles_event ||
                                   survey_can_count(survey, event);
    if (survey->target.run_trial)
        leave_out_unpaired(survey);
    struct kernels kernels = {0};
    if (survey->target.proves_events && kernels_open(&kernels, KERNELS_BRIEF))
        prove_events(survey, &kernels);
    for (uint32_t event = 0; event < catalogue->count; event++)
        seating->demands[event] = demand_of(survey, event);
    for (size_t pmu = 0; pmu < seating->pmu_count; pmu++) {
        size_pmu(survey, pmu);
        leave_out_dead_counters(survey, &kernels, pmu);
    }
    kernels_close(&kernels);
    seating_find_limits(seating);
}

struct core_types survey_core_types_for(const struct model *model, const struct core_types *found)
{
    struct core_types types = *found;
    const char *own_type = catalogue_main_core_type(model);
    if (types.count == 0 && own_type)
        snprintf(types.items[types.count++].name, CORE_TYPE_NAME_BYTES, "%s", own_type);
    return types;
}

struct core_types survey_core_types_of(const struct model *model)
{
    struct core_types types = {0};
    for (size_t i = 0; i < model->event_count && types.count < MOST_CORE_TYPES; i++) {
        const char *name = model->events[i].core_type;
        if (name && core_types_index(&types, name) == NO_INDEX)
            snprintf(types.items[types.count++].name, CORE_TYPE_NAME_BYTES, "%s", name);
    }
    return types;
}
