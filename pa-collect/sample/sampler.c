#include "pa-collect/sample/sampler.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "pa-collect/burst/results.h"
#include "pa-collect/code/image.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/descriptors.h"
#include "pa-collect/sample/array_tables.h"
#include "pa-collect/sample/huge_pages.h"
#include "pa-collect/sample/perf_source.h"
#include "pa-collect/sample/results.h"
#include "pa-collect/sample/stack_source.h"
#include "pa-collect/sample/stack_tables.h"
#include "pa-collect/sample/standing.h"
#include "pa-collect/sample/timer_source.h"

#define NOTABLE_LOSS 0.01
/* The library's log of the open regions is a ring, so samples must not wait long. */
#define REGION_REST_NS (4 * MILLISECOND_NS)
/* The rate is lowered once a thread has been sampled for this long. */
#define BRISK_NS SECOND_NS

enum phase { PHASE_DELAYED, PHASE_ON, PHASE_OVER };

struct sampler {
    struct instrument instrument;
    struct sampler_request request;
    struct sampling_choice choice;
    struct recorder recorder;
    struct perf_source *perf; /* at most one of these two */
    struct timer_source *timer;
    struct stack_source *stacks; /* only beside `perf` */
    const char *no_stacks;
    struct huge_pages huge_pages;
    enum phase phase;
    uint64_t slowed_ns; /* when the rate was lowered, or 0 */
    int failure;        /* the errno with which no source could be opened, or 0 */
    uint64_t earlier_refusals;
    time_t began;
};

static const char *obstacle(const struct instrument *self)
{
    return ((const struct sampler *)self)->request.obstacle;
}

static void choose(struct sampler *sampler, enum sample_source source)
{
    sampler->choice = sampling_choose(source, sampler->request.rate_hz);
    if (sampler->request.slows_down)
        sampling_plan_slowing(&sampler->choice);
}

/* Blocks are named by their call stacks. */
bool sampler_reads_block_logs(const struct sampler_request *request)
{
    return !request->obstacle && !request->no_stacks && !decoder_obstacle();
}

static bool prepare(struct instrument *self, struct execution *execution, struct error *error)
{
    (void)error;
    struct sampler *sampler = (struct sampler *)self;
    execution->marks.settings.logs_threads = true;
    sampler->began = time(NULL);
    sampler->earlier_refusals = elf_image_refusals();
    recorder_init(&sampler->recorder, &execution->threads, &execution->marks,
                  &execution->intervals);
    choose(sampler, sampler->request.source);
    node_calibration_prepare(&sampler->request.calibration, &sampler->choice);
    return true;
}

static void open_perf(struct sampler *sampler, struct following *following)
{
    const bool at_exec = !following->joins && sampler->request.delay_ns == 0;
    sampler->perf = perf_source_open(following, &sampler->choice, at_exec, &sampler->recorder);
    sampler->failure = sampler->perf ? 0 : errno;
    if (sampler->perf && at_exec)
        sampler->phase = PHASE_ON;
    if (!sampler->perf || sampler->no_stacks)
        return;
    sampler->stacks =
        stack_source_open(following, sampler->choice.rate_hz, at_exec, &sampler->recorder);
    sampler->no_stacks = sampler->stacks ? NULL : perf_feed_explain(errno);
}

/* Each source that fails gives way to the next. */
static void open_source(struct sampler *sampler, struct following *following)
{
    sampler->failure = following->stream_failure;
    if (following->stream && sampler->choice.source == SOURCE_CYCLES) {
        open_perf(sampler, following);
        if (sampler->failure) /* some kind of core may lack the event */
            choose(sampler, SOURCE_CPU_CLOCK);
    }
    if (following->stream && sampler->choice.source == SOURCE_CPU_CLOCK)
        open_perf(sampler, following);
    if (sampler->perf || (sampler->failure && !sampler->request.may_stop_threads))
        return;
    sampler->failure = 0;
    choose(sampler, SOURCE_TIMER);
    sampler->timer = timer_source_open(following, sampler->choice.period_ns, &sampler->recorder);
}

static void exempt(void *owner, const struct followed_thread *thread, uint64_t cpu_ns)
{
    const struct sampler *sampler = owner;
    if (sampler->timer)
        timer_source_exempt(sampler->timer, thread, cpu_ns);
}

