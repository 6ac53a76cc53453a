#include "pa-collect/plan/wanted.h"

#include <stdlib.h>
#include <string.h>

#include "core/model/formula.h"
#include "core/util/memory.h"
#include "pa-collect/os/amount.h"

struct search {
    const struct model *model;
    const bool *available;
    bool *used;
    bool *was_visited; /* for each metric */
    struct wanted_level *level;
    enum bundle_rank binding; /* the rank of events that belong together */
    bool binds_ratios;
    enum bundle_rank ratio_binding;
};

/* Adds the counted events that are marked as used, and clears the marks. Returns how many. */
static size_t take_used(const struct search *search, struct event_list *list)
{
    const struct model *model = search->model;
    size_t count = 0;
    for (uint32_t event = 0; event < model->event_count; event++) {
        if (!search->used[event] || event == model->cycles_event ||
            model->events[event].type == EVENT_SYSTEM)
            continue;
        event_list_add(list, event);
        count++;
    }
    memset(search->used, 0, model->event_count * sizeof *search->used);
    return count;
}

static struct bundle *add_bundle(const struct search *search, enum bundle_rank rank)
{
    struct bundle *bundle = APPEND(search->level->bundles, search->level->count);
    bundle->rank = rank;
    return bundle;
}

static void bind_sides(const struct search *search, const struct formula *formula,
                       enum bundle_rank rank)
{
    struct event_list members = {0};
    bool has_both_sides = true;
    for (size_t side = 0; side < formula->operand_count && has_both_sides; side++) {
        model_formula_events(search->model, formula->operands[side], search->available,
                             search->used);
        has_both_sides = take_used(search, &members) > 0;
    }
    if (has_both_sides)
        add_bundle(search, rank)->members = members;
    else
        free(members.events);
}

static void find_bound_events(const struct search *search, const struct formula *formula)
{
    const struct model *model = search->model;
    if (formula->kind == FORMULA_METRIC && !search->was_visited[formula->index]) {
        search->was_visited[formula->index] = true;
        if (model->metrics[formula->index].formula)
            find_bound_events(search, model->metrics[formula->index].formula);
    } else if (formula->kind == FORMULA_EITHER) {
        const bool first =
            model_formula_events(model, formula->operands[0], search->available, NULL);
        find_bound_events(search, formula->operands[first ? 0 : 1]);
    } else {
        /* A small difference of two large counts would drown in the drift between two runs. */
        if (formula->kind == FORMULA_SUBTRACT)
            bind_sides(search, formula, search->binding);
        /* Two groups that take turns see different moments of the run. */
        if (formula->kind == FORMULA_DIVIDE && search->binds_ratios)
            bind_sides(search, formula, search->ratio_binding);
        for (size_t i = 0; i < formula->operand_count; i++)
            find_bound_events(search, formula->operands[i]);
    }
}

static void add_metric(const struct search *search, uint32_t metric)
{
    const struct model *model = search->model;
    struct event_list members = {0};
    const bool is_possible = model_metric_events(model, metric, search->available, search->used);
    take_used(search, &members);
    if (!is_possible || members.count == 0) {
        free(members.events);
        return;
    }
    add_bundle(search, BUNDLE_OPTIONAL)->members = members;
    for (size_t i = 0; i < members.count; i++)
        event_list_add(&search->level->all, members.events[i]);
    if ((search->binding == BUNDLE_REQUIRED || search->binds_ratios) &&
        model->metrics[metric].formula)
        find_bound_events(search, model->metrics[metric].formula);
}

static void add_together_bundles(const struct search *search)
{
    const struct model *model = search->model;
    for (size_t s = 0; s < model->together_count; s++) {
        const struct event_set *set = &model->together[s];
        struct bundle *bundle = add_bundle(search, search->binding);
        for (size_t i = 0; i < set->event_count; i++)
            if (event_list_has(&search->level->all, set->events[i]))
                event_list_add(&bundle->members, set->events[i]);
    }
}

/* Shares of one leader add up only within a pass. */
static void add_led_bundles(const struct search *search)
{
    const struct event_list *all = &search->level->all;
    const struct event *events = search->model->events;
    for (size_t first = 0; first < all->count; first++) {
        const uint32_t leader = events[all->events[first]].leader;
        if (leader == NO_INDEX)
            continue;
        struct bundle *bundle = add_bundle(search, BUNDLE_REQUIRED);
        for (size_t i = 0; i < all->count; i++)
            if (all->events[i] == leader || events[all->events[i]].leader == leader)
                event_list_add(&bundle->members, all->events[i]);
    }
}

