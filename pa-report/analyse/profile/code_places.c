#include "pa-report/analyse/profile/code_places.h"

#include <math.h>
#include <stdlib.h>

#include "pa-report/analyse/profile/loops.h"
#include "pa-report/analyse/profile/place_owners.h"
#include "pa-report/analyse/profile/place_survey.h"
#include "pa-report/analyse/profile/sample_index.h"

/* In percent of the region's samples. */
static const double LEAST_SHARE = 1;
static const double LEAST_SHARE_OF_SHARER = 5;
/* With fewer, a place's bands are chance. */
static const double FEWEST_SAMPLES = 15;

struct place_finder {
    const struct analysis *analysis;
    const struct code_map *code;
    const struct spot_finder *spots;
    const struct stack_index *stacks;
    struct code_functions functions;
    struct work_finder *work;
    struct array_finder *arrays;
    struct number_set calls; /* the user's frame and the callee's name, of all regions so far */
    bool *has_inner;         /* for each loop */
};

struct place_time {
    double samples;
    double seconds;
    double bands[MAX_SPOT_BANDS];
    double in_callees;
    double longest_thread;
    uint32_t row; /* the thread in hand */
    double in_row;
};

/* Loops, functions and calls are numbered in that order. */
struct division {
    struct place_finder *finder;
    const struct hot_spots *spots;
    struct function_owner *owners;
    struct place_time *times; /* of loops and functions */
    struct code_places *places;
    double all_seconds;
};

struct place_finder *place_finder_new(const struct analysis *analysis,
                                      const struct spot_finder *spots,
                                      const struct stack_index *stacks)
{
    const struct code_map *code = &analysis->run->code;
    if (!code_map_has_kinds(code))
        return NULL;
    AUTO_FREE bool *all = memset(allocate(analysis->joined.row_count, sizeof *all), true,
                                 analysis->joined.row_count * sizeof *all);
    struct place_finder *finder = allocate(1, sizeof *finder);
    *finder = (struct place_finder){.analysis = analysis,
                                    .code = code,
                                    .spots = spots,
                                    .stacks = stacks,
                                    .functions = code_functions_of(code),
                                    .work = work_finder_new(analysis, all),
                                    .arrays = array_finder_new(analysis, NULL),
                                    .has_inner = allocate(code->loop_count, sizeof(bool))};
    for (size_t i = 0; i < code->loop_count; i++)
        if (code->loops[i].parent != NO_INDEX)
            finder->has_inner[code->loops[i].parent] = true;
    return finder;
}

void place_finder_free(struct place_finder *finder)
{
    if (!finder)
        return;
    code_functions_free(&finder->functions);
    work_finder_free(finder->work);
    array_finder_free(finder->arrays);
    number_set_free(&finder->calls);
    free(finder->has_inner);
    free(finder);
}

/* NO_INDEX in a library. */
static uint32_t owner_of(const struct division *division, uint32_t site)
{
    const struct place_finder *finder = division->finder;
    const uint32_t function = finder->functions.of_site[site];
    if (finder->functions.items[function].is_of_library)
        return NO_INDEX;
    if (finder->code->sites[site].loop != NO_INDEX)
        return finder->code->sites[site].loop;
    return division->owners[function].loop != NO_INDEX
               ? division->owners[function].loop
               : (uint32_t)finder->code->loop_count + function;
}

/* A thread's time comes in one piece. */
static void add_to_thread(struct place_time *time, uint32_t row, double seconds)
{
    time->in_row = (time->row == row ? time->in_row : 0) + seconds;
    time->row = row;
    time->longest_thread = fmax(time->longest_thread, time->in_row);
}

static void sum_times(struct division *division)
{
    const struct place_finder *finder = division->finder;
    const struct hot_spots *spots = division->spots;
    const struct spot_list *list = &spots->lists[SPOT_INSTRUCTION];
    for (const struct spot *spot = list->items; spot < list->items + list->count; spot++) {
        const uint32_t owner = owner_of(division, spot->site);
        division->all_seconds += spot->seconds;
        if (owner == NO_INDEX)
            continue;
        struct place_time *time = &division->times[owner];
        time->samples += spot->samples;
        time->seconds += spot->seconds;
        if (owner < finder->code->loop_count && finder->code->sites[spot->site].loop == NO_INDEX)
            time->in_callees += spot->seconds;
        for (size_t b = 0; b < spots->band_count; b++)
            time->bands[b] += spot->bands[b] / 100 * spot->seconds;
    }
    size_t count;
    const struct sample_range *ranges =
        sample_index_find(spot_finder_samples(finder->spots),
                          finder->analysis->job_rows[spots->region_index], &count);
    for (const struct sample_range *range = ranges; range < ranges + count; range++) {
        for (size_t i = 0; i < range->count; i++) {
            const struct sample *sample = range->first + i * range->stride;
            const uint32_t owner = owner_of(division, sample->site);
            if (owner != NO_INDEX)
                add_to_thread(&division->times[owner], range->row, sample->seconds);
        }
    }
}

