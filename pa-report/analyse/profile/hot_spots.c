#include "pa-report/analyse/profile/hot_spots.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/order.h"
#include "core/util/text.h"
#include "pa-report/analyse/profile/sample_index.h"

const char *const spot_kind_names[] = {"line", "function", "object", "unit", "instruction", NULL};

/* A CPI from fewer samples is off by half or more one time in ten. */
static const double FEWEST_SAMPLES_FOR_CPI = 10;

static const struct spot_request NO_FILTER = {.address_unit = DEFAULT_ADDRESS_UNIT};

struct site_total {
    double samples;
    double seconds;
    double instructions;
    double instructions_range;
    double bands[MAX_SPOT_BANDS];
};

struct region_bursts {
    struct rank_burst {
        const struct burst_count *burst;
        uint32_t rank;
    } * items;
    size_t count;
};

struct spot_finder {
    const struct analysis *analysis;
    const struct code_map *code;
    const struct spot_request *request;
    struct sample_index *samples;
    const struct recording **profiled; /* those of sampling and exact passes */
    size_t profiled_count;
    struct region_bursts *bursts; /* for each region */
    size_t band_count;
    uint8_t *band_of_text;         /* from 1; 0 if the text names none */
    bool *takes_site;              /* by the request's filters */
    struct hot_spots **unfiltered; /* for each region, once asked for */

    /* The rest is about the search in hand. It touches only the sites that have something. */
    struct hot_spots *spots;
    struct site_total *totals; /* for each site */
    bool *is_touched;
    uint32_t *touched;
    size_t touched_count;
    double all_seconds;
    double selected_seconds;
    double cycles_per_second; /* NAN if there is to be no CPI */
};

static struct site_total *touch(struct spot_finder *finder, uint32_t site)
{
    if (!finder->is_touched[site]) {
        finder->touched[finder->touched_count++] = site;
        finder->is_touched[site] = true;
    }
    return &finder->totals[site];
}

static bool takes_site(const struct spot_finder *finder, uint32_t site)
{
    return !finder->spots->request->filters.count || finder->takes_site[site];
}

/* `thread` is NULL unless it is selected. */
static void add_samples(struct spot_finder *finder, const struct sample_range *range,
                        const struct thread *thread)
{
    struct hot_spots *spots = finder->spots;
    const struct sample_filters *filters = &spots->request->filters;
    for (size_t i = 0; i < range->count; i++) {
        const struct sample *sample = range->first + i * range->stride;
        spots->samples += sample->count;
        finder->all_seconds += sample->seconds;
        if (!thread || !takes_site(finder, sample->site))
            continue;
        const struct sample_context *context =
            &finder->analysis->run->code.contexts[sample->context];
        const double part =
            filters->count ? sample_filters_part(filters, context, thread->number, range->bucket_ns)
                           : 1;
        struct site_total *total = touch(finder, sample->site);
        spots->selected_samples += part * sample->count;
        finder->selected_seconds += part * sample->seconds;
        total->samples += part * sample->count;
        total->seconds += part * sample->seconds;
        if (finder->band_of_text[context->band])
            total->bands[finder->band_of_text[context->band] - 1] += part * sample->seconds;
    }
}

/* Sums a row's samples by site. `selected` is NULL for all. */
static void start_search(struct spot_finder *finder, struct hot_spots *spots,
                         const struct spot_request *request, const bool *selected, uint32_t row)
{
    const struct joined *joined = &finder->analysis->joined;
    for (; finder->touched_count; finder->touched_count--) {
        const uint32_t site = finder->touched[finder->touched_count - 1];
        finder->totals[site] = (struct site_total){0};
        finder->is_touched[site] = false;
    }
    *spots = (struct hot_spots){.request = request,
                                .region = joined->regions.items[joined->rows[row].region],
                                .region_index = joined->rows[row].region,
                                .bands = finder->analysis->model->sampled_bands,
                                .band_count = finder->band_count,
                                .no_cpi = "instructions are not counted by thread"};
    finder->spots = spots;
    finder->all_seconds = finder->selected_seconds = 0;
    size_t count;
    const struct sample_range *ranges = sample_index_find(finder->samples, row, &count);
    for (size_t i = 0; i < count; i++) {
        const struct row *key = &joined->rows[ranges[i].row];
        const bool is_taken = key->kind == ROW_THREAD && (!selected || selected[ranges[i].row]);
        add_samples(finder, &ranges[i], is_taken ? &joined->threads[key->item] : NULL);
    }
}

