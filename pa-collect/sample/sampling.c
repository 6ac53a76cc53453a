#include "pa-collect/sample/sampling.h"

#include <inttypes.h>
#include <string.h>

#include "pa-collect/code/image.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/descriptors.h"
#include "pa-collect/os/program.h"
#include "pa-collect/sample/node_calibration.h"
#include "pa-collect/sample/results.h"
#include "pa-collect/sample/sampler.h"

#define NOTABLE_LOSS 0.01

const char *sampling_obstacle(const struct setup *setup)
{
    if (!setup->no_perf || setup->method == &follow_by_ptrace)
        return NULL;
    if (program_changes_user(setup->program))
        return "the kernel lets nobody sample a setuid or setgid program; measure a copy without "
               "that mode";
    if (setup->options->no_ptrace)
        return "perf_event_open is denied here, and sampling by timer needs ptrace; leave out "
               "--no-ptrace";
    return "perf_event_open and ptrace are both denied here; pa-collect --doctor says how to allow "
           "one of them";
}

/* An attached process's times cover just what was sampled. */
static bool sampled_whole(const struct sampler *sampler)
{
    const struct collect_options *options = sampler->setup->options;
    return options->attach_pid || (options->delay_ns == 0 && sampler->phase == SAMPLING_ON);
}

static void describe(const struct sampler *sampler, struct run_info *info)
{
    const struct collect_options *options = sampler->setup->options;
    const struct recorder *recorder = sampler->recorder;
    run_info_set(info, "sampling.source", "%s", sample_source_names[sampler->choice.source]);
    run_info_set(info, "sampling.rate_hz", "%u", sampler->choice.rate_hz);
    run_info_set(info, "sampling.lost", "%" PRIu64, recorder->lost + recorder->throttled);
    run_info_set(info, "sampling.throttled", "%" PRIu64, recorder->throttled);
    run_info_set(info, "sampling.bucket_ns", "%" PRIu64, recorder->tally.bucket_ns);
    run_info_set(info, "sampling.delay_ns", "%" PRIu64, options->delay_ns);
    run_info_set(info, "sampling.duration_ns", "%" PRIu64, options->duration_ns);
    run_info_set(info, "parameter.sampled_whole", "%d", sampled_whole(sampler));
    if (decoder_obstacle())
        run_info_set(info, "no_bands", "%s", decoder_obstacle());
}

static void warn_of_losses(const struct recorder *recorder, struct warnings *warnings)
{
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
    if (recorder->lost_news)
        warnings_add(warnings, "code was mapped faster than the records could be read, so some "
                               "samples may be given to the wrong object; raise the limit on "
                               "locked memory (ulimit -l)");
    const char *obstacle = sleep_watch_obstacle(recorder->waits);
    if (obstacle)
        warnings_add(warnings, "%s", obstacle);
}

static void conclude(const struct sampler *sampler, struct pass_result *result)
{
    const struct calibration calibration = node_calibration_get(sampler->setup, &sampler->choice);
    band_judge_conclude(sampler->recorder->judge, &calibration);
    describe(sampler, &result->output.info);
    calibration_describe(&calibration, &result->output.info);
    warn_of_losses(sampler->recorder, &result->warnings);
    sampling_results_write(sampler->recorder, &result->regions, sampler->setup->options,
                           &result->output, &result->warnings);
}

bool sampling_run(const struct setup *setup, struct replayed_input *input,
                  struct pass_result *result, struct error *error)
{
    struct recorder recorder;
    recorder_init(&recorder, &result->threads, &result->service);
    recorder.intervals = &result->intervals;
    struct sampler sampler = {
        .setup = setup,
        .choice = sampling_choose(setup_sample_source(setup), setup->options->sample_rate_hz),
        .recorder = &recorder,
    };
    node_calibration_prepare(setup, &sampler.choice);
    const struct pass_follower follower = {&follow_and_sample, &sampler};
    const uint64_t refusals = elf_image_refusals();
    const bool ran = setup->options->attach_pid
                         ? pass_join(setup, follower, result, error)
                         : pass_run_with(setup, follower, input, result, error);
    if (ran && sampler.failure)
        pass_output_skip(&result->output, "no source of samples could be opened: %s",
                         perf_events_explain(sampler.failure));
    else if (ran && sampler.phase == SAMPLING_DELAYED && !setup->options->attach_pid &&
             setup->options->delay_ns)
        pass_output_skip(&result->output,
                         "the program ended within the delay of %g s; give a shorter --delay",
                         clock_seconds(setup->options->delay_ns));
    else if (ran && result->status != PASS_FAILED)
        conclude(&sampler, result);
    if (elf_image_refusals() > refusals)
        warnings_add(&result->warnings, "some of the program's code files could not be opened, so "
                                        "their samples lack names and bands; " RAISE_FILE_LIMIT);
    recorder_free(&recorder);
    return ran;
}
