#include "pa-report/analyse/profile/callers.h"

#include <inttypes.h>
#include <stdlib.h>

const char *const departure_names[] = {"library",     "spinning",   "blocked", "asleep",
                                       "system_call", "page_fault", NULL};

enum { ROOT = 0 };

struct search {
    const struct analysis *analysis;
    const struct code_map *code;
    const bool *selected;
    const struct sample_filters *filters;
    struct callers *callers;
    uint32_t *frame_names;
    uint8_t *band_of_text; /* from 1; 0 if the text names none */
};

/* What is kept while one region is summed. */
struct summing {
    const struct search *search;
    struct region_calls *calls;
    struct number_set paths;
    struct path_total {
        uint32_t node;
        uint32_t caller; /* among `paths`, where it comes earlier; or NO_INDEX */
        double seconds;
    } * totals;
    struct number_set nodes;
    struct number_set callees;
    struct number_set sites;
};

/* A semicolon would end the name in a folded stack. */
static uint32_t name_frame(const struct search *search, const struct call_frame *frame)
{
    char *const *texts = search->code->texts.items;
    AUTO_FREE char *name =
        frame->function ? copy_text(texts[frame->function])
        : frame->address
            ? format_text("%s+0x%" PRIx64, base_name(texts[frame->object]), frame->address)
            : copy_text(base_name(texts[frame->object]));
    for (char *at = name; (at = strchr(at, ';'));)
        *at = ',';
    return names_add(&search->callers->names, name);
}

static uint32_t name_of(const struct search *search, uint32_t path)
{
    return search->frame_names[path_frame(search->code, path) - search->code->frames];
}

static uint32_t add_node(struct summing *summing, uint32_t parent, uint32_t name,
                         const struct call_frame *frame)
{
    struct region_calls *calls = summing->calls;
    const uint32_t node = number_set_add(&summing->nodes, number_pair(parent, name));
    if (node == calls->node_count)
        *APPEND(calls->nodes, calls->node_count) = (struct call_node){.name = name,
                                                                      .parent = parent,
                                                                      .first_child = NO_INDEX,
                                                                      .next_sibling = NO_INDEX,
                                                                      .frame = frame};
    return node;
}

/* Returns its place among the region's paths. */
static uint32_t add_path(struct summing *summing, uint32_t path)
{
    const struct search *search = summing->search;
    const uint32_t known = number_set_find(&summing->paths, path);
    if (known != NO_INDEX)
        return known;
    const uint32_t outer = path_caller(search->code, path);
    const uint32_t caller = outer < PATH_CUT ? add_path(summing, outer) : NO_INDEX;
    const uint32_t parent =
        outer == PATH_CUT
            ? add_node(summing, ROOT, names_add(&search->callers->names, CUT_NAME), NULL)
        : outer == NO_INDEX ? ROOT
                            : summing->totals[caller].node;
    const uint32_t node =
        add_node(summing, parent, name_of(search, path), path_frame(search->code, path));
    uint32_t count = summing->paths.count;
    *APPEND(summing->totals, count) = (struct path_total){node, caller, 0};
    return number_set_add(&summing->paths, path);
}

/* A system header that is inlined is the user's own machine code, and no call. */
static void add_site(struct summing *summing, const struct stack_count *stack,
                     enum departure departure)
{
    const struct search *search = summing->search;
    const uint32_t own = own_part_of_path(search->code, stack->path);
    uint32_t callee = NO_INDEX;
    for (uint32_t path = stack->path; path != own && path < PATH_CUT;
         path = path_caller(search->code, path))
        if (!path_frame(search->code, path)->is_inlined && (own != NO_INDEX || callee == NO_INDEX))
            callee = name_of(search, path);
    if (departure == DEPARTURE_LIBRARY &&
        (callee == NO_INDEX || path_frame(search->code, stack->path)->is_own))
        return;
    const struct call_frame *frame = own == NO_INDEX ? NULL : path_frame(search->code, own);
    const uint32_t site = number_set_add(
        &summing->sites,
        number_pair(frame ? (uint32_t)(frame - search->code->frames) : NO_INDEX,
                    number_set_add(&summing->callees, number_pair(callee, departure))));
    struct region_calls *calls = summing->calls;
    if (site == calls->site_count)
        *APPEND(calls->sites, calls->site_count) = (struct call_site){
            departure, frame, callee == NO_INDEX ? "" : search->callers->names.items[callee], 0, 0};
    calls->sites[site].samples += stack->samples;
    calls->sites[site].amount += stack->amount;
}

