#include "pa-report/analyse/profile/loop_work.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/order.h"
#include "core/util/text.h"

/* Half the range of a rate of iterations that was read from sampled registers. */
static const double NATIVE_ERROR = 0.15;
/* The exact pass counts for the whole program. That will do for a region with this much of a
 * loop's time. */
static const double NEARLY_ALL = 0.95;
/* Of a normal distribution, nine cases in ten lie within this many standard deviations. */
static const double NINE_IN_TEN = 1.645;

enum source { SOURCE_NONE, SOURCE_EXACT, SOURCE_BURSTS, SOURCE_SAMPLES };

/* What the bursts of the selected ranks say of one instruction in the region in hand. */
struct site_counts {
    double estimated, estimated_range;
    double simulated[WORK_KIND_COUNT];
    double stride_bytes;
    double watched[WORK_KIND_COUNT]; /* the executions that this stands for */
    bool has_stride;
};

struct burst_list {
    const struct burst_count **items;
    size_t count;
};

/* A loop without its inner ones. */
struct own_part {
    double executed, estimated; /* instructions, by each source */
    double estimated_range;
    bool has_steady_work; /* some instruction is known to run in every iteration */
    enum source source;
    double scale; /* of the source's counts */
    double error; /* that this adds to them, as a part */
    enum basis basis;
};

struct total {
    struct amount amount;
    double known_seconds;
    double accesses, unwatched_accesses; /* of a loop's own part, for a simulated total */
    bool is_known;
};

struct work_finder {
    const struct analysis *analysis;
    const struct code_map *code;
    uint32_t *loop_sites;
    size_t loop_site_count;
    double *executed;          /* for each site, in the whole program */
    double *whole_seconds;     /* for each loop, likewise, with its inner loops */
    struct burst_list *bursts; /* for each region */
    size_t sampled_ranks, executed_ranks, estimated_ranks;
    bool is_whole;

    /* Of the region in hand. */
    const struct hot_spots *spots;
    const struct loop_time *times;
    struct site_counts *sites;
    struct own_part *parts;
    struct loop_work *loop_work;
    struct site_work *site_work;
};

static void add_simulated(struct site_counts *site, enum work_kind kind, float amount,
                          double executions)
{
    site->simulated[kind] += isnan(amount) ? 0 : amount;
    site->watched[kind] += isnan(amount) ? 0 : executions;
}

static void add_burst(struct site_counts *site, const struct burst_count *burst)
{
    site->estimated += burst->executions;
    site->estimated_range += burst->executions * burst->error;
    add_simulated(site, WORK_L1D_MISSES, burst->l1d_misses, burst->executions);
    add_simulated(site, WORK_L2_MISSES, burst->l2_misses, burst->executions);
    add_simulated(site, WORK_MEMORY_BYTES, burst->memory_bytes, burst->executions);
    site->has_stride |= !isnan(burst->stride_bytes);
    site->stride_bytes = fmax(site->stride_bytes, fabsf(burst->stride_bytes));
}

static void sort_out_bursts(const struct work_finder *finder, const struct recording *recording)
{
    const struct profile *profile = &recording->profile;
    uint32_t region = NO_INDEX;
    for (size_t i = 0; i < profile->burst_count; i++) {
        const struct burst_count *burst = &profile->bursts[i];
        if (!i || burst->region != burst[-1].region)
            region = names_find(&finder->analysis->joined.regions,
                                recording->regions.items[burst->region]);
        if (region == NO_INDEX)
            continue;
        struct burst_list *list = &finder->bursts[region];
        list->items = make_room(list->items, list->count, sizeof(struct burst_count *));
        list->items[list->count++] = burst;
    }
}

static void add_recording(struct work_finder *finder, const struct recording *recording)
{
    const struct profile *profile = &recording->profile;
    finder->sampled_ranks += profile->sample_count > 0;
    finder->executed_ranks += profile->execution_count > 0;
    finder->estimated_ranks += profile->burst_count > 0;
    finder->is_whole = finder->is_whole && profile->is_whole;
    for (struct executed_count each = {0}; profile_next_execution(profile, &each);)
        finder->executed[each.site] += (double)each.count;
    sort_out_bursts(finder, recording);
    const uint32_t whole = names_find(&recording->regions, WHOLE_PROGRAM);
    for (size_t i = 0; i < profile->sample_count; i++) {
        const uint32_t loop = finder->code->sites[profile->samples[i].site].loop;
        if (finder->code->contexts[profile->samples[i].context].region == whole && loop != NO_INDEX)
            finder->whole_seconds[loop] += profile->samples[i].seconds;
    }
}