static void add_executions(struct spot_finder *finder, const struct profile *profile)
{
    for (struct executed_count each = {0}; profile_next_execution(profile, &each);)
        if (takes_site(finder, each.site))
            touch(finder, each.site)->instructions += (double)each.count;
}

/* How many of the selected ranks have each source. */
struct sources {
    size_t sampled, executed, estimated;
    bool is_whole;
};

/* A CPI needs samples and instruction counts of the very same work. */
static const char *exact_obstacle(const struct spot_finder *finder, struct sources ranks)
{
    if (ranks.executed < ranks.sampled || !ranks.executed)
        return "no exact pass counted the instructions; pa-collect --exact always adds one";
    if (!same_text(finder->spots->region, WHOLE_PROGRAM))
        return "instructions are counted by address for the whole program only";
    return ranks.is_whole ? NULL
                          : "the samples and the instruction counts do not cover the same work";
}

static const char *cpi_obstacle(const struct spot_finder *finder, struct sources ranks)
{
    if (!finder->spots->has_estimates && exact_obstacle(finder, ranks))
        return exact_obstacle(finder, ranks);
    if (sample_filters_split_sites(&finder->spots->request->filters))
        return "instructions are not counted by time, CPU or thread";
    return isnan(finder->cycles_per_second) ? "the clock speed is unknown" : NULL;
}

static void add_bursts(struct spot_finder *finder, struct number_set *taken, uint32_t taken_count)
{
    const struct region_bursts *own = &finder->bursts[finder->spots->region_index];
    for (const struct rank_burst *item = own->items; item < own->items + own->count; item++) {
        if (!takes_site(finder, item->burst->site) ||
            number_set_add(taken, item->rank) >= taken_count)
            continue;
        struct site_total *total = touch(finder, item->burst->site);
        total->instructions += item->burst->executions;
        total->instructions_range += item->burst->executions * item->burst->error;
    }
}

/* Looks at the sampling and exact passes of the selected ranks. */
static void add_passes(struct spot_finder *finder, const bool *selected, bool with_instructions)
{
    const struct analysis *analysis = finder->analysis;
    const struct joined *joined = &analysis->joined;
    struct hot_spots *spots = finder->spots;
    const uint32_t job = analysis->job_rows[spots->region_index];
    AUTO(number_set_free) struct number_set taken = {0};
    for (size_t row = job, end = analysis_row_end(analysis, job); row < end; row++)
        if (joined->rows[row].kind == ROW_THREAD && (!selected || selected[row]))
            number_set_add(&taken, joined->rows[row].process);
    const uint32_t taken_count = taken.count;
    struct sources ranks = {.is_whole = true};
    for (size_t i = 0; i < finder->profiled_count; i++) {
        const struct profile *profile = &finder->profiled[i]->profile;
        if (number_set_add(&taken, finder->profiled[i]->part) >= taken_count)
            continue;
        ranks.sampled += profile->sample_count > 0;
        ranks.executed += profile->execution_count > 0;
        ranks.estimated += profile->burst_count > 0;
        ranks.is_whole = ranks.is_whole && profile->is_whole;
        spots->is_part |= finder->profiled[i]->kind == PASS_SAMPLING && !profile->is_whole;
    }
    finder->cycles_per_second = 1e9 * analysis_value(analysis, analysis->model->roles.clock, job);
    spots->is_part |= spots->selected_samples < spots->samples;
    spots->has_estimates =
        exact_obstacle(finder, ranks) && ranks.estimated && ranks.estimated >= ranks.sampled;
    spots->no_cpi = with_instructions ? cpi_obstacle(finder, ranks) : spots->no_cpi;
    if (!spots->no_cpi && spots->has_estimates)
        add_bursts(finder, &taken, taken_count);
    for (size_t i = 0; !spots->no_cpi && !spots->has_estimates && i < finder->profiled_count; i++)
        if (number_set_add(&taken, finder->profiled[i]->part) < taken_count)
            add_executions(finder, &finder->profiled[i]->profile);
}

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

