#include "pa-report/analyse/profile/hot_spots.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"

const char *const spot_kind_names[] = {"line", "function", "object", "unit", "instruction", NULL};

/* A CPI from fewer samples is off by half or more one time in ten. */
static const double FEWEST_SAMPLES_FOR_CPI = 10;

struct tally {
    double samples;
    double seconds;
    double instructions;
    double instructions_range;
    double bands[MAX_SPOT_BANDS];
};

struct finder {
    struct hot_spots *spots;
    const struct analysis *analysis;
    const struct code_map *code;
    uint32_t region;
    bool *takes_thread; /* for each joined thread */
    bool *takes_site;
    struct tally *tallies; /* for each site */
    double all_seconds;
    double selected_seconds;
    double cycles_per_second; /* NAN if there is to be no CPI */
};

static void add_sample(struct finder *finder, const struct sample *sample, double part)
{
    struct hot_spots *spots = finder->spots;
    struct tally *tally = &finder->tallies[sample->site];
    spots->samples += sample->count;
    finder->all_seconds += sample->seconds;
    spots->selected_samples += part * sample->count;
    finder->selected_seconds += part * sample->seconds;
    tally->samples += part * sample->count;
    tally->seconds += part * sample->seconds;
    for (size_t b = 0; part > 0 && b < spots->band_count; b++)
        if (same_text(finder->analysis->model->metrics[spots->bands[b]].name,
                      finder->code->texts.items[sample->band]))
            tally->bands[b] += part * sample->seconds;
}

static void add_samples(struct finder *finder, const struct recording *recording,
                        const uint32_t *thread_map)
{
    const struct profile *profile = &recording->profile;
    const uint32_t region = names_find(&recording->regions, finder->spots->region);
    for (size_t i = 0; i < profile->sample_count; i++) {
        const struct sample *sample = &profile->samples[i];
        const uint32_t thread = thread_map[sample->thread];
        if (sample->region != region)
            continue;
        const bool taken = finder->takes_thread[thread] && finder->takes_site[sample->site];
        add_sample(finder, sample,
                   taken ? sample_filters_part(&finder->spots->request->filters, sample,
                                               finder->analysis->joined.threads[thread].number,
                                               profile->bucket_ns)
                         : 0);
    }
}

static bool takes_rank(const struct finder *finder, uint32_t rank)
{
    const struct joined *joined = &finder->analysis->joined;
    for (size_t i = 0; i < joined->thread_count; i++)
        if (finder->takes_thread[i] && joined->threads[i].process == rank)
            return true;
    return false;
}

static void add_executions(struct finder *finder, const struct profile *profile)
{
    for (size_t i = 0; i < profile->execution_count; i++)
        if (finder->takes_site[profile->executions[i].site])
            finder->tallies[profile->executions[i].site].instructions +=
                (double)profile->executions[i].count;
}

static void add_bursts(struct finder *finder, const struct recording *recording)
{
    const struct profile *profile = &recording->profile;
    const uint32_t region = names_find(&recording->regions, finder->spots->region);
    for (size_t i = 0; i < profile->burst_count; i++) {
        const struct burst_count *burst = &profile->bursts[i];
        if (burst->region != region || !finder->takes_site[burst->site])
            continue;
        finder->tallies[burst->site].instructions += burst->executions;
        finder->tallies[burst->site].instructions_range += burst->executions * burst->error;
    }
}

/* How many of the selected ranks have each source. */
struct sources {
    size_t sampled, executed, estimated;
    bool is_whole;
};

/* A CPI needs samples and instruction counts of the very same work. */
static const char *exact_obstacle(const struct finder *finder, struct sources ranks)
{
    if (ranks.executed < ranks.sampled || !ranks.executed)
        return "no exact pass counted the instructions; pa-collect --exact always adds one";
    if (!same_text(finder->spots->region, WHOLE_PROGRAM))
        return "instructions are counted by address for the whole program only";
    return ranks.is_whole ? NULL
                          : "the samples and the instruction counts do not cover the same work";
}

static const char *cpi_obstacle(const struct finder *finder, struct sources ranks)
{
    if (!finder->spots->has_estimates && exact_obstacle(finder, ranks))
        return exact_obstacle(finder, ranks);
    if (sample_filters_split_sites(&finder->spots->request->filters))
        return "instructions are not counted by time, CPU or thread";
    return isnan(finder->cycles_per_second) ? "the clock speed is unknown" : NULL;
}

static void add_instructions(struct finder *finder)
{
    const struct joined *joined = &finder->analysis->joined;
    for (const struct pass *pass = joined->passes; pass < joined->passes + joined->pass_count;
         pass++) {
        for (size_t r = 0; pass->kind != PASS_COUNTING && r < pass->recording_count; r++) {
            if (!takes_rank(finder, pass->recordings[r]->part))
                continue;
            if (finder->spots->has_estimates)
                add_bursts(finder, pass->recordings[r]);
            else
                add_executions(finder, &pass->recordings[r]->profile);
        }
    }
}