/* Of the selected ranks. */
static void add_recordings(struct work_finder *finder, const bool *selected)
{
    const struct joined *joined = &finder->analysis->joined;
    uint64_t *ranks = NULL;
    size_t count = 0;
    for (size_t row = 0; row < joined->whole_row_count; row += joined->rows[row].span)
        if (joined->rows[row].kind == ROW_PROCESS && selected[row])
            *APPEND(ranks, count) = joined->rows[row].process;
    if (!count)
        return;
    qsort(ranks, count, sizeof *ranks, compare_wholes);
    for (const struct pass *pass = joined->passes; pass < joined->passes + joined->pass_count;
         pass++)
        for (size_t r = 0; pass->kind != PASS_COUNTING && r < pass->recording_count; r++)
            if (bsearch(&(uint64_t){pass->recordings[r]->part}, ranks, count, sizeof *ranks,
                        compare_wholes))
                add_recording(finder, pass->recordings[r]);
    free(ranks);
}

struct work_finder *work_finder_new(const struct analysis *analysis, const bool *selected)
{
    const struct code_map *code = &analysis->run->code;
    const uint32_t site_count = code->site_keys.count;
    struct work_finder *finder = allocate(1, sizeof *finder);
    *finder = (struct work_finder){
        .analysis = analysis,
        .code = code,
        .executed = allocate(site_count, sizeof *finder->executed),
        .whole_seconds = allocate(code->loop_count, sizeof *finder->whole_seconds),
        .bursts = allocate(analysis->joined.regions.count, sizeof *finder->bursts),
        .is_whole = true,
        .sites = allocate(site_count, sizeof *finder->sites),
        .parts = allocate(code->loop_count, sizeof *finder->parts),
        .loop_work = allocate(code->loop_count, sizeof *finder->loop_work),
        .site_work = allocate(site_count, sizeof *finder->site_work)};
    for (uint32_t i = 0; i < site_count; i++)
        if (code->sites[i].loop != NO_INDEX)
            *APPEND(finder->loop_sites, finder->loop_site_count) = i;
    add_recordings(finder, selected);
    for (size_t i = code->loop_count; i-- > 0;)
        if (code->loops[i].parent != NO_INDEX)
            finder->whole_seconds[code->loops[i].parent] += finder->whole_seconds[i];
    return finder;
}

void work_finder_free(struct work_finder *finder)
{
    for (uint32_t i = 0; i < finder->analysis->joined.regions.count; i++)
        free(finder->bursts[i].items);
    free(finder->bursts);
    free(finder->loop_sites);
    free(finder->executed);
    free(finder->whole_seconds);
    free(finder->sites);
    free(finder->parts);
    free(finder->loop_work);
    free(finder->site_work);
    free(finder);
}

static void sum_own_parts(const struct work_finder *finder)
{
    memset(finder->parts, 0, finder->code->loop_count * sizeof *finder->parts);
    for (size_t i = 0; i < finder->loop_site_count; i++) {
        const uint32_t site = finder->loop_sites[i];
        struct own_part *part = &finder->parts[finder->code->sites[site].loop];
        part->executed += finder->executed[site];
        part->estimated += finder->sites[site].estimated;
        part->estimated_range += finder->sites[site].estimated_range;
        part->has_steady_work |= finder->code->sites[site].always_runs;
    }
}

static double sampling_error(const struct loop_time *time)
{
    return NINE_IN_TEN / sqrt(fmax(1, time->samples));
}

/* A loop with few samples gets two in a row mostly on its slower passes. */
static double pace_error(const struct loop_time *time)
{
    return fmax(NATIVE_ERROR, 2.5 * sampling_error(time));
}

static double cycles_per_second(const struct work_finder *finder)
{
    const struct analysis *analysis = finder->analysis;
    const uint32_t region = finder->spots->region_index;
    return 1e9 * analysis_value(analysis, analysis->model->roles.clock, analysis->job_rows[region]);
}

