#include "pa-collect/run/launcher.h"

#include <stdlib.h>

#include "core/number.h"
#include "core/text.h"
#include "pa-collect/launch/before_pass.h"
#include "pa-collect/launch/changed_files.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/exit_status.h"
#include "pa-collect/os/signals.h"
#include "pa-collect/run/casualties.h"
#include "pa-collect/run/identity.h"
#include "pa-collect/run/launch_command.h"
#include "pa-collect/run/reporting.h"
#include "pa-collect/run/time_limit.h"
#include "pa-collect/store/claim.h"

/* Ranks that were stopped may still be saving, and a shared file system may show files late. */
#define STRAGGLERS_NS (3 * SECOND_NS)
#define LOOK_EVERY_NS (250 * MILLISECOND_NS)

struct job {
    struct setup *setup;
    const struct collect_options *options;
    struct collect_folder folder;
    char *reporter;
    struct progress progress;
    struct time_limit limit;
    struct replayed_input *input;
    struct file_watch *watch;
    uint32_t watched_pass;
    uint32_t ranks;
    bool cannot_run_again;
    bool is_out_of_time;
    int exit_status;
    struct error error;
};

static bool is_ours(const struct job *job, uint32_t pass)
{
    return pass <= setup_run_count(job->setup) &&
           (!job->options->only_pass || pass == job->options->only_pass);
}

/* The ranks' nodes may have other counters than this one, so their plan is the one that holds. */
static void adopt_plan(struct setup *setup, const struct run_info *info)
{
    uint64_t count;
    if (!parse_unsigned(run_info_get(info, "passes"), &count) || count == 0 || count > INT32_MAX)
        return;
    uint32_t last = setup->pass_count = (uint32_t)count;
    setup->exact_pass = same_text(run_info_get(info, "has_exact"), "1") ? last-- : 0;
    setup->sampling_pass = same_text(run_info_get(info, "has_sampling"), "1") ? last-- : 0;
    setup->counting_passes = last;
}

/* The ranks check the rest, but only after --before-pass has run. */
static bool learn_from_first_pass(struct job *job, bool checks_identity)
{
    struct run_info stored = {0};
    bool fits = collect_folder_read_info(&job->folder, 1, 0, &stored, &job->error);
    char *difference = fits && checks_identity && stored.keys.count > 0
                           ? identity_difference_on_any_node(job->setup, &stored)
                           : NULL;
    if (difference)
        fits = FAIL(&job->error, ANOTHER_RUN, job->folder.path, difference);
    adopt_plan(job->setup, &stored);
    free(difference);
    run_info_free(&stored);
    return fits;
}

static bool look_up_pass(struct job *job, uint32_t pass, struct job_pass *found)
{
    const bool readable = job_pass_read(&job->folder, pass, found, &job->error);
    if (found->ranks > job->ranks)
        job->ranks = found->ranks;
    if (job_pass_is_complete(found))
        time_limit_note_pass(&job->limit, pass, found->items[0].duration_ns);
    return readable;
}

/* Lists the passes from `first` that are still to run. */
static bool choose_passes(struct job *job, uint32_t first)
{
    for (uint32_t pass = first; pass <= job->setup->pass_count; pass++) {
        struct job_pass found;
        const bool readable = look_up_pass(job, pass, &found);
        free(found.items);
        if (!readable)
            return false;
        if (is_ours(job, pass) && found.saved > found.skipped && !job->options->resume)
            return FAIL(&job->error, NEVER_OVERWRITTEN, job->folder.path, pass,
                        job_pass_is_complete(&found) ? "complete" : "partial");
        if (is_ours(job, pass) && !job_pass_is_complete(&found))
            progress_add_pass(&job->progress, job->setup, pass);
    }
    return true;
}

static bool prepare(struct job *job)
{
    const struct collect_options *options = job->options;
    if (!collect_folder_open(&job->folder, options->folder, options->command[0], &job->error) ||
        !learn_from_first_pass(job, true) || !choose_passes(job, 1))
        return false;
    if (options->report && !(job->reporter = reporting_prepare(options, &job->error)))
        return false;
    job->watch = file_watch_open(options->command, job->folder.path);
    /* Even after one planned pass, the ranks' plan may hold another. */
    const size_t runs = options->only_pass || options->one_run ? 1 : job->progress.to_run + 1;
    const struct input_request input = {runs, options->command, options->before_pass != NULL,
                                        job->folder.path};
    job->input = replayed_input_open(&input, &job->error);
    return job->input != NULL;
}

static bool await_ranks(struct job *job, uint32_t pass, struct job_pass *found)
{
    const uint64_t end_ns = clock_now_ns() + STRAGGLERS_NS;
    while (look_up_pass(job, pass, found)) {
        if ((found->saved > 0 && found->saved == found->ranks) || clock_now_ns() >= end_ns)
            return true;
        free(found->items);
        signals_wait(0, LOOK_EVERY_NS);
    }
    return false;
}

/* Where no rank has ever saved a pass, there is nothing to resume. */
static const char *launcher_advice(int status)
{
    if (status == EXIT_NOT_FOUND || status == EXIT_NOT_EXECUTABLE)
        return "check the name of the command in --launcher, and that it is on PATH";
    return "check that the command in --launcher starts a program on its own, and that the ranks "
           "share this folder";
}

