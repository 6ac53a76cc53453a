#include "pa-collect/burst/results.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/counts/counts.h"
#include "core/util/csv_text.h"
#include "pa-collect/burst/estimate.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"

#define PREFIX "BURST_"
#define ERROR_PREFIX RUN_ERROR_PREFIX PREFIX
#define SCHEDULER_TICK_NS (4.0 * MILLISECOND_NS)
/* The table has no error for its misses, so it leaves out those that are this doubtful. */
#define USELESS_MISS_ERROR 0.5

enum { LEAST_STEPS = 8 };

/* Each is made when it gets its first samples. */
struct row_estimates {
    struct estimate *inclusive;
    struct estimate *exclusive;
};

/* One unit in one region, over all threads. */
struct unit_estimate {
    const char *region;
    uint32_t unit;
    struct estimate *estimate;
    double user_ns;
};

struct writing {
    const struct burst_results_request *request;
    struct pass_output *output;
    struct evidence evidence;
    struct burst_gap *gaps;
    struct estimate usual;
    struct row_estimates *rows;
    struct unit_estimate *units;
    size_t unit_count;
    struct index_map unit_places;
};

static void add_to(struct estimate **sum, const struct estimate *more)
{
    if (!*sum)
        *sum = allocate(1, sizeof **sum);
    estimate_add(*sum, more);
}

static void share_out(struct writing *writing, const struct presence *presence)
{
    const struct execution *execution = writing->request->execution;
    struct estimate estimate;
    estimate_of(&writing->evidence, presence, &estimate);
    estimate_add(&writing->usual, &estimate);
    const uint32_t thread = presence->group.thread;
    table_offset context = presence->group.context;
    uint32_t innermost = thread;
    for (uint32_t row = thread; row != NO_INDEX;
         row = region_totals_next(&execution->regions, &execution->marks, &context, thread)) {
        add_to(&writing->rows[row].inclusive, &estimate);
        innermost = innermost == thread ? row : innermost;
    }
    if (execution->regions.catalogue.names.count > 0)
        add_to(&writing->rows[innermost].exclusive, &estimate);
}

/* The row's time in the program's own user code. */
static double user_ns_of(const struct writing *writing, size_t row)
{
    const struct output_row *written = &writing->output->rows[row];
    const struct estimate *sampled = writing->rows[row].inclusive;
    const uint64_t cpu_ns = followed_thread_cpu_ns(written->followed);
    const uint64_t user_ns = amount_less(cpu_ns, followed_thread_kernel_ns(written->followed));
    if (cpu_ns == 0)
        return sampled ? estimate_sampled_ns(sampled) : 0;
    return (double)user_ns * (1 - writing->gaps[written->who.thread].taken);
}

/* The kernel's share of a thread's time is itself sampled, at its ticks. */
static double time_doubt_of(const struct followed_thread *thread, const struct estimate *sampled)
{
    const double cpu_ns = (double)followed_thread_cpu_ns(thread) + 1;
    const double kernel_ns = fmin((double)followed_thread_kernel_ns(thread), cpu_ns - 1);
    const double ticks = (cpu_ns - kernel_ns) / SCHEDULER_TICK_NS;
    return fmin(1, hypot(1.8 * sqrt(kernel_ns / cpu_ns / ticks), 1 / (sampled->samples + 1)));
}

static void put(uint64_t *cell, double value)
{
    if (!isnan(value))
        *cell = (uint64_t)llround(fmin(value, (double)INT64_MAX / 2));
}

struct columns {
    uint32_t count; /* of the quantities that are known */
    uint32_t values;
    uint32_t errors;
    uint32_t common_error;
    uint32_t exclusive; /* 0 for none */
};

static struct columns add_columns(const struct writing *writing)
{
    struct pass_output *output = writing->output;
    struct columns columns = {.count =
                                  writing->evidence.has_misses ? QUANTITY_COUNT : QUANTITY_MISSES,
                              .values = output->columns.count};
    for (size_t i = 0; i < columns.count; i++)
        pass_output_add_named_column(output, PREFIX, quantity_names[i]);
    columns.errors = output->columns.count;
    for (size_t i = 0; i < columns.count; i++)
        pass_output_make_share(
            output, pass_output_add_named_column(output, ERROR_PREFIX, quantity_names[i]));
    columns.common_error = pass_output_add_column(output, RUN_COMMON_ERROR_PREFIX "BURST");
    pass_output_make_share(output, columns.common_error);
    if (writing->request->execution->regions.catalogue.names.count > 0)
        columns.exclusive = output->columns.count;
    for (size_t i = 0; columns.exclusive && i < columns.count; i++)
        pass_output_add_named_column(output, RUN_EXCLUSIVE_PREFIX PREFIX, quantity_names[i]);
    return columns;
}