static struct search search_begin(const struct model *model, const bool *available)
{
    return (struct search){.model = model,
                           .available = available,
                           .used = allocate(model->event_count, sizeof(bool)),
                           .was_visited = allocate(model->metric_count, sizeof(bool))};
}

static void search_levels(const struct search *search, enum level lowest, enum level highest)
{
    const struct model *model = search->model;
    for (uint32_t metric = 0; metric < model->metric_count; metric++)
        if (model->metrics[metric].level >= lowest && model->metrics[metric].level <= highest)
            add_metric(search, metric);
    add_together_bundles(search);
    add_led_bundles(search);
}

static void search_end(const struct search *search)
{
    free(search->used);
    free(search->was_visited);
}

struct wanted wanted_find(const struct model *model, enum level level, const bool *available)
{
    struct wanted wanted = {.model = model, .level_count = (size_t)level + 1};
    struct search search = search_begin(model, available);
    for (enum level step = LEVEL_SINGLE; step <= level; step++) {
        search.level = &wanted.levels[step];
        /* Those two promise a number of passes. */
        search.binding =
            step == LEVEL_SINGLE || model->vendor_pass_count ? BUNDLE_PREFERRED : BUNDLE_REQUIRED;
        for (size_t i = 0; step > LEVEL_SINGLE && i < search.level[-1].all.count; i++)
            event_list_add(&search.level->all, search.level[-1].all.events[i]);
        search_levels(&search, step, step);
    }
    search_end(&search);
    return wanted;
}

struct wanted wanted_find_for_turns(const struct model *model, enum level level,
                                    const bool *available, enum binding binding)
{
    struct wanted wanted = {.model = model, .level_count = 1};
    struct search search = search_begin(model, available);
    search.level = &wanted.levels[0];
    search.binding = binding == BIND_WHERE_FREE ? BUNDLE_PREFERRED : BUNDLE_REQUIRED;
    search.binds_ratios = true;
    search.ratio_binding = binding == BIND_RATIOS ? BUNDLE_REQUIRED : BUNDLE_PREFERRED;
    search_levels(&search, LEVEL_SINGLE, level);
    search_end(&search);
    return wanted;
}

/* Each pass is a billed run, so we take no more than the vendor's tool would for these events. */
static size_t pass_budget(const struct model *model, const struct event_list *wanted, size_t room)
{
    struct event_list covered = {0};
    size_t passes = 0;
    for (size_t p = 0; p < model->vendor_pass_count; p++) {
        const size_t covered_before = covered.count;
        const struct event_set *pass = &model->vendor_passes[p];
        for (size_t i = 0; i < pass->event_count; i++)
            if (event_list_has(wanted, pass->events[i]))
                event_list_add(&covered, pass->events[i]);
        if (covered.count > covered_before)
            passes = p + 1;
    }
    free(covered.events);
    return (passes * model->counters + room - 1) / room;
}

/* The first level, and then all the others as one. */
static struct packing pack_at_once(const struct wanted *wanted, const struct seating *seating)
{
    struct packing packing = {.seating = seating};
    packing_add(&packing, wanted->levels[0].bundles, wanted->levels[0].count, 1);
    struct bundle *bundles = NULL;
    size_t count = 0;
    for (size_t step = 1; step < wanted->level_count; step++)
        for (size_t i = 0; i < wanted->levels[step].count; i++)
            *APPEND(bundles, count) = wanted->levels[step].bundles[i];
    packing_add(&packing, bundles, count, 0);
    free(bundles);
    return packing;
}

void wanted_pack(const struct wanted *wanted, struct packing *packing)
{
    const size_t room = amount_max(1, packing->seating->pmus[0].room);
    for (size_t step = 0; step < wanted->level_count; step++) {
        const struct wanted_level *level = &wanted->levels[step];
        packing_add(packing, level->bundles, level->count,
                    step == LEVEL_SINGLE ? 1 : pass_budget(wanted->model, &level->all, room));
    }
    if (wanted->model->vendor_pass_count || wanted->level_count <= LEVEL_STANDARD)
        return;
    struct packing other = pack_at_once(wanted, packing->seating);
    if (other.pass_count < packing->pass_count) {
        packing_free(packing);
        *packing = other;
    } else {
        packing_free(&other);
    }
}

void wanted_free(struct wanted *wanted)
{
    for (size_t step = 0; step < wanted->level_count; step++) {
        const struct wanted_level *level = &wanted->levels[step];
        for (size_t i = 0; i < level->count; i++)
            free(level->bundles[i].members.events);
        free(level->bundles);
        free(level->all.events);
    }
}