static bool start(struct instrument *self, struct execution *execution, struct error *error)
{
    struct sampler *sampler = (struct sampler *)self;
    struct following *following = &execution->following;
    struct recorder *recorder = &sampler->recorder;
    sampler->no_stacks = sampler->request.no_stacks;
    if (!decoder_obstacle())
        recorder->arrays = array_watch_new(
            recorder->maps,
            sampler_reads_block_logs(&sampler->request) ? sampler->request.own_code : NULL);
    open_source(sampler, following);
    sampler->huge_pages = huge_pages_start(following->joins);
    recorder->takes_stacks = !sampler->no_stacks;
    recorder->hears_of_mappings = sampler->perf != NULL;
    recorder->own_code = sampler->request.own_code;
    if (following->joins)
        recorder_read_maps(recorder);
    recorder->from_ns = clock_now_ns() + sampler->request.delay_ns;
    if (sampler->request.duration_ns)
        recorder->until_ns = recorder->from_ns + sampler->request.duration_ns;
    if (sampler->failure)
        sampler->phase = PHASE_OVER;
    else if (!sampler->request.no_bursts)
        recorder->bursts =
            bursts_new(&(struct bursts_request){following, recorder->objects, recorder->regions,
                                                sampler->request.cpus, exempt, sampler});
    if (!following->joins)
        return true;
    if (sampler->failure)
        return FAIL(error, "cannot sample process %d: %s", following->child->pid,
                    perf_feed_explain(sampler->failure));
    return !sampler->timer || timer_source_check(sampler->timer, error);
}

static void enter_phase(struct sampler *sampler, enum phase phase)
{
    sampler->phase = phase;
    stack_source_switch(sampler->stacks, phase == PHASE_ON);
    if (sampler->perf)
        perf_source_switch(sampler->perf, phase == PHASE_ON);
    else
        timer_source_switch(sampler->timer, phase == PHASE_ON);
}

/* Returns the time until the next phase. */
static uint64_t keep_to_window(struct sampler *sampler)
{
    const struct recorder *recorder = &sampler->recorder;
    const uint64_t now_ns = clock_now_ns();
    if (sampler->phase == PHASE_DELAYED && now_ns >= recorder->from_ns)
        enter_phase(sampler, PHASE_ON);
    if (sampler->phase == PHASE_ON && now_ns >= recorder->until_ns)
        enter_phase(sampler, PHASE_OVER);
    if (sampler->phase == PHASE_OVER)
        return FOREVER_NS;
    return amount_less(sampler->phase == PHASE_ON ? recorder->until_ns : recorder->from_ns, now_ns);
}

/* A short period also makes each switch between threads dearer. */
static void slow_down_if_due(struct sampler *sampler, const struct following *following)
{
    const bool is_churning = sampler->perf && !perf_stream_is_inherited(following->stream);
    if (!sampler->choice.slow_period_ns || sampler->slowed_ns ||
        (sampler->recorder.longest_sampled_ns < BRISK_NS && !is_churning))
        return;
    sampler->slowed_ns = clock_now_ns();
    if (sampler->perf)
        perf_source_slow_down(sampler->perf);
    else
        timer_source_set_period(sampler->timer, sampler->choice.slow_period_ns);
}

static uint64_t poll_sources(struct instrument *self, struct execution *execution)
{
    struct sampler *sampler = (struct sampler *)self;
    uint64_t rest_ns = keep_to_window(sampler);
    if (sampler->phase == PHASE_ON) {
        slow_down_if_due(sampler, &execution->following);
        rest_ns = amount_min(rest_ns, recorder_watch_sleep(&sampler->recorder));
        rest_ns = amount_min(rest_ns, huge_pages_poll(&sampler->huge_pages));
    }
    if (sampler->perf)
        rest_ns = amount_min(rest_ns, perf_source_poll(sampler->perf));
    rest_ns = amount_min(rest_ns, stack_source_poll(sampler->stacks));
    if (sampler->perf && region_service_has_regions(&execution->marks))
        rest_ns = amount_min(rest_ns, REGION_REST_NS);
    if (sampler->timer)
        rest_ns = amount_min(rest_ns, timer_source_poll(sampler->timer));
    rest_ns = amount_min(rest_ns, bursts_poll(sampler->recorder.bursts,
                                              !timer_source_holds_threads(sampler->timer)));
    return rest_ns;
}