static void write_row(const struct writing *writing, const struct columns *columns, size_t row)
{
    static const struct estimate none;
    const struct output_row *written = &writing->output->rows[row];
    const struct row_estimates *estimates = &writing->rows[row];
    const struct estimate *all = estimates->inclusive ? estimates->inclusive : &none;
    const double user_ns = user_ns_of(writing, row);
    const double doubt = time_doubt_of(written->followed, all);
    const struct estimated whole = estimate_conclude(all, &writing->usual, user_ns, doubt);
    for (size_t i = 0; i < columns->count; i++) {
        put(&written->values[columns->values + i], whole.values[i]);
        put(&written->values[columns->errors + i], whole.errors[i] * OUTPUT_WHOLE_SHARE);
    }
    put(&written->values[columns->common_error], whole.common_error * OUTPUT_WHOLE_SHARE);
    if (!columns->exclusive)
        return;
    const struct estimate *own = estimates->exclusive ? estimates->exclusive : &none;
    const double share = all->samples > 0 ? estimate_sampled_ns(own) / estimate_sampled_ns(all) : 1;
    const struct estimated part = estimate_conclude(own, &writing->usual, user_ns * share, doubt);
    for (size_t i = 0; i < columns->count; i++)
        put(&written->values[columns->exclusive + i], part.values[i]);
}

static void share_out_by_unit(struct writing *writing, const struct presence *presence)
{
    const struct execution *execution = writing->request->execution;
    const uint32_t thread = presence->group.thread;
    table_offset context = presence->group.context;
    struct estimate estimate;
    estimate_of(&writing->evidence, presence, &estimate);
    for (uint32_t row = thread; row != NO_INDEX;
         row = region_totals_next(&execution->regions, &execution->marks, &context, thread)) {
        const uint32_t region = row == thread ? NO_REGION : execution->regions.items[row].region;
        const uint32_t place = index_map_add(
            &writing->unit_places, (uint64_t)region << 32 | presence->unit, writing->unit_count);
        if (place == writing->unit_count)
            *APPEND(writing->units, writing->unit_count) = (struct unit_estimate){
                .region = row == thread ? WHOLE_PROGRAM : writing->output->rows[row].region,
                .unit = presence->unit};
        add_to(&writing->units[place].estimate, &estimate);
        writing->units[place].user_ns += presence->weight_ns * user_ns_of(writing, row) /
                                         estimate_sampled_ns(writing->rows[row].inclusive);
    }
}

/* A site's share of its unit's misses, or an empty cell if they are too doubtful. */
static void write_misses(FILE *file, const struct estimated *unit, const struct site_evidence *site,
                         const struct site_evidence *total, enum miss first, enum miss last,
                         double scale)
{
    double sum = 0;
    bool is_known = true;
    for (enum miss miss = first; miss <= last; miss++) {
        is_known &= unit->errors[QUANTITY_MISSES + miss] < USELESS_MISS_ERROR;
        if (total->simulated[miss] > 0)
            sum += unit->values[QUANTITY_MISSES + miss] * site->simulated[miss] /
                   total->simulated[miss];
    }
    fprintf(file, is_known ? ",%.0f" : ",", sum * scale);
}

static void write_site(const struct writing *writing, const struct unit_estimate *unit,
                       const struct estimated *estimated, size_t number, FILE *file)
{
    const struct evidence *evidence = &writing->evidence;
    const struct site_evidence *site = &evidence->sites[number];
    const struct site_evidence *total = &evidence->unit_totals[unit->unit];
    const double executions =
        estimated->values[QUANTITY_INSTRUCTIONS] * site->executions / total->executions;
    if (!site->is_in_sampled_function || !(executions >= 0.5))
        return;
    const struct code_place place = {evidence->census.sites[number].object,
                                     evidence->census.sites[number].address};
    if (same_text(unit->region, WHOLE_PROGRAM))
        band_judge_count(writing->request->judge, place, executions);
    csv_write_text(file, unit->region);
    fputc(',', file);
    csv_write_text(file, code_object_path(place.object));
    fprintf(file, ",0x%" PRIx64 ",%.0f,%.3f", place.address, executions,
            hypot(estimated->common_error, 1.8 / sqrt((double)site->sightings)));
    write_misses(file, estimated, site, total, MISS_L1D, MISS_L1D, 1);
    write_misses(file, estimated, site, total, MISS_L2, MISS_L2, 1);
    write_misses(file, estimated, site, total, MISS_LAST_LEVEL, MISS_WRITE_BACK,
                 (double)evidence->record->caches[CACHE_L1D].line_bytes);
    const struct stride_vote *vote = site->vote;
    const bool is_regular = vote && vote->steps >= LEAST_STEPS && 2 * vote->lead >= vote->steps;
    fprintf(file, is_regular ? ",%" PRId64 "\n" : ",\n", is_regular ? vote->stride : 0);
}

