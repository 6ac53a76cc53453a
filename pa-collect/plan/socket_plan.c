/* These are not tried in groups: the ranks of a node plan at once, and would take each other's
 * counters. */
#include "pa-collect/plan/socket_plan.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/text.h"

enum { USUAL_BOX_COUNTERS = 4, MOST_NAMES_SHOWN = 3 };

bool is_socket_event(const struct event *event)
{
    return event->pmu && event->has_code && event->type != EVENT_SYSTEM;
}

static struct event_list wanted_sockets(const struct socket_request *request, const bool *available)
{
    const struct model *model = request->model;
    struct wanted wanted = wanted_find(model, request->level, available);
    const struct event_list *lists[] = {&wanted.levels[request->level].all, request->named_by_user};
    struct event_list sockets = {0};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            if (is_socket_event(&model->events[lists[list]->events[i]]))
                event_list_add(&sockets, lists[list]->events[i]);
    wanted_free(&wanted);
    return sockets;
}

static bool has_room(const struct socket_pass *pass, const struct event *event)
{
    const int counters =
        event->counters == ANY_COUNTER ? USUAL_BOX_COUNTERS : __builtin_popcountll(event->counters);
    int used = 0;
    for (size_t i = 0; i < pass->count; i++)
        used += same_text(pass->events[i]->pmu, event->pmu) && pass->events[i]->fixed == NO_INDEX;
    return used < counters || event->fixed != NO_INDEX;
}

static void place(struct socket_plan *plan, const struct event *event)
{
    size_t p = 0;
    while (p < plan->pass_count && !has_room(&plan->passes[p], event))
        p++;
    struct socket_pass *pass =
        p < plan->pass_count ? &plan->passes[p] : APPEND(plan->passes, plan->pass_count);
    pass->events = make_room(pass->events, pass->count, sizeof(const struct event *));
    pass->events[pass->count++] = event;
}

/* Names the events under each reason; NULL if there is none. */
static char *describe_left_out(const struct model *model, const struct event_list *wanted,
                               char **obstacles)
{
    struct text all = {0};
    struct names told = {0};
    for (size_t first = 0; first < wanted->count; first++) {
        const char *obstacle = obstacles[wanted->events[first]];
        const uint32_t told_before = told.count;
        if (!obstacle || names_add(&told, obstacle) < told_before)
            continue;
        size_t count = 0;
        text_add(&all, "%s", all.length ? ". " : "");
        for (size_t i = first; i < wanted->count; i++) {
            const char *other = obstacles[wanted->events[i]];
            if (other && same_text(other, obstacle) && count++ < MOST_NAMES_SHOWN)
                text_add(&all, "%s%s", count > 1 ? ", " : "",
                         model->events[wanted->events[i]].name);
        }
        if (count > MOST_NAMES_SHOWN)
            text_add(&all, " and %zu more", count - MOST_NAMES_SHOWN);
        text_add(&all, ": %s", obstacle);
    }
    names_free(&told);
    return all.data;
}

void socket_plan_make(const struct socket_request *request, struct socket_plan *plan)
{
    const struct model *model = request->model;
    bool *available = allocate(model->event_count, sizeof *available);
    bool has_any = false;
    for (size_t i = 0; i < model->event_count; i++) {
        has_any |= is_socket_event(&model->events[i]);
        available[i] = request->available[i] || is_socket_event(&model->events[i]);
    }
    struct event_list ideal = has_any ? wanted_sockets(request, available) : (struct event_list){0};
    struct arena texts = {0};
    char **obstacles = arena_allocate(&texts, model->event_count, sizeof(char *));
    for (size_t i = 0; request->obstacle && ideal.count > 0 && i < model->event_count; i++) {
        if (!is_socket_event(&model->events[i]))
            continue;
        obstacles[i] = arena_adopt(&texts, request->obstacle(&model->events[i]));
        available[i] = !obstacles[i];
    }
    plan->left_out = describe_left_out(model, &ideal, obstacles);
    /* Again, since a formula may have a second choice. */
    struct event_list wanted = plan->left_out ? wanted_sockets(request, available) : ideal;
    for (size_t i = 0; i < wanted.count; i++)
        if (available[wanted.events[i]])
            place(plan, &model->events[wanted.events[i]]);
    if (plan->left_out)
        free(wanted.events);
    free(ideal.events);
    free(available);
    arena_free(&texts);
}

void socket_plan_free(struct socket_plan *plan)
{
    for (size_t i = 0; i < plan->pass_count; i++)
        free(plan->passes[i].events);
    free(plan->passes);
    free(plan->left_out);
}