/* NULL if it is too small. */
static struct code_place *add_place(const struct division *division, uint64_t key,
                                    const struct place_time *time, double fewest_samples)
{
    if (!(time->seconds > LEAST_SHARE / 100 * division->all_seconds) ||
        time->samples < fewest_samples)
        return NULL;
    struct code_place *place = APPEND(division->places->items, division->places->count);
    *place = (struct code_place){.key = key, .loop = NO_INDEX};
    for (enum culprit group = 0; group < CULPRIT_COUNT; group++)
        place->sites[group] = NO_INDEX;
    double *figures = place->figures;
    figures[AT_SECONDS] = time->seconds;
    figures[AT_LONGEST_THREAD] = time->longest_thread;
    figures[AT_THREADS] = time->seconds / time->longest_thread;
    figures[AT_SHARE] = 100 * time->seconds / division->all_seconds;
    figures[AT_SAMPLES] = time->samples;
    figures[AT_IN_CALLEES] = 100 * time->in_callees / time->seconds;
    for (size_t b = 0; b < division->spots->band_count; b++)
        figures[AT_FIGURE_COUNT + b] = 100 * time->bands[b] / time->seconds;
    return place;
}

struct member_list {
    struct place_member *items;
    size_t count;
};

/* The small function with most time. */
static void name_callee(const struct division *division, const struct member_list *members,
                        struct code_place *place)
{
    const struct place_finder *finder = division->finder;
    double most = 0;
    for (const struct place_member *member = members->items;
         member < members->items + members->count; member++) {
        const struct site *site = &finder->code->sites[member->site];
        if (site->loop == NO_INDEX && member->spot && member->spot->seconds > most) {
            most = member->spot->seconds;
            place->callee = site->function;
            place->figures[AT_CALLEE_SIZE] =
                finder->functions.items[finder->functions.of_site[member->site]].size;
        }
    }
}

static void name_place(const struct division *division, const struct member_list *members,
                       struct code_place *place)
{
    const struct place_finder *finder = division->finder;
    const uint32_t site = place->loop == NO_INDEX ? place->sites[CULPRIT_ANY]
                                                  : finder->code->loops[place->loop].header;
    const uint32_t function = finder->functions.of_site[site];
    place->object = finder->code->sites[site].object;
    place->function = finder->code->sites[site].function;
    place->caller = division->owners[function].caller;
    place->figures[AT_SIZE] = finder->functions.items[function].size;
    if (place->loop == NO_INDEX)
        return;
    const struct code_loop *loop = &finder->code->loops[place->loop];
    place->function = loop->function;
    place->file = loop->file;
    place->line = loop->line;
    name_callee(division, members, place);
}

static void add_code_places(const struct division *division, const struct loop_time *loop_times)
{
    const struct place_finder *finder = division->finder;
    const struct code_map *code = finder->code;
    const struct analysis *analysis = finder->analysis;
    const size_t owner_count = code->loop_count + finder->functions.keys.count;
    const struct spot_list *list = &division->spots->lists[SPOT_INSTRUCTION];
    AUTO_FREE struct member_list *members = allocate(owner_count, sizeof *members);
    AUTO_FREE uint32_t *spot_of_site =
        allocate(code->site_keys.count, sizeof *spot_of_site); /* from 1 */
    for (uint32_t i = 0; i < list->count; i++)
        spot_of_site[list->items[i].site] = i + 1;
    for (uint32_t site = 0; site < code->site_keys.count; site++) {
        const uint32_t owner = owner_of(division, site);
        if (owner != NO_INDEX && division->times[owner].samples >= FEWEST_SAMPLES)
            *APPEND(members[owner].items, members[owner].count) = (struct place_member){
                site, spot_of_site[site] ? &list->items[spot_of_site[site] - 1] : NULL};
    }
    const struct region_work work = work_finder_region(finder->work, division->spots, loop_times);
    const struct place_survey survey = {
        code, &work, &division->places->arrays,
        1e9 * analysis_value(analysis, analysis->model->roles.clock,
                             analysis->job_rows[division->spots->region_index])};
    for (uint32_t owner = 0; owner < owner_count; owner++) {
        struct code_place *place =
            add_place(division, owner, &division->times[owner], FEWEST_SAMPLES);
        if (place) {
            place->loop = owner < code->loop_count ? owner : NO_INDEX;
            place->figures[AT_IS_LOOP] = place->loop != NO_INDEX;
            place->figures[AT_IS_INNERMOST] = place->loop != NO_INDEX && !finder->has_inner[owner];
            place_survey(&survey, members[owner].items, members[owner].count, place);
            name_place(division, &members[owner], place);
        }
        free(members[owner].items);
    }
}