static void write_table(struct writing *writing)
{
    const struct evidence *evidence = &writing->evidence;
    for (size_t i = 0; i < evidence->presence_count; i++)
        if (evidence->presences[i].unit != UNIT_UNSEEN &&
            evidence->presences[i].unit != UNIT_WAITING)
            share_out_by_unit(writing, &evidence->presences[i]);
    FILE *file = pass_output_add_table(writing->output, "bursts");
    fputs("region,object,address,executions,error,l1d_misses,l2_misses,memory_bytes,stride_bytes\n",
          file);
    for (const struct unit_estimate *unit = writing->units;
         unit < writing->units + writing->unit_count; unit++) {
        /* Samples are evenly spaced, so they scatter less than by chance alone. */
        const double share = unit->estimate->work_ns / estimate_sampled_ns(&writing->usual);
        const struct estimated estimated =
            estimate_conclude(unit->estimate, &writing->usual, unit->user_ns,
                              hypot(1.5 * sqrt(fmax(0, 1 - share) / unit->estimate->samples),
                                    evidence->unit_doubts[unit->unit].of_chance));
        for (size_t i = 0; i < evidence->census.site_count; i++)
            if (evidence->units.of_site[i] == unit->unit)
                write_site(writing, unit, &estimated, i, file);
    }
}

/* A window does too little of the program's work to count. */
static struct burst_gap *find_gaps(const struct thread_table *threads,
                                   const struct burst_record *record,
                                   const struct burst_time *times)
{
    struct burst_gap *gaps = allocate(threads->thread_count, sizeof *gaps);
    for (size_t i = 0; i < record->burst_count; i++) {
        gaps[record->bursts[i].group.thread].taken += times[i].own_ns;
        gaps[record->bursts[i].group.thread].useful_ns += times[i].native_ns;
    }
    for (size_t i = 0; i < record->window_count; i++)
        gaps[record->windows[i].group.thread].taken += (double)record->windows[i].cpu_ns;
    for (size_t i = 0; i < threads->thread_count; i++) {
        const struct followed_thread *thread = threads->threads[i];
        const uint64_t user_ns =
            amount_less(followed_thread_cpu_ns(thread), followed_thread_kernel_ns(thread));
        gaps[i].taken = fmin(0.95, gaps[i].taken / (double)(user_ns + 1));
    }
    return gaps;
}

static void describe(const struct burst_record *record, struct run_info *info)
{
    uint64_t cpu_ns = 0;
    for (size_t i = 0; i < record->burst_count; i++)
        cpu_ns += record->bursts[i].cpu_ns;
    run_info_set(info, "bursts.count", "%zu", record->burst_count);
    run_info_set(info, "bursts.ns", "%" PRIu64, cpu_ns);
    run_info_set(info, "bursts.windows", "%zu", record->window_count);
}

struct burst_gap *burst_results_write(const struct burst_results_request *request,
                                      struct pass_output *output)
{
    const struct burst_record *record = request->record;
    struct burst_time *times = timing_conclude(record, &request->execution->threads, request->mhz);
    const size_t row_count = execution_whole_rows(request->execution);
    struct writing writing = {.request = request,
                              .output = output,
                              .evidence = {.record = record,
                                           .threads = &request->execution->threads,
                                           .times = times,
                                           .places = request->places,
                                           .place_count = request->place_count,
                                           .own_code = request->own_code},
                              .gaps = find_gaps(&request->execution->threads, record, times),
                              .rows = allocate(row_count, sizeof *writing.rows)};
    evidence_gather(&writing.evidence);
    for (size_t i = 0; i < writing.evidence.presence_count; i++)
        share_out(&writing, &writing.evidence.presences[i]);
    describe(record, &output->info);
    const struct columns columns = add_columns(&writing);
    for (size_t row = 0; row < row_count; row++)
        write_row(&writing, &columns, row);
    write_table(&writing);
    for (size_t row = 0; row < row_count; row++) {
        free(writing.rows[row].inclusive);
        free(writing.rows[row].exclusive);
    }
    for (size_t i = 0; i < writing.unit_count; i++)
        free(writing.units[i].estimate);
    free(writing.rows);
    free(writing.units);
    index_map_free(&writing.unit_places);
    evidence_free(&writing.evidence);
    free(times);
    return writing.gaps;
}