static void choose_source(const struct work_finder *finder, size_t index)
{
    struct own_part *part = &finder->parts[index];
    const struct loop_time *time = &finder->times[index];
    const struct sample_filters *filters = &finder->spots->request->filters;
    const double native_cycles = code_loop_native_cycles(&finder->code->loops[index]);
    const bool has_exact = !filters->count && finder->is_whole && finder->executed_ranks &&
                           finder->executed_ranks >= finder->sampled_ranks &&
                           (part->executed > 0 || time->own_seconds == 0);
    const bool has_bursts = !filters->count && finder->estimated_ranks &&
                            finder->estimated_ranks >= finder->sampled_ranks &&
                            (part->estimated > 0 || time->own_seconds == 0);
    const double share =
        finder->whole_seconds[index] > 0 ? time->seconds / finder->whole_seconds[index] : 0;
    const bool has_pace = native_cycles > 0 && cycles_per_second(finder) > 0;
    /* Bursts also give the trip count, so they yield only where they are much less certain. */
    const bool prefers_pace = has_pace && part->has_steady_work &&
                              part->estimated_range > 2 * pace_error(time) * part->estimated;
    part->scale = 1;
    part->basis = BASIS_ESTIMATED;
    if (has_exact && same_text(finder->spots->region, WHOLE_PROGRAM)) {
        part->source = SOURCE_EXACT;
        part->basis = BASIS_EXACT;
    } else if (has_bursts && !prefers_pace) {
        part->source = SOURCE_BURSTS;
    } else if (has_exact && share >= NEARLY_ALL) {
        part->source = SOURCE_EXACT;
        part->scale = share;
        /* Time elsewhere that no sample happened to fall in. */
        part->error = 1 - share + pow(sampling_error(time), 2);
    } else if (has_pace) {
        part->source = SOURCE_SAMPLES;
        part->scale = time->own_seconds * cycles_per_second(finder) / native_cycles;
        part->error = pace_error(time);
    }
}

/* Of a site, by the source of a loop's own part. */
static struct amount executions_of(const struct work_finder *finder, const struct own_part *part,
                                   uint32_t index)
{
    const struct site_counts *site = &finder->sites[index];
    if (part->source == SOURCE_BURSTS)
        return (struct amount){site->estimated, site->estimated_range, part->basis};
    double number = NAN;
    if (part->source == SOURCE_EXACT)
        number = part->scale * finder->executed[index];
    else if (part->source == SOURCE_SAMPLES && part->has_steady_work)
        number = finder->code->sites[index].always_runs ? part->scale : 0;
    return (struct amount){number, number * part->error, part->basis};
}

static void add_amount(struct amount *sum, struct amount more, double factor)
{
    *sum = (struct amount){sum->number + factor * more.number, sum->range + factor * more.range,
                           (enum basis)weaker(sum->basis, more.basis)};
}

static void add_total(struct total *total, struct amount amount, double factor)
{
    if (isnan(amount.number))
        return;
    add_amount(&total->amount, amount, factor);
    total->is_known = true;
}

static void add_site(const struct work_finder *finder, uint32_t index, struct amount executions,
                     struct total totals[WORK_KIND_COUNT])
{
    const struct site *site = &finder->code->sites[index];
    const struct site_counts *counts = &finder->sites[index];
    add_total(&totals[WORK_INSTRUCTIONS], executions, 1);
    add_total(&totals[WORK_FP_OPS], executions, site->fp_ops);
    add_total(&totals[WORK_LOAD_BYTES], executions, site->load_bytes);
    add_total(&totals[WORK_STORE_BYTES], executions, site->store_bytes);
    if (finder->spots->request->filters.count || counts->estimated <= 0)
        return;
    const struct amount one = {1, counts->estimated_range / counts->estimated, BASIS_SIMULATED};
    for (size_t kind = WORK_L1D_MISSES; kind < WORK_KIND_COUNT; kind++) {
        if (counts->watched[kind] > 0)
            add_total(&totals[kind], one, counts->simulated[kind]);
        if (site->load_bytes || site->store_bytes) {
            totals[kind].accesses += counts->estimated;
            totals[kind].unwatched_accesses += counts->estimated - counts->watched[kind];
        }
    }
}