struct library_call {
    struct place_time time;
    const struct call_frame *own;
    const struct call_frame *callee;
};

/* The outermost function of the library; `own` is the part of the path before it. */
static const struct call_frame *callee_of(const struct division *division, uint32_t path,
                                          uint32_t own)
{
    const struct code_map *code = division->finder->code;
    const struct call_frame *callee = NULL;
    for (; path != own; path = path_caller(code, path))
        if (!division->finder->functions.is_own_object[path_frame(code, path)->object])
            callee = path_frame(code, path);
    return callee;
}

static size_t band_of(const struct division *division, const struct stack_count *stack)
{
    const struct model *model = division->finder->analysis->model;
    size_t band = 0;
    while (band < division->spots->band_count &&
           !same_text(model->metrics[division->spots->bands[band]].name,
                      division->finder->code->texts.items[stack->band]))
        band++;
    return band;
}

static void add_library_calls(const struct division *division)
{
    struct place_finder *finder = division->finder;
    const struct code_map *code = finder->code;
    const struct region_stacks *stacks = &finder->stacks->regions[division->spots->region_index];
    struct library_call *calls = NULL;
    size_t count = 0;
    for (const struct indexed_stack *item = stacks->items; item < stacks->items + stacks->count;
         item++) {
        const struct stack_count *stack = item->stack;
        if (stack->kind != STACK_RUNNING ||
            finder->functions.is_own_object[path_frame(code, stack->path)->object])
            continue;
        const uint32_t own = own_part_of_path(code, stack->path);
        if (own == NO_INDEX || own == stack->path)
            continue;
        const struct call_frame *callee = callee_of(division, stack->path, own);
        const uint32_t number = number_set_add(
            &finder->calls, number_pair((uint32_t)(path_frame(code, own) - code->frames),
                                        callee->function ? callee->function : callee->object));
        while (count <= number)
            *APPEND(calls, count) = (struct library_call){0};
        struct library_call *call = &calls[number];
        call->own = path_frame(code, own);
        call->callee = callee;
        call->time.samples += stack->samples;
        call->time.seconds += stack->amount;
        if (band_of(division, stack) < division->spots->band_count)
            call->time.bands[band_of(division, stack)] += stack->amount;
        add_to_thread(&call->time, item->row, stack->amount);
    }
    for (size_t i = 0; i < count; i++) {
        /* Stacks are fewer than samples, but are scaled to them. */
        struct code_place *place =
            add_place(division, code->loop_count + finder->functions.keys.count + i, &calls[i].time,
                      FEWEST_SAMPLES / 5);
        if (!place)
            continue;
        place->figures[AT_IS_LIBRARY_CALL] = 1;
        place->object = calls[i].callee->object;
        place->callee = calls[i].callee->function;
        place->function = calls[i].own->function;
        place->file = calls[i].own->file;
        place->line = calls[i].own->line;
        place->caller = calls[i].own;
    }
    free(calls);
}

/* A loop that only stores is mostly the one that sets the array up. */
static void count_sharers(const struct code_places *places)
{
    struct code_place *end = places->items + places->count;
    for (struct code_place *place = places->items; place < end; place++)
        for (const struct code_place *other = places->items; other < end; other++)
            place->figures[AT_SHARERS] +=
                other != place && other->figures[AT_IS_INNERMOST] != 0 &&
                other->line != place->line && other->figures[AT_SHARE] >= LEAST_SHARE_OF_SHARER &&
                other->figures[AT_SEQUENTIAL_ACCESSES] > other->figures[AT_SEQUENTIAL_STORES] &&
                (other->array_bits & place->array_bits);
}

struct code_places code_places_find(struct place_finder *finder, const struct hot_spots *spots)
{
    const struct code_map *code = finder->code;
    struct code_places places = {.arrays = region_arrays_find(finder->arrays, spots)};
    AUTO_FREE struct loop_time *loop_times = loop_times_find(code, spots);
    AUTO_FREE double *loop_seconds = allocate(code->loop_count, sizeof *loop_seconds);
    for (size_t i = 0; i < code->loop_count; i++)
        loop_seconds[i] = loop_times[i].own_seconds;
    struct division division = {
        .finder = finder,
        .spots = spots,
        .owners = function_owners_find(&finder->functions,
                                       &finder->stacks->regions[spots->region_index], loop_seconds),
        .times = allocate(code->loop_count + finder->functions.keys.count, sizeof *division.times),
        .places = &places};
    sum_times(&division);
    add_code_places(&division, loop_times);
    add_library_calls(&division);
    count_sharers(&places);
    free(division.owners);
    free(division.times);
    return places;
}

void code_places_free(struct code_places *places)
{
    free(places->items);
    region_arrays_free(&places->arrays);
}