static void add_stack(struct summing *summing, const struct stack_count *stack)
{
    static const enum departure departures[] = {[STACK_RUNNING] = DEPARTURE_LIBRARY,
                                                [STACK_SYSTEM_CALL] = DEPARTURE_SYSTEM_CALL,
                                                [STACK_PAGE_FAULT] = DEPARTURE_PAGE_FAULT,
                                                [STACK_BLOCKED] = DEPARTURE_BLOCKED,
                                                [STACK_ASLEEP] = DEPARTURE_ASLEEP};
    const struct model *model = summing->search->analysis->model;
    const uint8_t band = summing->search->band_of_text[stack->band];
    const bool is_spinning = band && model->sampled_bands[band - 1] == model->roles.wait;
    add_site(summing, stack, is_spinning ? DEPARTURE_SPINNING : departures[stack->kind]);
    if (stack->kind != STACK_RUNNING)
        return;
    const uint32_t path = add_path(summing, stack->path);
    struct call_node *node = &summing->calls->nodes[summing->totals[path].node];
    summing->totals[path].seconds += stack->amount;
    summing->calls->samples += stack->samples;
    node->time.own_seconds += stack->amount;
    if (band)
        node->own_bands[band - 1] += stack->amount;
}

static bool is_selected(const struct search *search, const struct indexed_stack *item)
{
    const struct joined *joined = &search->analysis->joined;
    if (item->row == NO_INDEX || !search->selected[item->row])
        return false;
    if (!search->filters->count)
        return true;
    uint32_t path = item->stack->path;
    const struct call_frame *last = path_frame(search->code, path);
    while (path_frame(search->code, path)->is_inlined && path_caller(search->code, path) < PATH_CUT)
        path = path_caller(search->code, path);
    const struct site site = {.object = last->object,
                              .function = path_frame(search->code, path)->function,
                              .inlined = last->is_inlined ? last->function : 0};
    return sample_filters_take_site(search->filters, search->code, &site) &&
           sample_filters_part(search->filters, &(struct sample_context){0},
                               joined->threads[joined->rows[item->row].item].number, 0) > 0;
}

static void add_inclusive(struct call_time *sum, const struct call_time *more)
{
    sum->seconds += more->seconds;
    for (size_t b = 0; b < MAX_SPOT_BANDS; b++)
        sum->bands[b] += more->bands[b];
}

static void sum_upwards(const struct summing *summing)
{
    struct region_calls *calls = summing->calls;
    for (uint32_t i = summing->paths.count; i-- > 0;) {
        const struct path_total *total = &summing->totals[i];
        struct call_node *node = &calls->nodes[total->node];
        if (total->caller == NO_INDEX)
            continue;
        summing->totals[total->caller].seconds += total->seconds;
        if (total->seconds > node->call_seconds) {
            node->call_seconds = total->seconds;
            node->call =
                path_frame(summing->search->code, (uint32_t)summing->paths.keys[total->caller]);
        }
    }
    for (size_t i = calls->node_count; i-- > 0;) {
        struct call_node *node = &calls->nodes[i];
        node->time.seconds += node->time.own_seconds;
        for (size_t b = 0; b < MAX_SPOT_BANDS; b++)
            node->time.bands[b] += node->own_bands[b];
        if (i != ROOT)
            add_inclusive(&calls->nodes[node->parent].time, &node->time);
        if (i != ROOT && !node->frame)
            calls->cut_seconds = node->time.seconds;
    }
}

