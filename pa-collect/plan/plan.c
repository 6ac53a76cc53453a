#include "pa-collect/plan/plan.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-region/table.h"

/* After so many plans that failed their trial, each further one takes a counter less. */
enum { PATIENT_ROUNDS = 6 };

struct planner {
    const struct plan_request *request;
    const struct model *model;
    struct warnings *warnings;
    struct survey survey;
    struct bundle user_hardware;
    struct event_list user_software;
    struct event_list user_sockets;
    uint32_t work_event;
};

static void append(const struct planner *planner, struct counter_list *list, uint32_t event)
{
    list->items[list->count++] = planner->survey.catalogue.events[event];
}

static bool accept_software(struct planner *planner, uint32_t event, struct error *error)
{
    const struct plan_target *target = &planner->request->target;
    struct counter_list list = {.with_kernel = target->with_kernel};
    append(planner, &list, event);
    if (target->run_trial && target->run_trial(&list).outcome == TRIAL_REFUSED)
        return FAIL(error,
                    "the kernel does not let you count %s; leave it out, or have an administrator "
                    "run: sysctl kernel.perf_event_paranoid=1",
                    list.items[0].name);
    event_list_add(&planner->user_software, event);
    return true;
}

static bool accept_outside_core(struct planner *planner, uint32_t index, struct error *error)
{
    const struct event *event = &planner->model->events[index];
    if (!is_socket_event(event))
        return FAIL(error,
                    "the model %s knows %s from other tools' files only, and has no code for it; "
                    "give a raw code, such as r11",
                    planner->model->name, event->name);
    socket_obstacle_function *find_obstacle = planner->request->socket_obstacle;
    char *obstacle = find_obstacle ? find_obstacle(event) : NULL;
    if (obstacle)
        error_set(error, "%s cannot be counted: %s", event->name, obstacle);
    event_list_add(&planner->user_sockets, index);
    const bool accepted = !obstacle;
    free(obstacle);
    return accepted;
}

static bool accept_user_event(struct planner *planner, const char *name, struct error *error)
{
    const struct plan_request *request = planner->request;
    uint32_t event;
    if (!catalogue_resolve(&planner->survey.catalogue, name, &event, error))
        return false;
    const struct counter *counter = &planner->survey.catalogue.events[event];
    if (counter->type == COUNTER_NOT_NEEDED) {
        message_print(MESSAGE_PROGRESS, "%s is always counted, as %s", name, counter->name);
        return true;
    }
    if (counter_is_hardware(counter) ? request->no_counters != NULL : request->no_perf) {
        warnings_add(planner->warnings, "%s is not counted: %s", name, request->no_counters);
        return true;
    }
    if (!counter_is_hardware(counter))
        return accept_software(planner, event, error);
    if (counter->type == COUNTER_NOT_OF_A_CORE)
        return accept_outside_core(planner, event, error);
    if (event == planner->model->cycles_event)
        return true;
    if (!survey_can_count(&planner->survey, event))
        return FAIL(error, "this CPU cannot count %s; pa-collect --list shows what it can", name);
    event_list_add(&planner->user_hardware.members, event);
    return true;
}

static void choose_work_event(struct planner *planner)
{
    const struct event_set *candidates = &planner->model->work_events;
    trial_function *run_trial = planner->request->target.run_trial;
    for (size_t i = 0; i < candidates->event_count && planner->work_event == NO_INDEX; i++) {
        const uint32_t event = candidates->events[i];
        if (!planner->survey.available[event])
            continue;
        const struct counter_list list = survey_group(&planner->survey, &event, 1);
        if (!run_trial || run_trial(&list).counts[list.count - 1] > 0)
            planner->work_event = event;
        else
            warnings_add(planner->warnings,
                         "%s reads zero here, as in an emulator or a virtual machine that lacks "
                         "it; the CPU's other events may be as wrong",
                         list.items[list.count - 1].name);
    }
}

/* Of a pass that failed its trial, some events that fail together and none of which is spare. */
static struct event_list find_conflict(const struct survey *survey, const struct packed_pass *pass)
{
    struct event_list conflict = {allocate(pass->count, sizeof(uint32_t)), pass->count};
    memcpy(conflict.events, pass->events, pass->count * sizeof *pass->events);
    for (size_t i = conflict.count; i-- > 0 && conflict.count > 2;) {
        const uint32_t suspect = conflict.events[i];
        conflict.events[i] = conflict.events[--conflict.count];
        if (survey_runs(survey, conflict.events, conflict.count))
            conflict.events[conflict.count++] = suspect;
    }
    return conflict;
}

