#include "pa-report/analyse/profile/arrays.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/order.h"
#include "core/util/text.h"
#include "pa-report/analyse/profile/access_patterns.h"

/* Fewer are no evidence of what a loop is like. */
enum { FEWEST_SAMPLES_WITHOUT_TIME = 3 };
/* So few cannot speak for many times as many. */
enum { FEWEST_SURE_SAMPLES = 5, MOST_SPOKEN_FOR = 10 };

/* A region's, summed over the selected processes. Sharing is in samples here. */
struct access_sums {
    struct number_set keys; /* a site and an array */
    struct access_count *items;
};

struct array_finder {
    const struct analysis *analysis;
    struct access_sums *regions;
    struct site_walk *walks; /* NULL if the run has no arrays */
};

static void add_recording(struct array_finder *finder, const struct recording *recording)
{
    const struct profile *profile = &recording->profile;
    for (size_t i = 0; i < profile->access_count; i++) {
        const struct access_count *more = &profile->accesses[i];
        const uint32_t region =
            names_find(&finder->analysis->joined.regions, recording->regions.items[more->region]);
        if (region == NO_INDEX)
            continue;
        struct access_sums *sums = &finder->regions[region];
        uint32_t count = sums->keys.count;
        const uint32_t index = number_set_add(&sums->keys, number_pair(more->site, more->array));
        if (index == count)
            *APPEND(sums->items, count) =
                (struct access_count){.site = more->site, .array = more->array, .span_bytes = NAN};
        struct access_count *sum = &sums->items[index];
        sum->samples += more->samples;
        sum->false_sharing += more->samples * fmaxf(0, more->false_sharing);
        sum->true_sharing += more->samples * fmaxf(0, more->true_sharing);
        sum->span_bytes = fmaxf(sum->span_bytes, more->span_bytes);
    }
}

struct array_finder *array_finder_new(const struct analysis *analysis, const bool *selected)
{
    const struct joined *joined = &analysis->joined;
    struct array_finder *finder = allocate(1, sizeof *finder);
    finder->analysis = analysis;
    if (!analysis->run->code.array_keys.count)
        return finder;
    finder->regions = allocate(joined->regions.count, sizeof *finder->regions);
    finder->walks = site_walks_find(analysis);
    struct number_set ranks = {0};
    for (size_t row = 0; selected && row < joined->whole_row_count; row += joined->rows[row].span)
        if (joined->rows[row].kind == ROW_PROCESS && selected[row])
            number_set_add(&ranks, joined->rows[row].process);
    for (const struct pass *pass = joined->passes; pass < joined->passes + joined->pass_count;
         pass++)
        for (size_t r = 0; r < pass->recording_count; r++)
            if (!selected || number_set_find(&ranks, pass->recordings[r]->part) != NO_INDEX)
                add_recording(finder, pass->recordings[r]);
    number_set_free(&ranks);
    return finder;
}

void array_finder_free(struct array_finder *finder)
{
    for (uint32_t i = 0; finder->regions && i < finder->analysis->joined.regions.count; i++) {
        number_set_free(&finder->regions[i].keys);
        free(finder->regions[i].items);
    }
    free(finder->regions);
    free(finder->walks);
    free(finder);
}

struct totals {
    struct number_set keys;
    double *values;
};

static double *total_at(struct totals *totals, uint64_t key)
{
    uint32_t count = totals->keys.count;
    const uint32_t index = number_set_add(&totals->keys, key);
    if (index == count)
        *APPEND(totals->values, count) = 0;
    return &totals->values[index];
}

static void totals_free(struct totals *totals)
{
    number_set_free(&totals->keys);
    free(totals->values);
}

struct lister {
    const struct code_map *code;
    const struct site_walk *walks;
    struct region_arrays *region;
    struct number_set spot_sites; /* numbered like the list of instructions */
    struct number_set arrays;     /* numbered like the lines, until those are sorted */
    struct totals site_samples;
    struct totals group_bytes; /* by a walk's group and an array */
};

static struct array_line new_line(const struct lister *lister, const struct data_array *array)
{
    char *const *texts = lister->code->texts.items;
    struct arena *arena = &lister->region->arena;
    struct array_line line = {.array = array, .place = "", .usage.span_bytes = NAN};
    if (array->line)
        line.place = arena_format(arena, "%s:%" PRIu32, base_name(texts[array->file]), array->line);
    line.label = array->name       ? texts[array->name]
                 : array->line     ? line.place
                 : array->function ? arena_format(arena, "%s (%s)", array_kind_names[array->kind],
                                                  texts[array->function])
                                   : array_kind_names[array->kind];
    return line;
}