/* The part of a loop's own work that a total covers. */
static double known_part(const struct total *total)
{
    if (!total->is_known)
        return 0;
    return total->accesses > 0 ? 1 - total->unwatched_accesses / total->accesses : 1;
}

/* Parts whose work is unknown are taken to be like the rest, as long as they are small. All that
 * this adds is in doubt. */
static struct amount close_total(const struct total *total, double seconds)
{
    const double unknown = seconds > 0 ? fmax(0, 1 - total->known_seconds / seconds) : 0;
    struct amount amount = total->amount;
    if (!total->is_known || unknown > MOST_SHORT_SHARE)
        amount.number = NAN;
    else if (unknown > 1e-9)
        add_amount(&amount, (struct amount){1, 1, BASIS_ESTIMATED},
                   amount.number * unknown / (1 - unknown));
    return amount;
}

static void sum_totals(const struct work_finder *finder)
{
    const struct code_map *code = finder->code;
    struct total(*totals)[WORK_KIND_COUNT] = allocate(code->loop_count, sizeof *totals);
    for (size_t i = 0; i < finder->loop_site_count; i++) {
        const uint32_t index = finder->loop_sites[i];
        const struct site *site = &code->sites[index];
        const struct site_counts *counts = &finder->sites[index];
        const struct amount executions = executions_of(finder, &finder->parts[site->loop], index);
        finder->site_work[index] = (struct site_work){
            executions.number, counts->has_stride ? counts->stride_bytes : site->stride_bytes,
            counts->watched[WORK_L1D_MISSES] > 0};
        add_site(finder, index, executions, totals[site->loop]);
    }
    for (size_t i = 0; i < code->loop_count; i++)
        for (size_t kind = 0; kind < WORK_KIND_COUNT; kind++)
            totals[i][kind].known_seconds =
                known_part(&totals[i][kind]) * finder->times[i].own_seconds;
    for (size_t i = code->loop_count; i-- > 0;) {
        const uint32_t parent = code->loops[i].parent;
        for (size_t kind = 0; kind < WORK_KIND_COUNT; kind++) {
            const struct total *own = &totals[i][kind];
            finder->loop_work[i].totals[kind] = close_total(own, finder->times[i].seconds);
            if (parent == NO_INDEX || !own->is_known)
                continue;
            add_total(&totals[parent][kind], own->amount, 1);
            totals[parent][kind].known_seconds += own->known_seconds;
        }
    }
    free(totals);
}

static void count_iterations(const struct work_finder *finder, size_t index, struct loop_work *work)
{
    const struct code_loop *loop = &finder->code->loops[index];
    const struct own_part *part = &finder->parts[index];
    const bool is_counted = part->source == SOURCE_EXACT || part->source == SOURCE_BURSTS;
    work->iterations = part->source == SOURCE_SAMPLES
                           ? (struct amount){part->scale, part->scale * part->error, part->basis}
                           : executions_of(finder, part, loop->header);
    work->entries = (struct amount){is_counted && loop->entry_count ? 0 : NAN, 0, BASIS_EXACT};
    for (size_t i = 0; is_counted && i < loop->entry_count; i++)
        add_amount(&work->entries, executions_of(finder, part, loop->entries[i]), 1);
    work->time_error = part->source == SOURCE_EXACT ? sampling_error(&finder->times[index]) : 0;
}

struct region_work work_finder_region(struct work_finder *finder, const struct hot_spots *spots,
                                      const struct loop_time *times)
{
    const struct burst_list *bursts = &finder->bursts[spots->region_index];
    finder->spots = spots;
    finder->times = times;
    for (size_t i = 0; i < bursts->count; i++)
        add_burst(&finder->sites[bursts->items[i]->site], bursts->items[i]);
    sum_own_parts(finder);
    for (size_t i = 0; i < finder->code->loop_count; i++) {
        choose_source(finder, i);
        count_iterations(finder, i, &finder->loop_work[i]);
    }
    sum_totals(finder);
    for (size_t i = 0; i < bursts->count; i++)
        finder->sites[bursts->items[i]->site] = (struct site_counts){0};
    return (struct region_work){finder->loop_work, finder->site_work, finder->loop_sites,
                                finder->loop_site_count};
}