struct ranked_node {
    double seconds;
    uint32_t node;
};

static int shortest_first(const void *left, const void *right)
{
    const struct ranked_node *a = left;
    const struct ranked_node *b = right;
    return a->seconds != b->seconds ? COMPARE(a->seconds, b->seconds) : COMPARE(b->node, a->node);
}

static void link_children(const struct region_calls *calls)
{
    AUTO_FREE struct ranked_node *order = allocate(calls->node_count, sizeof *order);
    for (uint32_t i = 1; i < calls->node_count; i++)
        order[i - 1] = (struct ranked_node){calls->nodes[i].time.seconds, i};
    qsort(order, calls->node_count - 1, sizeof *order, shortest_first);
    for (size_t i = 0; i + 1 < calls->node_count; i++) {
        struct call_node *node = &calls->nodes[order[i].node];
        node->next_sibling = calls->nodes[node->parent].first_child;
        calls->nodes[node->parent].first_child = order[i].node;
    }
}

static bool is_recursive(const struct region_calls *calls, const struct call_node *node)
{
    for (uint32_t above = node->parent; above != ROOT; above = calls->nodes[above].parent)
        if (calls->nodes[above].name == node->name)
            return true;
    return false;
}

static void offer_caller(struct called_function *function, uint32_t name, double seconds)
{
    size_t place = MOST_NAMED_CALLERS;
    for (; place > 0 && function->callers[place - 1].seconds < seconds; place--)
        if (place < MOST_NAMED_CALLERS)
            function->callers[place] = function->callers[place - 1];
    if (place < MOST_NAMED_CALLERS) {
        function->callers[place].name = name;
        function->callers[place].seconds = seconds;
    }
}

static void sum_functions(struct region_calls *calls)
{
    struct number_set names = {0};
    struct number_set pairs = {0}; /* a function and its caller's name */
    double *pair_seconds = allocate(calls->node_count, sizeof *pair_seconds);
    for (const struct call_node *node = calls->nodes; node < calls->nodes + calls->node_count;
         node++) {
        if (!node->frame)
            continue;
        const uint32_t index = number_set_add(&names, node->name);
        if (index == calls->function_count)
            *APPEND(calls->functions, calls->function_count) =
                (struct called_function){.name = node->name, .frame = node->frame};
        calls->functions[index].time.own_seconds += node->time.own_seconds;
        if (is_recursive(calls, node))
            continue;
        add_inclusive(&calls->functions[index].time, &node->time);
        if (node->parent != ROOT)
            pair_seconds[number_set_add(
                &pairs, number_pair(index, calls->nodes[node->parent].name))] += node->time.seconds;
    }
    for (uint32_t i = 0; i < pairs.count; i++)
        offer_caller(&calls->functions[pairs.keys[i] >> 32], (uint32_t)pairs.keys[i],
                     pair_seconds[i]);
    free(pair_seconds);
    number_set_free(&pairs);
    number_set_free(&names);
}

static int compare_functions(const void *left, const void *right)
{
    const struct called_function *a = left;
    const struct called_function *b = right;
    return a->time.seconds != b->time.seconds ? COMPARE(b->time.seconds, a->time.seconds)
                                              : COMPARE(a->name, b->name);
}

static int compare_sites(const void *left, const void *right)
{
    const struct call_site *a = left;
    const struct call_site *b = right;
    if (a->departure != b->departure)
        return COMPARE(a->departure, b->departure);
    if (a->amount != b->amount || a->samples != b->samples)
        return a->amount != b->amount ? COMPARE(b->amount, a->amount)
                                      : COMPARE(b->samples, a->samples);
    return a->frame != b->frame ? COMPARE((uintptr_t)a->frame, (uintptr_t)b->frame)
                                : strcmp(a->callee, b->callee);
}

