#include "pa-report/analyse/profile/site_totals.h"

#include <math.h>
#include <stdlib.h>

#include "core/util/text.h"
#include "pa-report/analyse/profile/sample_index.h"

struct region_bursts {
    struct rank_burst {
        const struct burst_count *burst;
        uint32_t rank;
    } * items;
    size_t count;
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

void site_totals_start(struct spot_finder *finder, struct hot_spots *spots,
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

void site_totals_add_passes(struct spot_finder *finder, const bool *selected,
                            bool with_instructions)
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

void hot_spots_free_lists(const struct hot_spots *spots)
{
    for (size_t kind = 0; spots && kind < SPOT_KIND_COUNT; kind++)
        free(spots->lists[kind].items);
}

void spot_finder_free(struct spot_finder *finder)
{
    if (!finder)
        return;
    for (uint32_t i = 0; i < finder->analysis->joined.regions.count; i++) {
        hot_spots_free_lists(finder->unfiltered[i]);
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