static void add_recording(struct spot_finder *finder, const struct recording *recording)
{
    finder->profiled[finder->profiled_count++] = recording;
    for (size_t i = 0; i < recording->profile.burst_count; i++) {
        const struct burst_count *burst = &recording->profile.bursts[i];
        const uint32_t region =
            names_find(&finder->analysis->joined.regions, recording->regions.items[burst->region]);
        if (region != NO_INDEX)
            *APPEND(finder->bursts[region].items, finder->bursts[region].count) =
                (struct rank_burst){burst, recording->part};
    }
}

struct spot_finder *spot_finder_new(const struct analysis *analysis,
                                    const struct spot_request *request)
{
    const struct model *model = analysis->model;
    const struct code_map *code = &analysis->run->code;
    const uint32_t site_count = code->site_keys.count;
    struct spot_finder *finder = allocate(1, sizeof *finder);
    *finder = (struct spot_finder){
        .analysis = analysis,
        .code = code,
        .request = request,
        .samples = sample_index_new(analysis),
        .profiled = allocate(analysis->run->recording_count, sizeof(struct recording *)),
        .bursts = allocate(analysis->joined.regions.count, sizeof *finder->bursts),
        .band_count =
            model->sampled_band_count < MAX_SPOT_BANDS ? model->sampled_band_count : MAX_SPOT_BANDS,
        .band_of_text = allocate(code->texts.count, sizeof *finder->band_of_text),
        .takes_site = allocate(site_count, sizeof *finder->takes_site),
        .unfiltered = allocate(analysis->joined.regions.count, sizeof(struct hot_spots *)),
        .totals = allocate(site_count, sizeof *finder->totals),
        .is_touched = allocate(site_count, sizeof *finder->is_touched),
        .touched = allocate(site_count, sizeof *finder->touched)};
    for (size_t p = 0; p < analysis->joined.pass_count; p++)
        for (size_t r = 0; r < analysis->joined.passes[p].recording_count; r++)
            if (analysis->joined.passes[p].kind != PASS_COUNTING)
                add_recording(finder, analysis->joined.passes[p].recordings[r]);
    for (size_t b = 0; b < finder->band_count; b++) {
        const uint32_t text =
            names_find(&code->texts, model->metrics[model->sampled_bands[b]].name);
        if (text != NO_INDEX)
            finder->band_of_text[text] = (uint8_t)(b + 1);
    }
    for (uint32_t i = 0; i < site_count; i++)
        finder->takes_site[i] = sample_filters_take_site(&request->filters, code, &code->sites[i]);
    return finder;
}

const struct sample_index *spot_finder_samples(const struct spot_finder *finder)
{
    return finder->samples;
}

size_t spot_finder_band(const struct spot_finder *finder, uint32_t text)
{
    const bool is_named = finder->band_of_text[text] && !finder->analysis->run->no_bands;
    return is_named ? finder->band_of_text[text] - 1U : MAX_SPOT_BANDS;
}

static void free_lists(const struct hot_spots *spots)
{
    for (size_t kind = 0; spots && kind < SPOT_KIND_COUNT; kind++)
        free(spots->lists[kind].items);
}

void spot_finder_free(struct spot_finder *finder)
{
    if (!finder)
        return;
    for (uint32_t i = 0; i < finder->analysis->joined.regions.count; i++) {
        free_lists(finder->unfiltered[i]);
        free(finder->unfiltered[i]);
        free(finder->bursts[i].items);
    }
    sample_index_free(finder->samples);
    free(finder->profiled);
    free(finder->bursts);
    free(finder->band_of_text);
    free(finder->takes_site);
    free(finder->unfiltered);
    free(finder->totals);
    free(finder->is_touched);
    free(finder->touched);
    free(finder);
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
        start_search(finder, &spots, finder->request, selected, job);
        if (finder->all_seconds <= 0)
            continue;
        add_passes(finder, selected, true);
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
    start_search(finder, APPEND(regions.items, regions.count), finder->request, selected, row);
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
    start_search(finder, finder->unfiltered[region], &NO_FILTER, NULL, job);
    add_passes(finder, NULL, false);
    sort_sites(finder);
    sum_by(finder, SPOT_LINE);
    sum_by(finder, SPOT_INSTRUCTION);
    return finder->unfiltered[region];
}

void hot_regions_free(struct hot_regions *regions)
{
    for (size_t i = 0; i < regions->count; i++)
        free_lists(&regions->items[i]);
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
