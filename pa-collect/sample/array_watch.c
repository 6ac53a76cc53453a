#include "pa-collect/sample/array_watch.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"

/* Most places of a large program are sampled once, and are not worth decoding further. */
enum { MOST_SIGHTINGS = 1 << 15, SAMPLES_BEFORE_LOOKING_AHEAD = 2 };

struct place_views {
    struct access_view *items;
    uint32_t count;
    uint32_t samples;
};

struct array_watch *array_watch_new(struct process_maps *maps, const char *own_code)
{
    struct array_watch *watch = allocate(1, sizeof *watch);
    watch->maps = maps;
    watch->heap = own_code ? heap_watch_new(maps, own_code, &watch->origins) : NULL;
    watch->sightings = allocate(MOST_SIGHTINGS, sizeof *watch->sightings);
    return watch;
}

void array_watch_free(struct array_watch *watch)
{
    if (!watch)
        return;
    if (watch->heap)
        heap_watch_free(watch->heap);
    for (uint32_t i = 0; i < watch->places.count; i++)
        free(watch->views[i].items);
    free(watch->views);
    free(watch->sightings);
    number_set_free(&watch->objects);
    number_set_free(&watch->places);
    stack_bounds_free(&watch->stacks);
    block_origins_free(&watch->origins);
    free(watch);
}

static const struct place_views *views_at(struct array_watch *watch, struct code_place place)
{
    const uint32_t object = number_set_add(&watch->objects, (uintptr_t)place.object);
    uint32_t count = watch->places.count;
    const uint32_t number =
        number_set_add(&watch->places, number_pair(object, (uint32_t)place.address));
    if (number == count)
        APPEND(watch->views, count)->samples = 0;
    struct place_views *views = &watch->views[number];
    struct access_view more[MOST_COMING_VIEWS];
    const size_t found = views->samples == 0 ? access_views_past(place, more)
                         : views->samples + 1 == SAMPLES_BEFORE_LOOKING_AHEAD
                             ? access_views_coming(place, more)
                             : 0;
    views->samples += views->samples < SAMPLES_BEFORE_LOOKING_AHEAD;
    if (found) {
        views->items = reallocate(views->items, views->count + found, sizeof *more);
        memcpy(views->items + views->count, more, found * sizeof *more);
        views->count += (uint32_t)found;
    }
    return views;
}

/* Scrambled, since threads that take turns would else be kept unevenly. */
static bool is_kept(const struct array_watch *watch, uint32_t serial)
{
    return (serial * UINT64_C(0x9e3779b97f4a7c15) >> 32) >> (32 - watch->halvings) == 0;
}

static void halve(struct array_watch *watch)
{
    size_t kept = 0;
    watch->halvings++;
    for (size_t i = 0; i < watch->count; i++)
        if (is_kept(watch, watch->sightings[i].serial))
            watch->sightings[kept++] = watch->sightings[i];
    watch->count = kept;
}

/* False if it is no evidence, not even of data with no name. */
static bool look_up(struct array_watch *watch, const struct array_sample *sample,
                    struct array_sighting *sighting)
{
    const uint64_t address = sighting->address;
    sighting->kind = SIGHTED_GLOBAL;
    if (process_maps_find_data(watch->maps, sample->thread->process->pid, address,
                               &sighting->global))
        return true;
    const enum heap_answer answer =
        watch->heap ? heap_watch_find(watch->heap, sample->thread, sample->time_ns, address,
                                      sighting->origins)
                    : HEAP_NOTHING;
    sighting->kind = answer == HEAP_BLOCK ? SIGHTED_BLOCK : SIGHTED_AMID;
    if (answer == HEAP_BLOCK || answer == HEAP_AMID)
        return true;
    sighting->frame.stack_pointer = sample->registers[SAMPLED_STACK_POINTER];
    sighting->frame.frame_pointer = sample->registers[SAMPLED_FRAME_POINTER];
    const bool is_on_stack =
        stack_bounds_hold(&watch->stacks, sample->thread, sighting->frame.stack_pointer, address);
    sighting->kind = is_on_stack ? SIGHTED_STACK : SIGHTED_UNKNOWN;
    return is_on_stack || (answer != HEAP_TOO_LATE && sighting->is_exact);
}

void array_watch_take(struct array_watch *watch, const struct array_sample *sample)
{
    if (!watch || !sample->registers)
        return;
    while (watch->count + MOST_PAST_VIEWS + MOST_COMING_VIEWS > MOST_SIGHTINGS)
        halve(watch);
    if (!is_kept(watch, ++watch->serial))
        return;
    const struct place_views *views = views_at(watch, sample->place);
    for (size_t i = 0; i < views->count; i++) {
        const struct access_view *view = &views->items[i];
        struct array_sighting *sighting = &watch->sightings[watch->count];
        *sighting = (struct array_sighting){
            .sampled = sample->place,
            .instruction = view->instruction,
            .address = access_view_address(view, sample->registers, sample->bias),
            .time_ns = sample->time_ns,
            .serial = watch->serial,
            .process = (uint32_t)sample->thread->process->number,
            .thread = (uint32_t)sample->thread->number,
            .cpu = sample->cpu,
            .context = sample->context,
            .bytes = view->memory.bytes,
            .stores = view->stores,
            .is_past = view->is_past,
            .is_exact = view->is_exact};
        watch->count += sighting->address && look_up(watch, sample, sighting);
    }
}