static void add_profiles(struct finder *finder)
{
    const struct joined *joined = &finder->analysis->joined;
    struct sources ranks = {.is_whole = true};
    for (size_t p = 0; p < joined->pass_count; p++) {
        for (size_t r = 0; r < joined->passes[p].recording_count; r++) {
            const struct recording *recording = joined->passes[p].recordings[r];
            const struct profile *profile = &recording->profile;
            add_samples(finder, recording, joined->passes[p].thread_maps[r]);
            if (recording->kind == PASS_COUNTING || !takes_rank(finder, recording->part))
                continue;
            ranks.sampled += profile->sample_count > 0;
            ranks.executed += profile->execution_count > 0;
            ranks.estimated += profile->burst_count > 0;
            ranks.is_whole = ranks.is_whole && profile->is_whole;
            finder->spots->is_part |= recording->kind == PASS_SAMPLING && !profile->is_whole;
        }
    }
    finder->cycles_per_second =
        1e9 * analysis_value(finder->analysis, finder->analysis->model->roles.clock,
                             finder->analysis->job_rows[finder->region]);
    finder->spots->is_part |= finder->spots->selected_samples < finder->spots->samples;
    finder->spots->has_estimates =
        exact_obstacle(finder, ranks) && ranks.estimated && ranks.estimated >= ranks.sampled;
    finder->spots->no_cpi = cpi_obstacle(finder, ranks);
    if (!finder->spots->no_cpi)
        add_instructions(finder);
}

/* Sites with no line stay apart by function. */
static void format_key(const struct finder *finder, enum spot_kind kind, const struct site *site,
                       char *key, size_t size)
{
    const uint64_t unit = kind == SPOT_UNIT ? finder->spots->request->address_unit : 1;
    snprintf(key, size, "%" PRIx32 " %" PRIx32 " %" PRIx32 " %" PRIx32 " %" PRIx64, site->object,
             kind == SPOT_FUNCTION || (kind == SPOT_LINE && !site->line) ? site->function : 0,
             kind == SPOT_LINE ? site->file : 0, kind == SPOT_LINE ? site->line : 0,
             kind >= SPOT_UNIT ? site->address / unit : 0);
}

/* Bursts name an instruction by its address alone, so a line's or a function's are all known only
 * where the code is listed whole. */
static bool is_too_uncertain(const struct finder *finder, enum spot_kind kind,
                             const struct spot *spot)
{
    const struct model *model = finder->analysis->model;
    const bool needs_listing = kind == SPOT_LINE || kind == SPOT_FUNCTION;
    return finder->spots->has_estimates &&
           ((needs_listing && spot->classified_seconds < 0.98 * spot->seconds) ||
            range_is_too_wide(model->metrics[model->roles.work].widest, 1, spot->error, NAN));
}

static void describe_spot(const struct finder *finder, enum spot_kind kind, struct spot *spot)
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

static void sum_by(const struct finder *finder, enum spot_kind kind)
{
    struct spot_list *list = &finder->spots->lists[kind];
    struct names keys = {0};
    char key[80];
    /* First the sites with samples, which make the spots; then those that only add instructions. */
    for (uint32_t turn = 0; turn < 2 * finder->code->site_keys.count; turn++) {
        const bool makes_spots = turn < finder->code->site_keys.count;
        const uint32_t site = turn % finder->code->site_keys.count;
        const struct tally *tally = &finder->tallies[site];
        if (makes_spots != (tally->seconds > 0) || !(makes_spots || tally->instructions > 0))
            continue;
        format_key(finder, kind, &finder->code->sites[site], key, sizeof key);
        const uint32_t index = makes_spots ? names_add(&keys, key) : names_find(&keys, key);
        if (index == NO_INDEX)
            continue;
        if (index >= list->count)
            APPEND(list->items, list->count)->site = site;
        struct spot *spot = &list->items[index];
        spot->site = tally->seconds > finder->tallies[spot->site].seconds ? site : spot->site;
        spot->samples += tally->samples;
        spot->seconds += tally->seconds;
        spot->instructions += tally->instructions;
        spot->error += tally->instructions_range;
        spot->classified_seconds += finder->code->sites[site].is_classified ? tally->seconds : 0;
        for (size_t b = 0; b < MAX_SPOT_BANDS; b++)
            spot->bands[b] += tally->bands[b];
    }
    names_free(&keys);
    for (size_t i = 0; i < list->count; i++)
        describe_spot(finder, kind, &list->items[i]);
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, hottest_first);
}

/* A wait spins for another length of time in each pass, so its count belongs to no sample. */
static void finish_cpi(const struct finder *finder, struct spot *spot)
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