static void add_access(struct lister *lister, const struct access_count *sum)
{
    struct region_arrays *region = lister->region;
    const uint32_t place = number_set_find(&lister->spot_sites, sum->site);
    const struct spot *spot = place == NO_INDEX
                                  ? &(struct spot){0}
                                  : &region->spots->lists[SPOT_INSTRUCTION].items[place];
    const double seen = *total_at(&lister->site_samples, sum->site);
    const double part = sum->samples / seen;
    const double seconds = part * spot->seconds;
    if (sum->array == NO_INDEX ||
        (seen < FEWEST_SURE_SAMPLES && spot->samples > MOST_SPOKEN_FOR * seen)) {
        region->unnamed_seconds += seconds;
        return;
    }
    if (seconds == 0 && sum->samples < FEWEST_SAMPLES_WITHOUT_TIME)
        return;
    const struct site_walk *walk = &lister->walks[sum->site];
    const double bytes = *total_at(&lister->group_bytes, number_pair(walk->group, sum->array));
    struct array_access *access = APPEND(region->accesses, region->access_count);
    *access = (struct array_access){
        .site = sum->site,
        .line = number_set_add(&lister->arrays, sum->array),
        .part = part,
        .usage = {.seconds = seconds,
                  .samples = sum->samples,
                  .false_sharing_seconds = seconds * sum->false_sharing / sum->samples,
                  .true_sharing_seconds = seconds * sum->true_sharing / sum->samples,
                  .span_bytes = sum->span_bytes,
                  .pattern = site_walk_pattern(walk, bytes),
                  .stride_bytes = walk->stride_bytes}};
    memcpy(access->usage.bands, spot->bands, sizeof spot->bands);
    if (access->line == region->count)
        *APPEND(region->lines, region->count) = new_line(lister, &lister->code->arrays[sum->array]);
}

static void add_usage(struct array_usage *sum, const struct array_usage *more)
{
    sum->seconds += more->seconds;
    sum->samples += more->samples;
    sum->false_sharing_seconds += more->false_sharing_seconds;
    sum->true_sharing_seconds += more->true_sharing_seconds;
    sum->span_bytes = fmax(sum->span_bytes, more->span_bytes);
    for (size_t b = 0; more->seconds > 0 && b < MAX_SPOT_BANDS; b++)
        sum->bands[b] += more->bands[b] * more->seconds;
}

struct leaders {
    double pattern_seconds[PATTERN_COUNT];
    const struct array_access *of_pattern[PATTERN_COUNT];
    const struct array_access *of_all;
};

static void contend(const struct array_access **leader, const struct array_access *access)
{
    if (!*leader || access->usage.seconds > (*leader)->usage.seconds)
        *leader = access;
}

static void finish_line(struct array_line *line, const struct leaders *leaders, double all_seconds)
{
    struct array_usage *usage = &line->usage;
    const size_t most = largest_band(leaders->pattern_seconds, PATTERN_COUNT);
    const bool is_typical =
        most != SIZE_MAX && 2 * leaders->pattern_seconds[most] >= usage->seconds;
    usage->pattern = is_typical ? (enum access_pattern)most : PATTERN_UNKNOWN;
    usage->stride_bytes = is_typical ? leaders->of_pattern[most]->usage.stride_bytes : NAN;
    for (size_t b = 0; b < MAX_SPOT_BANDS; b++)
        usage->bands[b] = usage->seconds > 0 ? usage->bands[b] / usage->seconds : NAN;
    line->site = leaders->of_all->site;
    line->share = all_seconds > 0 ? 100 * usage->seconds / all_seconds : 0;
}

static void sum_lines(struct region_arrays *region, double all_seconds)
{
    AUTO_FREE struct leaders *leaders = allocate(region->count, sizeof *leaders);
    for (size_t i = 0; i < region->access_count; i++) {
        const struct array_access *access = &region->accesses[i];
        struct leaders *own = &leaders[access->line];
        add_usage(&region->lines[access->line].usage, &access->usage);
        own->pattern_seconds[access->usage.pattern] += access->usage.seconds;
        contend(&own->of_pattern[access->usage.pattern], access);
        contend(&own->of_all, access);
    }
    for (size_t i = 0; i < region->count; i++)
        finish_line(&region->lines[i], &leaders[i], all_seconds);
}