static void add_region(const struct search *search, const char *region,
                       const struct region_stacks *stacks)
{
    struct region_calls calls = {.region = region};
    struct summing summing = {.search = search, .calls = &calls};
    add_node(&summing, NO_INDEX, names_add(&search->callers->names, "all"), NULL);
    for (size_t i = 0; i < stacks->count; i++)
        if (is_selected(search, &stacks->items[i]))
            add_stack(&summing, stacks->items[i].stack);
    sum_upwards(&summing);
    link_children(&calls);
    sum_functions(&calls);
    if (calls.functions)
        qsort(calls.functions, calls.function_count, sizeof *calls.functions, compare_functions);
    if (calls.sites)
        qsort(calls.sites, calls.site_count, sizeof *calls.sites, compare_sites);
    if (calls.functions || calls.sites)
        *APPEND(search->callers->regions, search->callers->count) = calls;
    else
        free(calls.nodes);
    number_set_free(&summing.paths);
    number_set_free(&summing.nodes);
    number_set_free(&summing.callees);
    number_set_free(&summing.sites);
    free(summing.totals);
}

static const char *find_obstacle(const struct run *run, const struct sample_filters *filters)
{
    for (size_t i = 0; i < filters->count; i++)
        if (filters->items[i].kind == BY_TIME || filters->items[i].kind == BY_CPU ||
            filters->items[i].kind == BY_ADDRESS)
            return "stacks are not kept by time, CPU or address; leave out that filter";
    if (run->code.paths.count)
        return NULL;
    return run->no_stacks                ? run->no_stacks
           : run->skipped[PASS_SAMPLING] ? run->skipped[PASS_SAMPLING]
                                         : "they come from this version of pa-collect's samples";
}

struct callers callers_find(const struct analysis *analysis, const bool *selected,
                            const struct sample_filters *filters)
{
    const struct code_map *code = &analysis->run->code;
    const struct model *model = analysis->model;
    struct callers callers = {.obstacle = find_obstacle(analysis->run, filters)};
    if (callers.obstacle)
        return callers;
    const struct search search = {analysis,
                                  code,
                                  selected,
                                  filters,
                                  &callers,
                                  allocate(code->frame_keys.count, sizeof *search.frame_names),
                                  allocate(code->texts.count, sizeof *search.band_of_text)};
    for (uint32_t i = 0; i < code->frame_keys.count; i++)
        search.frame_names[i] = name_frame(&search, &code->frames[i]);
    for (size_t b = 0; b < model->sampled_band_count && b < MAX_SPOT_BANDS; b++) {
        const uint32_t text =
            names_find(&code->texts, model->metrics[model->sampled_bands[b]].name);
        if (text != NO_INDEX)
            search.band_of_text[text] = (uint8_t)(b + 1);
    }
    struct stack_index index = stack_index_of(analysis);
    for (uint32_t i = 0; i < analysis->joined.regions.count; i++) {
        const uint32_t region = analysis->regions_by_time[i];
        if (index.regions[region].count)
            add_region(&search, analysis->joined.regions.items[region], &index.regions[region]);
    }
    stack_index_free(&index);
    free(search.frame_names);
    free(search.band_of_text);
    callers.obstacle = callers.count ? NULL : "none is selected";
    return callers;
}

void callers_free(struct callers *callers)
{
    for (size_t i = 0; i < callers->count; i++) {
        free(callers->regions[i].nodes);
        free(callers->regions[i].functions);
        free(callers->regions[i].sites);
    }
    free(callers->regions);
    names_free(&callers->names);
}

void callers_add_stack(const struct callers *callers, const struct region_calls *calls,
                       uint32_t node, struct text *text)
{
    if (calls->nodes[node].parent != ROOT) {
        callers_add_stack(callers, calls, calls->nodes[node].parent, text);
        text_add_string(text, ";");
    }
    text_add_string(text, callers->names.items[calls->nodes[node].name]);
}