/* Takes the selected threads that are part of a row. */
static void take_threads(const struct finder *finder, const bool *selected, uint32_t whole)
{
    const struct joined *joined = &finder->analysis->joined;
    const size_t end = analysis_region_end(finder->analysis, finder->region);
    memset(finder->takes_thread, 0, joined->thread_count * sizeof(bool));
    memset(finder->tallies, 0, finder->code->site_keys.count * sizeof *finder->tallies);
    for (size_t row = whole; row < end; row++) {
        const struct row *key = &joined->rows[row];
        if (key->kind == ROW_THREAD &&
            (row == whole || key->process_row == whole || key->job_row == whole))
            finder->takes_thread[key->item] = selected[row];
    }
}

/* `finder` comes with what all regions share. False if the region has no samples. */
static bool find_in_region(struct finder finder, const bool *selected)
{
    struct hot_spots *spots = finder.spots;
    take_threads(&finder, selected, finder.analysis->job_rows[finder.region]);
    add_profiles(&finder);
    if (finder.all_seconds <= 0)
        return false;
    for (enum spot_kind kind = 0; kind < SPOT_KIND_COUNT; kind++)
        sum_by(&finder, kind);
    for (size_t i = 0; i < spots->lists[SPOT_OBJECT].count; i++)
        finish_cpi(&finder, &spots->lists[SPOT_OBJECT].items[i]);
    for (enum spot_kind kind = 0; kind < SPOT_KIND_COUNT; kind++)
        for (size_t i = 0; kind != SPOT_OBJECT && i < spots->lists[kind].count; i++)
            finish_cpi(&finder, &spots->lists[kind].items[i]);
    return true;
}

static struct finder start_finder(const struct analysis *analysis,
                                  const struct spot_request *request)
{
    const struct code_map *code = &analysis->run->code;
    struct finder finder = {.analysis = analysis,
                            .code = code,
                            .takes_thread = allocate(analysis->joined.thread_count, sizeof(bool)),
                            .takes_site = allocate(code->site_keys.count, sizeof(bool)),
                            .tallies = allocate(code->site_keys.count, sizeof(struct tally))};
    for (uint32_t i = 0; i < code->site_keys.count; i++)
        finder.takes_site[i] = sample_filters_take_site(&request->filters, code, &code->sites[i]);
    return finder;
}

static void finder_free(struct finder *finder)
{
    free(finder->takes_thread);
    free(finder->takes_site);
    free(finder->tallies);
}

static struct hot_spots no_spots(const struct finder *finder, const struct spot_request *request)
{
    const struct model *model = finder->analysis->model;
    return (struct hot_spots){.request = request,
                              .region = finder->analysis->joined.regions.items[finder->region],
                              .bands = model->sampled_bands,
                              .band_count = model->sampled_band_count < MAX_SPOT_BANDS
                                                ? model->sampled_band_count
                                                : MAX_SPOT_BANDS};
}

struct hot_regions hot_regions_find(const struct analysis *analysis, const bool *selected,
                                    const struct spot_request *request)
{
    struct hot_regions regions = {0};
    struct finder finder = start_finder(analysis, request);
    for (uint32_t i = 0; finder.code->site_keys.count && i < analysis->joined.regions.count; i++) {
        finder.region = analysis->regions_by_time[i];
        struct hot_spots spots = no_spots(&finder, request);
        finder.spots = &spots;
        if (selected[analysis->job_rows[finder.region]] && find_in_region(finder, selected))
            *APPEND(regions.items, regions.count) = spots;
    }
    finder_free(&finder);
    return regions;
}

struct hot_regions hot_lines_find(const struct analysis *analysis, const bool *selected,
                                  const struct spot_request *request, uint32_t row)
{
    const struct row *key = &analysis->joined.rows[row];
    struct hot_regions regions = {0};
    struct finder finder = start_finder(analysis, request);
    finder.region = key->region;
    finder.spots = APPEND(regions.items, regions.count);
    *finder.spots = no_spots(&finder, request);
    finder.spots->no_cpi = "instructions are not counted by thread";
    take_threads(&finder, selected, row);
    for (const struct pass *pass = analysis->joined.passes;
         pass < analysis->joined.passes + analysis->joined.pass_count; pass++)
        for (size_t r = 0; pass->kind == PASS_SAMPLING && r < pass->recording_count; r++)
            if (key->kind == ROW_JOB || pass->recordings[r]->part == key->process)
                add_samples(&finder, pass->recordings[r], pass->thread_maps[r]);
    sum_by(&finder, SPOT_LINE);
    finder_free(&finder);
    return regions;
}

void hot_regions_free(struct hot_regions *regions)
{
    for (size_t i = 0; i < regions->count; i++)
        for (size_t kind = 0; kind < SPOT_KIND_COUNT; kind++)
            free(regions->items[i].lists[kind].items);
    free(regions->items);
}

double spot_cpi_range(const struct spot *spot)
{
    return spot->error > 0 ? spot->cpi * spot->error : NAN;
}

size_t spot_main_band(const struct hot_spots *spots, const struct spot *spot)
{
    size_t main = SIZE_MAX;
    for (size_t b = 0; b < spots->band_count; b++)
        if (spot->bands[b] > (main == SIZE_MAX ? 0 : spot->bands[main]))
            main = b;
    return main;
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