static bool learn_from_trials(struct survey *survey, const struct packing *packing)
{
    struct seating *seating = &survey->seating;
    const size_t known = seating->refusal_count;
    for (size_t p = 0; p < packing->pass_count; p++) {
        const struct packed_pass *pass = &packing->passes[p];
        if (pass->count > 1 && !survey_runs(survey, pass->events, pass->count))
            *APPEND(seating->refusals, seating->refusal_count) = find_conflict(survey, pass);
    }
    return seating->refusal_count > known;
}

static void give_up_a_counter(struct seating *seating)
{
    for (size_t pmu = 0; pmu < seating->pmu_count; pmu++)
        seating->pmus[pmu].room -= seating->pmus[pmu].room > 1;
    seating_find_limits(seating);
}

/* Frees `wanted`. Each round refuses a set that no later one packs again, so they end. */
static struct packing pack(struct planner *planner, struct wanted wanted)
{
    struct survey *survey = &planner->survey;
    struct packing packing = {.seating = &survey->seating};
    for (size_t round = 1;; round++) {
        wanted_pack(&wanted, &packing);
        packing_add(&packing, &planner->user_hardware, 1, 0);
        if (!learn_from_trials(survey, &packing))
            break;
        packing_free(&packing);
        if (round >= PATIENT_ROUNDS)
            give_up_a_counter(&survey->seating);
    }
    wanted_free(&wanted);
    return packing;
}

static void add_work_event(const struct planner *planner, struct packed_pass *pass)
{
    if (planner->work_event == NO_INDEX || pass->count == MOST_EVENTS_A_PASS ||
        events_include(pass->events, pass->count, planner->work_event))
        return;
    pass->events[pass->count] = planner->work_event;
    if (seating_fits(&planner->survey.seating, pass->events, pass->count + 1) &&
        survey_runs(&planner->survey, pass->events, pass->count + 1))
        pass->count++;
}

/* Two small groups side by side could reach a dead counter. Older kernels never run an exclusive
 * group beside the watchdog. */
static void keep_apart(const struct survey *survey, struct counter_list *group)
{
    group->is_exclusive = true;
    group->is_exclusive = survey->target.run_trial(group).outcome == TRIAL_COUNTED;
}

static void add_passes(struct planner *planner, struct plan *plan, struct wanted wanted,
                       size_t fewest)
{
    struct survey *survey = &planner->survey;
    struct packing packing = pack(planner, wanted);
    while (packing.pass_count == 0 || packing.pass_count < fewest)
        APPEND(packing.passes, packing.pass_count)->count = 0;
    for (size_t p = 0; p < packing.pass_count; p++) {
        struct packed_pass *pass = &packing.passes[p];
        add_work_event(planner, pass);
        *APPEND(plan->passes, plan->pass_count) = survey_group(survey, pass->events, pass->count);
        survey_add_views(survey, &plan->passes[p]);
        if (plan->rooms[0].dead > 0 && planner->request->takes_turns)
            keep_apart(survey, &plan->passes[p]);
    }
    packing_free(&packing);
}

/* libparegion reads all groups at a region's border, each once for each type of core. */
static bool fits_regions(const struct planner *planner, const struct plan *plan)
{
    const size_t core_types = planner->survey.seating.pmu_count;
    size_t values = VALUE_GROUPS + planner->user_software.count;
    for (size_t p = 0; p < plan->pass_count; p++)
        values += core_types * (1 + plan->passes[p].count);
    return core_types * plan->pass_count <= TABLE_MOST_GROUPS && values <= TABLE_MOST_VALUES;
}

/* The level `single` promises one group, which takes no turns. */
static void add_turn_takers(struct planner *planner, struct plan *plan)
{
    const enum level level = planner->request->level;
    for (enum binding binding = level == LEVEL_SINGLE ? BIND_WHERE_FREE : BIND_RATIOS;; binding++) {
        plan->pass_count = 0;
        add_passes(planner, plan,
                   wanted_find_for_turns(planner->model, level, planner->survey.available, binding),
                   plan->sockets.pass_count);
        if (binding == BIND_WHERE_FREE || fits_regions(planner, plan))
            return;
        free(plan->passes);
        plan->passes = NULL;
    }
}