static void tell(const struct instrument *self, struct text *standing)
{
    sampling_tell_standing(&((const struct sampler *)self)->recorder, standing);
}

static void stop(struct instrument *self, struct execution *execution)
{
    (void)execution;
    struct sampler *sampler = (struct sampler *)self;
    stack_source_switch(sampler->stacks, false);
    if (sampler->perf)
        perf_source_stop(sampler->perf);
    bursts_stop(sampler->recorder.bursts);
    timer_source_close(sampler->timer);
    sampler->timer = NULL;
}

static void describe(const struct sampler *sampler, struct run_info *info)
{
    const struct sampler_request *request = &sampler->request;
    const struct recorder *recorder = &sampler->recorder;
    run_info_set(info, "sampling.source", "%s", sample_source_names[sampler->choice.source]);
    run_info_set(info, "sampling.rate_hz", "%u", sampler->choice.rate_hz);
    if (sampler->slowed_ns) {
        run_info_set(info, "sampling.later_rate_hz", "%u", sampler->choice.slow_rate_hz);
        run_info_set(info, "sampling.later_from_ns", "%" PRIu64,
                     sampler->slowed_ns - recorder->from_ns + request->delay_ns);
    }
    run_info_set(info, "sampling.lost", "%" PRIu64, recorder->lost + recorder->throttled);
    run_info_set(info, "sampling.throttled", "%" PRIu64, recorder->throttled);
    run_info_set(info, "sampling.bucket_ns", "%" PRIu64, recorder->tally.bucket_ns);
    run_info_set(info, "parameter.sampled_whole", "%d",
                 request->delay_ns == 0 && sampler->phase != PHASE_OVER);
    stack_source_describe(sampler->stacks, info);
    if (sampler->no_stacks)
        run_info_set(info, "no_stacks", "%s", sampler->no_stacks);
    if (recorder->arrays && recorder->arrays->heap &&
        heap_watch_was_overrun(recorder->arrays->heap))
        run_info_set(info, "arrays.heap_unwatched", "1");
    if (decoder_obstacle())
        run_info_set(info, "no_bands", "%s", decoder_obstacle());
}

/* No process held more than the largest did. */
static void describe_memory(const struct sampler *sampler, const struct execution *execution,
                            struct run_info *info)
{
    struct rusage usage;
    run_info_set(info, "parameter.huge_page_bytes", "%" PRIu64, sampler->huge_pages.most_bytes);
    if (!execution->following.joins && getrusage(RUSAGE_CHILDREN, &usage) == 0 &&
        usage.ru_maxrss > 0)
        run_info_set(info, "parameter.resident_bytes", "%" PRIu64,
                     (uint64_t)usage.ru_maxrss * 1024 * execution->threads.process_count);
}

static void warn_of_losses(const struct sampler *sampler, struct warnings *warnings)
{
    const struct recorder *recorder = &sampler->recorder;
    const uint64_t lost = recorder->lost + recorder->throttled;
    const double share = (double)lost / (double)(lost + recorder->taken);
    if (lost > 0 && share > NOTABLE_LOSS)
        warnings_add(warnings,
                     "%" PRIu64 " samples (%.0f%%) were lost; lower --sample-rate, or raise the "
                     "limit on locked memory (ulimit -l)",
                     lost, 100 * share);
    const double unplaced_share = (double)recorder->unplaced / (double)recorder->taken;
    if (recorder->unplaced > 0 && unplaced_share > NOTABLE_LOSS)
        warnings_add(warnings,
                     "%.0f%% of the samples are in no region, because regions changed faster than "
                     "that could be read; mark longer ones",
                     100 * unplaced_share);
    const char *hidden = sleep_watch_obstacle(recorder->waits);
    if (hidden)
        warnings_add(warnings, "%s", hidden);
    if (elf_image_refusals() > sampler->earlier_refusals)
        warnings_add(warnings, "some of the program's code files could not be opened, so their "
                               "samples lack names and bands; " RAISE_FILE_LIMIT);
}

