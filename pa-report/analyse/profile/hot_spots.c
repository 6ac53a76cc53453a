#include "pa-report/analyse/profile/hot_spots.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/order.h"
#include "pa-report/analyse/profile/sample_index.h"
#include "pa-report/analyse/profile/site_totals.h"

const char *const spot_kind_names[] = {"line", "function", "object", "unit", "instruction", NULL};

/* A CPI from fewer samples is off by half or more one time in ten. */
static const double FEWEST_SAMPLES_FOR_CPI = 10;

static const struct spot_request NO_FILTER = {.address_unit = DEFAULT_ADDRESS_UNIT};

/* The same for the sites of one spot. Sites with no line stay apart by function. */
static uint64_t spot_key(const struct spot_finder *finder, enum spot_kind kind, uint32_t index,
                         struct number_set *parts)
{
    const struct site *site = &finder->code->sites[index];
    switch (kind) {
    case SPOT_LINE:
        return number_pair(
            number_set_add(parts, number_pair(site->object, site->file)),
            number_set_add(parts, number_pair(site->line, site->line ? 0 : site->function)));
    case SPOT_FUNCTION:
        return number_pair(site->object, site->function);
    case SPOT_OBJECT:
        return site->object;
    case SPOT_UNIT:
        return number_pair(
            site->object,
            number_set_add(parts, site->address / finder->spots->request->address_unit));
    default:
        return index;
    }
}

/* Bursts name an instruction by its address alone, so a line's or a function's are all known only
 * where the code is listed whole. */
static bool is_too_uncertain(const struct spot_finder *finder, enum spot_kind kind,
                             const struct spot *spot)
{
    const struct model *model = finder->analysis->model;
    const bool needs_listing = kind == SPOT_LINE || kind == SPOT_FUNCTION;
    return finder->spots->has_estimates &&
           ((needs_listing && spot->classified_seconds < 0.98 * spot->seconds) ||
            range_is_too_wide(model->metrics[model->roles.work].widest, 1, spot->error, NAN));
}

static void describe_spot(const struct spot_finder *finder, enum spot_kind kind, struct spot *spot)
{
    char *const *texts = finder->code->texts.items;
    const struct site *site = &finder->code->sites[spot->site];
    const bool has_line = kind != SPOT_OBJECT && site->line;
    spot->object = texts[site->object];
    spot->function =
        kind == SPOT_OBJECT
            ? ""
            : texts[kind == SPOT_LINE && site->inlined ? site->inlined : site->function];
    spot->file = has_line ? texts[site->file] : "";
    spot->line = has_line ? site->line : 0;
    if (kind >= SPOT_UNIT)
        spot->address =
            site->address -
            (kind == SPOT_UNIT ? site->address % finder->spots->request->address_unit : 0);
    spot->share_of_all = 100 * spot->seconds / finder->all_seconds;
    spot->share_of_selected = 100 * spot->seconds / finder->selected_seconds;
    for (size_t b = 0; b < finder->spots->band_count; b++)
        spot->bands[b] *= finder->analysis->run->no_bands ? NAN : 100 / spot->seconds;
    spot->error = spot->instructions > 0 ? spot->error / spot->instructions : 0;
    if (finder->spots->no_cpi || spot->instructions <= 0 || is_too_uncertain(finder, kind, spot))
        spot->instructions = NAN;
    spot->cpi = spot->samples >= FEWEST_SAMPLES_FOR_CPI
                    ? spot->seconds * finder->cycles_per_second / spot->instructions
                    : NAN;
}

static int hottest_first(const void *left, const void *right)
{
    const struct spot *a = left;
    const struct spot *b = right;
    if (a->seconds != b->seconds)
        return COMPARE(b->seconds, a->seconds);
    int order = strcmp(a->object, b->object);
    order = order ? order : strcmp(a->function, b->function);
    order = order ? order : COMPARE(a->line, b->line);
    return order ? order : COMPARE(a->address, b->address);
}

static void sum_by(const struct spot_finder *finder, enum spot_kind kind)
{
    struct spot_list *list = &finder->spots->lists[kind];
    AUTO(number_set_free) struct number_set keys = {0};
    AUTO(number_set_free) struct number_set parts = {0};
    /* First the sites with samples, which make the spots; then those that only add instructions. */
    for (size_t turn = 0; turn < 2 * finder->touched_count; turn++) {
        const bool makes_spots = turn < finder->touched_count;
        const uint32_t site = finder->touched[makes_spots ? turn : turn - finder->touched_count];
        const struct site_total *total = &finder->totals[site];
        if (makes_spots != (total->seconds > 0))
            continue;
        const uint32_t index = number_set_add(&keys, spot_key(finder, kind, site, &parts));
        if (!makes_spots && index >= list->count)
            continue;
        if (index >= list->count)
            APPEND(list->items, list->count)->site = site;
        struct spot *spot = &list->items[index];
        spot->site = total->seconds > finder->totals[spot->site].seconds ? site : spot->site;
        spot->samples += total->samples;
        spot->seconds += total->seconds;
        spot->instructions += total->instructions;
        spot->error += total->instructions_range;
        spot->classified_seconds += finder->code->sites[site].is_classified ? total->seconds : 0;
        for (size_t b = 0; b < MAX_SPOT_BANDS; b++)
            spot->bands[b] += total->bands[b];
    }
    for (size_t i = 0; i < list->count; i++)
        describe_spot(finder, kind, &list->items[i]);
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, hottest_first);
}