static void leave_out_dead_events(struct planner *planner, struct plan *plan)
{
    const struct survey *survey = &planner->survey;
    for (uint32_t event = 0; event < survey->catalogue.count; event++) {
        plan->proven_count += survey->proofs[event] == PROOF_PASSED;
        if (survey->proofs[event] == PROOF_FAILED)
            names_add(&plan->dead_events, survey->catalogue.events[event].name);
    }
    struct event_list *named = &planner->user_hardware.members;
    size_t kept = 0;
    for (size_t i = 0; i < named->count; i++) {
        if (survey->available[named->events[i]])
            named->events[kept++] = named->events[i];
        else
            warnings_add(planner->warnings, "%s is not counted: it does not work on this machine",
                         survey->catalogue.events[named->events[i]].name);
    }
    named->count = kept;
}

static void doubt_unproven_events(const struct survey *survey, struct plan *plan)
{
    for (size_t p = 0; plan->dead_events.count > 0 && p < plan->pass_count; p++) {
        for (size_t i = 0; i < plan->passes[p].count; i++) {
            const struct counter *counter = &plan->passes[p].items[i];
            const uint32_t event = model_find_event(survey->model, counter->name);
            if (event != NO_INDEX && event != survey->model->cycles_event && !counter->is_view &&
                survey->proofs[event] == PROOF_NONE)
                names_add(&plan->doubted_events, counter->name);
        }
    }
}

/* Threads and regions have no socket's counts, so the cores' events are planned without those. */
static void plan_hardware(struct planner *planner, struct plan *plan)
{
    const struct plan_request *request = planner->request;
    struct survey *survey = &planner->survey;
    survey_take(survey);
    for (size_t pmu = 0; pmu < survey->seating.pmu_count; pmu++)
        plan->rooms[pmu] =
            (struct plan_room){survey->seating.pmus[pmu].room, survey_promised_room(survey, pmu),
                               survey->dead_counters[pmu]};
    plan->has_old_kernel = request->target.is_unknown_to_kernel || survey->lacks_pairs;
    leave_out_dead_events(planner, plan);
    choose_work_event(planner);
    socket_plan_make(&(struct socket_request){planner->model, request->level, survey->available,
                                              &planner->user_sockets, request->socket_obstacle},
                     &plan->sockets);
    if (request->takes_turns)
        add_turn_takers(planner, plan);
    else
        add_passes(planner, plan, wanted_find(planner->model, request->level, survey->available),
                   plan->sockets.pass_count);
    doubt_unproven_events(survey, plan);
    if (planner->work_event != NO_INDEX)
        plan->work_event = survey->catalogue.events[planner->work_event].name;
}

bool plan_make(const struct plan_request *request, struct plan *plan, struct warnings *warnings,
               struct error *error)
{
    struct planner planner = {
        .request = request, .model = request->model, .warnings = warnings, .work_event = NO_INDEX};
    *plan = (struct plan){0};
    survey_open(&planner.survey, request->model, request->target);
    bool accepted = true;
    for (uint32_t i = 0; accepted && i < request->user_events->count; i++)
        accepted = accept_user_event(&planner, request->user_events->items[i], error);
    if (accepted && !request->no_counters)
        plan_hardware(&planner, plan);
    else
        APPEND(plan->passes, plan->pass_count)->with_kernel = request->target.with_kernel;
    /* Software events take no counter, and belong with the times, which are the first pass's. */
    for (size_t i = 0; i < planner.user_software.count; i++)
        append(&planner, &plan->passes[0], planner.user_software.events[i]);

    survey_close(&planner.survey);
    free(planner.user_hardware.members.events);
    free(planner.user_software.events);
    free(planner.user_sockets.events);
    return accepted;
}

void plan_free(struct plan *plan)
{
    socket_plan_free(&plan->sockets);
    free(plan->passes);
    names_free(&plan->dead_events);
    names_free(&plan->doubted_events);
}

char *plan_event_names(const struct counter_list *pass, bool hardware)
{
    struct text names = {0};
    for (size_t i = 0; i < pass->count; i++)
        if (counter_is_hardware(&pass->items[i]) == hardware)
            text_add_item(&names, " ", pass->items[i].name);
    return text_take(&names);
}