/* Returns as burst_results_write(), or NULL if there were none. */
static struct burst_gap *write_bursts(const struct sampler *sampler,
                                      const struct execution *execution, double mhz,
                                      struct pass_output *output)
{
    const struct recorder *recorder = &sampler->recorder;
    const struct burst_summary summary = bursts_summary(recorder->bursts);
    if (!summary.record) {
        run_info_set(&output->info, "no_bursts", "%s",
                     summary.obstacle ? summary.obstacle : sampler->request.no_bursts);
        return NULL;
    }
    struct sampled_place *places = allocate(recorder->tally.used, sizeof *places);
    size_t count = 0;
    for (const struct tally_cell *cell = recorder->tally.cells; count < recorder->tally.used;
         cell++)
        if (cell->samples)
            places[count++] = (struct sampled_place){{cell->thread, cell->context},
                                                     cell->place.object,
                                                     cell->place.address,
                                                     cell->samples,
                                                     cell->weight_ns};
    struct burst_gap *gaps = burst_results_write(
        &(struct burst_results_request){summary.record, execution, places, count,
                                        sampler->request.own_code, mhz, recorder->judge},
        output);
    free(places);
    return gaps;
}

/* A process that was joined may have written its map long before. */
static void read_perf_maps(const struct sampler *sampler, const struct execution *execution)
{
    const struct thread_table *table = &execution->threads;
    pid_t *pids = allocate(table->process_count, sizeof *pids);
    for (size_t i = 0; i < table->thread_count; i++)
        pids[table->threads[i]->process->number] = table->threads[i]->process->pid;
    code_objects_read_perf_maps(sampler->recorder.objects, pids, table->process_count,
                                execution->following.joins ? 0 : sampler->began - 1);
    free(pids);
}

static void write_pass(struct instrument *self, struct execution *execution, size_t pass,
                       struct pass_output *output)
{
    (void)pass;
    struct sampler *sampler = (struct sampler *)self;
    const struct sampler_request *request = &sampler->request;
    if (sampler->failure) {
        pass_output_skip(output, "no source of samples could be opened: %s",
                         perf_feed_explain(sampler->failure));
        return;
    }
    if (sampler->phase == PHASE_DELAYED && request->delay_ns) {
        pass_output_skip(output,
                         "the program ended within the delay of %g s; give a shorter --delay",
                         clock_seconds(request->delay_ns));
        return;
    }
    read_perf_maps(sampler, execution);
    const struct calibration calibration =
        node_calibration_get(&request->calibration, &sampler->choice);
    describe(sampler, &output->info);
    describe_memory(sampler, execution, &output->info);
    calibration_describe(&calibration, &output->info);
    instrument_add_rows(execution, output);
    struct burst_gap *gaps = write_bursts(sampler, execution, calibration.mhz, output);
    band_judge_conclude(sampler->recorder.judge, &calibration);
    const struct results_request results = {&sampler->recorder,
                                            &execution->regions,
                                            request->delay_ns,
                                            request->with_source,
                                            request->source_moves,
                                            request->own_code,
                                            gaps};
    sampling_results_write(&results, output, &execution->warnings);
    free(gaps);
    if (!sampler->no_stacks)
        stack_tables_write(&sampler->recorder, &execution->regions, output);
    if (sampler->recorder.arrays)
        array_tables_write(&sampler->recorder, &execution->regions, output);
    warn_of_losses(sampler, &execution->warnings);
}

static void free_sampler(struct instrument *self)
{
    struct sampler *sampler = (struct sampler *)self;
    perf_source_free(sampler->perf);
    stack_source_free(sampler->stacks);
    if (sampler->recorder.threads)
        recorder_free(&sampler->recorder);
    free(sampler);
}

struct instrument *sampler_new(const struct sampler_request *request)
{
    static const struct instrument_type type = {.obstacle = obstacle,
                                                .prepare = prepare,
                                                .start = start,
                                                .poll = poll_sources,
                                                .tell = tell,
                                                .stop = stop,
                                                .write = write_pass,
                                                .free = free_sampler};
    struct sampler *sampler = allocate(1, sizeof *sampler);
    sampler->instrument.type = &type;
    sampler->request = *request;
    return &sampler->instrument;
}