static int by_time(const void *left, const void *right)
{
    const struct array_line *a = left, *b = right;
    return a->usage.seconds != b->usage.seconds ? COMPARE(b->usage.seconds, a->usage.seconds)
                                                : COMPARE(a->array, b->array);
}

static int by_site_and_part(const void *left, const void *right)
{
    const struct array_access *a = left, *b = right;
    if (a->site != b->site)
        return COMPARE(a->site, b->site);
    return a->part != b->part ? COMPARE(b->part, a->part) : COMPARE(a->line, b->line);
}

static void sort_lines(const struct lister *lister)
{
    struct region_arrays *region = lister->region;
    if (!region->count)
        return;
    qsort(region->lines, region->count, sizeof *region->lines, by_time);
    AUTO_FREE uint32_t *places = allocate(region->count, sizeof *places);
    for (uint32_t i = 0; i < region->count; i++)
        places[number_set_find(&lister->arrays,
                               (uint64_t)(region->lines[i].array - lister->code->arrays))] = i;
    for (size_t i = 0; i < region->access_count; i++)
        region->accesses[i].line = places[region->accesses[i].line];
    qsort(region->accesses, region->access_count, sizeof *region->accesses, by_site_and_part);
}

static void weigh_access(struct lister *lister, const struct access_count *sum)
{
    const struct site *site = &lister->code->sites[sum->site];
    const uint32_t group = lister->walks[sum->site].group;
    *total_at(&lister->site_samples, sum->site) += sum->samples;
    if (group != NO_INDEX)
        *total_at(&lister->group_bytes, number_pair(group, sum->array)) +=
            fmax(site->load_bytes, site->store_bytes);
}

struct region_arrays region_arrays_find(struct array_finder *finder, const struct hot_spots *spots)
{
    struct region_arrays region = {.spots = spots};
    if (!finder->regions)
        return region;
    const struct access_sums *sums = &finder->regions[spots->region_index];
    const struct spot_list *list = &spots->lists[SPOT_INSTRUCTION];
    struct lister lister = {
        .code = &finder->analysis->run->code, .walks = finder->walks, .region = &region};
    double all_seconds = 0;
    for (size_t i = 0; i < list->count; i++) {
        number_set_add(&lister.spot_sites, list->items[i].site);
        all_seconds += list->items[i].seconds;
    }
    for (uint32_t i = 0; i < sums->keys.count; i++)
        weigh_access(&lister, &sums->items[i]);
    for (uint32_t i = 0; i < sums->keys.count; i++)
        if (sums->items[i].samples > 0)
            add_access(&lister, &sums->items[i]);
    for (size_t i = 0; i < list->count; i++) {
        const struct site *site = &lister.code->sites[list->items[i].site];
        if ((site->load_bytes || site->store_bytes) &&
            *total_at(&lister.site_samples, list->items[i].site) == 0)
            region.unnamed_seconds += list->items[i].seconds;
    }
    sum_lines(&region, all_seconds);
    sort_lines(&lister);
    number_set_free(&lister.spot_sites);
    number_set_free(&lister.arrays);
    totals_free(&lister.site_samples);
    totals_free(&lister.group_bytes);
    return region;
}

void region_arrays_free(struct region_arrays *region)
{
    free(region->lines);
    free(region->accesses);
    arena_free(&region->arena);
}

static size_t count_before(const struct region_arrays *region, uint64_t site)
{
    return LOWER_BOUND(i, region->access_count, region->accesses[i].site < site);
}

size_t region_arrays_at(const struct region_arrays *region, uint32_t site,
                        const struct array_access **first)
{
    const size_t before = count_before(region, site);
    *first = region->accesses ? &region->accesses[before] : NULL;
    return count_before(region, (uint64_t)site + 1) - before;
}

struct arrays arrays_find(const struct analysis *analysis, const bool *selected,
                          const struct hot_regions *hot_regions)
{
    struct arrays arrays = {0};
    struct array_finder *finder = array_finder_new(analysis, selected);
    for (size_t i = 0; i < hot_regions->count; i++) {
        struct region_arrays region = region_arrays_find(finder, &hot_regions->items[i]);
        if (region.count && region.lines->usage.seconds > 0)
            *APPEND(arrays.regions, arrays.count) = region;
        else
            region_arrays_free(&region);
    }
    array_finder_free(finder);
    return arrays;
}

void arrays_free(struct arrays *arrays)
{
    for (size_t i = 0; i < arrays->count; i++)
        region_arrays_free(&arrays->regions[i]);
    free(arrays->regions);
}