/* A wait spins for another length of time in each pass, so its count belongs to no sample. */
static void finish_cpi(const struct spot_finder *finder, struct spot *spot)
{
    const struct hot_spots *spots = finder->spots;
    const struct spot_list *objects = &spots->lists[SPOT_OBJECT];
    for (size_t b = 0; b < spots->band_count; b++)
        if (spots->bands[b] == finder->analysis->model->roles.wait && spot->bands[b] > 10)
            spot->cpi = spot->instructions = NAN;
    spot->relative_cpi = NAN;
    for (size_t i = 0; i < objects->count; i++)
        if (objects->items[i].object == spot->object)
            spot->relative_cpi = spot->cpi / objects->items[i].cpi;
}

/* So that sums and ties do not depend on the order of the samples. */
static void sort_sites(const struct spot_finder *finder)
{
    qsort(finder->touched, finder->touched_count, sizeof *finder->touched, compare_indices);
}

struct hot_regions hot_regions_find(struct spot_finder *finder, const bool *selected)
{
    const struct analysis *analysis = finder->analysis;
    struct hot_regions regions = {.finder = finder};
    for (uint32_t r = 0; r < analysis->joined.regions.count; r++) {
        const uint32_t job = analysis->job_rows[analysis->regions_by_time[r]];
        struct hot_spots spots;
        if (!selected[job])
            continue;
        site_totals_start(finder, &spots, finder->request, selected, job);
        if (finder->all_seconds <= 0)
            continue;
        site_totals_add_passes(finder, selected, true);
        sort_sites(finder);
        for (enum spot_kind kind = 0; kind < SPOT_KIND_COUNT; kind++)
            sum_by(finder, kind);
        for (size_t i = 0; i < spots.lists[SPOT_OBJECT].count; i++)
            finish_cpi(finder, &spots.lists[SPOT_OBJECT].items[i]);
        for (enum spot_kind kind = 0; kind < SPOT_KIND_COUNT; kind++)
            for (size_t i = 0; kind != SPOT_OBJECT && i < spots.lists[kind].count; i++)
                finish_cpi(finder, &spots.lists[kind].items[i]);
        *APPEND(regions.items, regions.count) = spots;
    }
    finder->spots = NULL;
    return regions;
}

struct hot_regions hot_lines_find(struct spot_finder *finder, const bool *selected, uint32_t row)
{
    struct hot_regions regions = {.finder = finder};
    site_totals_start(finder, APPEND(regions.items, regions.count), finder->request, selected, row);
    sort_sites(finder);
    sum_by(finder, SPOT_LINE);
    return regions;
}

const struct hot_spots *hot_spots_unfiltered(struct spot_finder *finder, uint32_t region)
{
    const uint32_t job = finder->analysis->job_rows[region];
    size_t ranges;
    sample_index_find(finder->samples, job, &ranges);
    if (!ranges || finder->unfiltered[region])
        return finder->unfiltered[region];
    finder->unfiltered[region] = allocate(1, sizeof(struct hot_spots));
    site_totals_start(finder, finder->unfiltered[region], &NO_FILTER, NULL, job);
    site_totals_add_passes(finder, NULL, false);
    sort_sites(finder);
    sum_by(finder, SPOT_LINE);
    sum_by(finder, SPOT_INSTRUCTION);
    return finder->unfiltered[region];
}

void hot_regions_free(struct hot_regions *regions)
{
    for (size_t i = 0; i < regions->count; i++)
        hot_spots_free_lists(&regions->items[i]);
    free(regions->items);
}

double spot_cpi_range(const struct spot *spot)
{
    return spot->error > 0 ? spot->cpi * spot->error : NAN;
}

size_t largest_band(const double *bands, size_t count)
{
    size_t main = SIZE_MAX;
    for (size_t b = 0; b < count; b++)
        if (bands[b] > (main == SIZE_MAX ? 0 : bands[main]))
            main = b;
    return main;
}

size_t spot_main_band(const struct hot_spots *spots, const struct spot *spot)
{
    return largest_band(spot->bands, spots->band_count);
}

void spot_figures(const struct spot *spot, struct spot_figure figures[SPOT_FIGURE_COUNT])
{
    const struct spot_figure all[SPOT_FIGURE_COUNT] = {
        {"samples", spot->samples},           {"seconds", spot->seconds},
        {"share_of_all", spot->share_of_all}, {"share_of_selected", spot->share_of_selected},
        {"instructions", spot->instructions}, {"cpi", spot->cpi},
        {"relative_cpi", spot->relative_cpi}};
    memcpy(figures, all, sizeof all);
}