static void judge_pass(struct job *job, uint32_t pass, int status, const struct job_pass *found)
{
    const enum pass_kind kind = setup_pass_kind(job->setup, pass);
    const int signal = signals_interruption();
    const bool all_skipped = found->ranks > 0 && found->skipped == found->ranks;
    if (!signal && !status && (job_pass_is_complete(found) || all_skipped))
        return;
    char *fates = casualties_describe(found);
    if (!*fates) {
        free(fates);
        fates = format_text("the launcher exited with status %d%s", status,
                            found->ranks ? "" : " and no rank saved it");
    }
    char *advice = signal || job->ranks > 0
                       ? format_text("go on with --resume -o %s", job->folder.path)
                       : copy_text(launcher_advice(status));
    message_print(kind == PASS_COUNTING ? MESSAGE_PROBLEM : MESSAGE_WARNING, "%spass %u: %s; %s",
                  signal ? "interrupted in " : "", pass, fates, advice);
    free(advice);
    free(fates);
    job->cannot_run_again = status != 0;
    if (signal)
        job->exit_status = EXIT_SIGNAL_BASE + signal;
    else if (kind == PASS_COUNTING && casualties_exit_status(found))
        job->exit_status = casualties_exit_status(found);
    else if (kind == PASS_COUNTING || found->saved == 0)
        job->exit_status = status || found->saved ? status : EXIT_OWN_FAILURE;
}

static bool launch_ranks(struct job *job, const struct launch *launch)
{
    int status = 0;
    struct job_pass found = {0};
    const bool ran = launch_command_run(launch, job->input, &status, &job->error) &&
                     await_ranks(job, launch->pass, &found);
    if (ran)
        judge_pass(job, launch->pass, status, &found);
    free(found.items);
    return ran;
}

static void warn_of_changed_files(struct job *job)
{
    struct warnings warnings = {0};
    file_watch_warn(job->watch, job->watched_pass, &warnings);
    warnings_free(&warnings);
}

static bool run_program(struct job *job, const struct launch *launch, uint64_t exact_ns)
{
    const uint64_t start_ns = clock_now_ns();
    if (!replayed_input_check(job->input, &job->error))
        return false;
    progress_begin_pass(&job->progress, job->setup, launch->pass, exact_ns);
    if (!before_pass_run(job->options->before_pass, launch->pass, &job->error))
        return false;
    if (signals_interruption()) {
        job->exit_status = progress_explain_interruption(launch->pass, job->folder.path);
        return true;
    }
    warn_of_changed_files(job);
    file_watch_before_pass(job->watch);
    if (!launch_ranks(job, launch))
        return false;
    file_watch_after_pass(job->watch);
    job->watched_pass = launch->pass;
    time_limit_note_pass(&job->limit, launch->pass, clock_now_ns() - start_ns);
    return true;
}

static bool run_claimed_pass(struct job *job, uint32_t pass)
{
    struct launch launch = {job->options, job->folder.path, pass, FOREVER_NS, NULL};
    struct exact_verdict verdict = {0};
    if (pass == job->setup->exact_pass) {
        launch.exact_budget_ns = time_limit_exact_budget_ns(&job->limit);
        if (!job->cannot_run_again)
            verdict = agreement_on_exact(job->setup, job->folder.path, job->ranks,
                                         launch.exact_budget_ns);
        launch.obstacle = job->cannot_run_again ? FAILED_WHEN_RUN_AGAIN : verdict.obstacle;
    }
    job->is_out_of_time =
        time_limit_stops(&job->limit, pass, verdict.expected_ns, job->folder.path);
    const bool done =
        job->is_out_of_time || (launch.obstacle ? launch_ranks(job, &launch)
                                                : run_program(job, &launch, verdict.expected_ns));
    free(verdict.obstacle);
    return done;
}

static bool run_pass(struct job *job, uint32_t pass)
{
    struct claim *claim = claim_take_for_job(job->folder.path, pass, &job->error);
    struct job_pass found = {0}; /* again, because another job may have come since the first look */
    const bool done =
        claim && look_up_pass(job, pass, &found) &&
        ((job->options->resume && job_pass_is_complete(&found)) || run_claimed_pass(job, pass));
    free(found.items);
    claim_release(claim);
    return done;
}

static bool follow_ranks_plan(struct job *job)
{
    const uint32_t expected = job->setup->pass_count;
    if (!learn_from_first_pass(job, false))
        return false;
    if (job->setup->pass_count == expected)
        return true;
    message_print(MESSAGE_PROGRESS, "the ranks' nodes take %u passes", job->setup->pass_count);
    job->progress.to_run = job->progress.native_runs = 1;
    return choose_passes(job, 2);
}

static bool run_passes(struct job *job)
{
    for (size_t i = 0; i < job->progress.to_run && job->exit_status == 0 && !job->is_out_of_time;
         i++) {
        const uint32_t pass = job->progress.passes[i];
        if (signals_interruption())
            job->exit_status = progress_explain_interruption(pass, job->folder.path);
        else if (!run_pass(job, pass) || (pass == 1 && !follow_ranks_plan(job)))
            return false;
    }
    return true;
}

int launcher_run(struct setup *setup)
{
    struct job job = {.setup = setup, .options = setup->options, .limit = time_limit_start(setup)};
    const bool prepared = prepare(&job);
    if (prepared)
        progress_announce(&job.progress, setup, job.folder.path);
    /* A job that saved nothing has nothing to report. */
    if (!prepared || !run_passes(&job) ||
        (job.ranks > 0 && !reporting_conclude(job.reporter, job.options, job.folder.path,
                                              job.exit_status, &job.error))) {
        message_print(MESSAGE_PROBLEM, "%s", job.error.text);
        if (job.exit_status == 0)
            job.exit_status = EXIT_OWN_FAILURE;
    }
    file_watch_close(job.watch);
    replayed_input_close(job.input);
    collect_folder_close(&job.folder);
    free(job.progress.passes);
    free(job.reporter);
    return job.exit_status;
}
