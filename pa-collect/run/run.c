#include "pa-collect/run/run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/memory.h"
#include "pa-collect/exact/exact.h"
#include "pa-collect/exact/scratch.h"
#include "pa-collect/launch/before_pass.h"
#include "pa-collect/launch/changed_files.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/exit_status.h"
#include "pa-collect/os/program.h"
#include "pa-collect/os/signals.h"
#include "pa-collect/run/checks.h"
#include "pa-collect/run/identity.h"
#include "pa-collect/run/one_run.h"
#include "pa-collect/run/pass_info.h"
#include "pa-collect/run/progress.h"
#include "pa-collect/run/rank_turn.h"
#include "pa-collect/run/reporting.h"
#include "pa-collect/run/shared_symbols.h"
#include "pa-collect/run/time_limit.h"
#include "pa-collect/sample/sampling.h"
#include "pa-collect/store/claim.h"
#include "pa-collect/store/folder.h"
#include "pa-collect/store/pass_files.h"

struct collection {
    const struct setup *setup;
    const struct collect_options *options;
    struct run_info identity;
    struct collect_folder folder;
    char *reporter;
    struct progress progress;
    struct replayed_input *input;
    struct file_watch *watch; /* NULL if no pass follows another */
    uint32_t watched_pass;
    struct work_reference work;
    uint64_t first_cpu_ns; /* of the first counting pass that this job ran, or 0 */
    bool cannot_run_again; /* the program failed in the sampling pass */
    bool has_peers;
    struct time_limit limit;
    bool is_out_of_time;
    int exit_status;
    struct error error;
};

/* A pass whose turn has come. */
struct turn {
    uint32_t pass;
    enum pass_kind kind;
    struct stored_pass earlier; /* what the folder holds of it */
    struct exact_pass *exact;
    struct exact_verdict of_job;
    const char *obstacle; /* why the program is not to be measured for it, or NULL */
    uint64_t start_ns;
};

/* Fails if the pass is in the folder already, unless it was skipped or is to be resumed. */
static bool look_up_pass(struct collection *run, uint32_t pass, struct stored_pass *stored)
{
    const struct collect_options *options = run->options;
    if (!collect_folder_read_pass(&run->folder, pass, run->setup->machine.job.rank, stored,
                                  &run->error))
        return false;
    if (run->has_peers && !rank_turn_align(run->setup, &run->folder, pass, stored, &run->error))
        return false;
    time_limit_note_pass(&run->limit, pass, stored->duration_ns);
    if (stored->is_complete && run->work.count == 0)
        run->work = (struct work_reference){pass, stored->work_count};
    const bool is_ours = !options->only_pass || pass == options->only_pass;
    if (is_ours && stored->exists && !stored->was_skipped && !options->resume)
        return FAIL(&run->error, NEVER_OVERWRITTEN, run->folder.path, pass,
                    pass_status_names[stored->status]);
    return true;
}

static bool check_folder(struct collection *run)
{
    return collect_folder_check_run(&run->folder, &run->identity, run->setup->machine.job.rank,
                                    &run->error);
}

static bool choose_passes(struct collection *run)
{
    const uint32_t only = run->options->only_pass;
    for (uint32_t pass = 1; pass <= run->setup->pass_count; pass++) {
        struct stored_pass stored;
        if (!look_up_pass(run, pass, &stored))
            return false;
        if (!stored.is_complete && (!only || pass == only) && pass <= setup_run_count(run->setup))
            progress_add_pass(&run->progress, run->setup, pass);
    }
    return true;
}

static bool prepare(struct collection *run)
{
    const struct collect_options *options = run->options;
    identity_describe(run->setup, &run->identity);
    if (!collect_folder_open(&run->folder, options->folder, options->command[0], &run->error))
        return false;
    run->folder.is_new &= !run->has_peers; /* they may yet write there */
    if (!check_folder(run) || !choose_passes(run))
        return false;
    if (options->report && !(run->reporter = reporting_prepare(options, &run->error)))
        return false;
    if (setup_run_count(run->setup) > 1 && run->setup->machine.job.rank == 0 && !options->as_rank)
        run->watch = file_watch_open(options->command, run->folder.path);
    const struct input_request input = {run->progress.to_run, options->command,
                                        options->before_pass != NULL, run->folder.path};
    run->input = replayed_input_open(&input, &run->error);
    return run->input != NULL;
}

static void compare_work(struct collection *run, struct pass_result *result)
{
    const enum pass_kind kind = setup_pass_kind(run->setup, result->pass);
    const uint64_t cpu_ns = counts_total_cpu_ns(&result->threads);
    if (kind == PASS_COUNTING) {
        counts_check_work(&run->work, (struct work_reference){result->pass, result->work_count},
                          &result->warnings);
        if (run->first_cpu_ns == 0)
            run->first_cpu_ns = cpu_ns;
    } else if (kind == PASS_SAMPLING && run->first_cpu_ns && !result->output.skipped) {
        counts_check_sampled_work(run->first_cpu_ns, cpu_ns, &result->warnings);
    }
}

static void check_complete_pass(struct collection *run, struct pass_result *result)
{
    compare_work(run, result);
    if (!run->watch || result->pass == run->setup->pass_count)
        return;
    run_info_set(&result->output.info, "changed_files", "%zu", file_watch_after_pass(run->watch));
    run->watched_pass = result->pass;
    if (!run->options->before_pass) /* else it may yet put the files right */
        file_watch_warn(run->watch, result->pass, &result->warnings);
}

static bool save(struct collection *run, const struct turn *turn, const struct pass_result *result)
{
    const bool is_complete = result->status == PASS_COMPLETE;
    const bool holds_no_counts = !turn->earlier.exists || turn->earlier.was_skipped;
    const bool is_worth_saving = holds_no_counts || (is_complete && !result->output.skipped);
    struct run_info info = {0};
    pass_info_describe(result, run->setup, &run->identity, &info);
    const struct pass_files files = {run->folder.path, result, &info, turn->earlier.exists};
    const bool saved = !is_worth_saving || pass_files_write(&files, run->setup, &run->error);
    run_info_free(&info);
    /* --launcher names the ranks that stopped; without it, those that failed name themselves. */
    const bool explains_stop = !run->options->as_rank && result->pass == turn->pass &&
                               (result->status == PASS_FAILED || run->setup->machine.job.rank == 0);
    if (saved && result->output.skipped)
        progress_explain_skip(setup_pass_kind(run->setup, result->pass), result->output.skipped,
                              turn->obstacle == NULL);
    else if (saved && !is_complete && explains_stop)
        progress_explain_stop(result, run->folder.path, is_worth_saving);
    return saved;
}

static bool skip(struct collection *run, const struct turn *turn)
{
    struct pass_result result = {.pass = turn->pass, .started = time(NULL)};
    pass_output_skip(&result.output, "%s", turn->obstacle);
    const bool saved = save(run, turn, &result) &&
                       (!run->has_peers || turn->of_job.obstacle ||
                        rank_turn_stand_by(run->setup, &run->exit_status, &run->error));
    pass_result_free(&result);
    return saved;
}

/* Whatever goes wrong here loses this pass only, unless the run has no other. */
static bool take_samples(struct collection *run, struct pass_result *result)
{
    const bool ran = sampling_run(run->setup, run->input, result, &run->error);
    if (run->options->attach_pid)
        return ran;
    run->cannot_run_again = ran && result->status == PASS_FAILED;
    if (!ran) {
        pass_output_skip(&result->output, "%s", run->error.text);
        thread_table_free(&result->threads);
    } else if (run->cannot_run_again) {
        char *cause = progress_failure(result);
        pass_output_skip(&result->output, "%s when it was run again; " RESET_ADVICE, cause);
        free(cause);
    }
    if (result->output.skipped)
        result->status = PASS_COMPLETE;
    return true;
}

static bool run_program(struct collection *run, const struct turn *turn, struct pass_result *result)
{
    switch (turn->kind) {
    case PASS_COUNTING:
        if (run->options->one_run && run->setup->sampling_pass && !sampling_obstacle(run->setup)) {
            result->pass = run->setup->sampling_pass;
            return sampling_run(run->setup, run->input, result, &run->error);
        }
        return pass_run(run->setup, run->input, result, &run->error);
    case PASS_SAMPLING:
        return take_samples(run, result);
    case PASS_EXACT:
        break;
    }
    result->started = time(NULL);
    const int status = exact_run(turn->exact, run->input, &result->warnings, &result->output);
    if (run->has_peers && result->output.skipped)
        result->exit_status = status;
    return true;
}

/* A rank's failure always shows, since that is what makes a launcher end the others. */
static int exit_status_after(const struct collection *run, const struct pass_result *result)
{
    const bool is_accepted = result->child.ended &&
                             result->exit_status == result->child.exit_status &&
                             !collect_options_failure(run->options, &result->child);
    if (result->status == PASS_COMPLETE && is_accepted)
        return 0;
    if (!result->output.skipped || run->options->one_run || (run->has_peers && result->exit_status))
        return result->exit_status;
    return signals_interruption() ? EXIT_SIGNAL_BASE + signals_interruption() : 0;
}

static bool save_share(struct collection *run, const struct turn *first,
                       const struct pass_result *whole, uint32_t pass)
{
    struct turn turn = *first;
    if (!collect_folder_read_pass(&run->folder, pass, run->setup->machine.job.rank, &turn.earlier,
                                  &run->error))
        return false;
    if (pass == whole->pass)
        return (pass > 1 && whole->status == PASS_FAILED) || save(run, &turn, whole);
    if (pass == run->setup->sampling_pass) {
        turn.pass = pass;
        turn.obstacle = turn.of_job.obstacle = copy_text(sampling_obstacle(run->setup));
        const bool saved = skip(run, &turn);
        free(turn.of_job.obstacle);
        return saved;
    }
    struct pass_result share;
    one_run_share(run->setup, whole, pass, &share);
    const bool saved = save(run, &turn, &share);
    one_run_free_share(&share, whole);
    return saved;
}

static bool save_all(struct collection *run, const struct turn *turn,
                     const struct pass_result *result)
{
    if (!run->options->one_run)
        return save(run, turn, result);
    bool saved = true;
    for (uint32_t pass = 1; saved && pass <= run->setup->pass_count; pass++)
        saved = save_share(run, turn, result, pass);
    return saved;
}

static bool measure(struct collection *run, const struct turn *turn)
{
    struct pass_result result = {.pass = turn->pass};
    if (run->watch) {
        file_watch_warn(run->watch, run->watched_pass, &result.warnings);
        file_watch_before_pass(run->watch);
    }
    const uint32_t sampling_pass = run->setup->sampling_pass;
    const bool shares_symbols =
        run->has_peers &&
        shared_symbols_are_coming(&run->folder, sampling_pass, run->setup->machine.job.rank);
    const bool ran = run_program(run, turn, &result);
    result.duration_ns = clock_now_ns() - turn->start_ns;
    time_limit_note_pass(&run->limit, turn->pass, result.duration_ns);
    if (shares_symbols && result.pass == sampling_pass)
        shared_symbols_leave_out(&run->folder, sampling_pass, &result.output);
    if (ran && result.status == PASS_COMPLETE)
        check_complete_pass(run, &result);
    const bool saved = ran && save_all(run, turn, &result);
    pass_await_program(&result);
    replayed_input_stop(run->input);
    run->exit_status = ran && !saved ? EXIT_OWN_FAILURE : exit_status_after(run, &result);
    pass_result_free(&result);
    return saved;
}

static void find_obstacle(const struct collection *run, struct turn *turn)
{
    const uint64_t budget_ns = time_limit_exact_budget_ns(&run->limit);
    if (turn->kind == PASS_EXACT && (run->has_peers || run->options->as_rank))
        turn->of_job = rank_turn_judge_exact(run->setup, run->folder.path, budget_ns);
    if (turn->of_job.obstacle) {
        turn->obstacle = turn->of_job.obstacle;
    } else if (turn->kind == PASS_SAMPLING) {
        turn->obstacle = sampling_obstacle(run->setup);
    } else if (turn->kind == PASS_EXACT && run->cannot_run_again) {
        turn->obstacle = FAILED_WHEN_RUN_AGAIN;
    } else if (turn->kind == PASS_EXACT) {
        turn->exact = exact_prepare(run->setup, run->folder.path, budget_ns);
        turn->obstacle = exact_obstacle(turn->exact);
    }
}

static bool take_turn(struct collection *run, const struct turn *turn)
{
    if (turn->obstacle && run->options->attach_pid)
        return FAIL(&run->error, "%s", turn->obstacle);
    const uint64_t exact_ns =
        turn->exact && !run->has_peers ? exact_expected_ns(turn->exact) : turn->of_job.expected_ns;
    run->is_out_of_time = time_limit_stops(&run->limit, turn->pass, exact_ns, run->folder.path);
    if (run->is_out_of_time)
        return true;
    /* Not even --before-pass then, which may remove the results of the program's last run. */
    if (turn->obstacle)
        return skip(run, turn);
    if (!replayed_input_check(run->input, &run->error))
        return false;
    progress_begin_pass(&run->progress, run->setup, turn->pass, exact_ns);
    if (!before_pass_run(run->options->before_pass, turn->pass, &run->error))
        return false;
    if (!signals_interruption())
        return measure(run, turn);
    run->exit_status = progress_explain_interruption(turn->pass, run->folder.path);
    return true;
}

static bool run_claimed_pass(struct collection *run, uint32_t pass)
{
    /* Again, because another job may have come since the first look. */
    struct stored_pass stored;
    if (!check_folder(run) || !look_up_pass(run, pass, &stored))
        return false;
    if (stored.is_complete)
        return true;
    struct turn turn = {.pass = pass,
                        .kind = setup_pass_kind(run->setup, pass),
                        .earlier = stored,
                        .start_ns = clock_now_ns()};
    if (turn.kind == PASS_EXACT && !run->has_peers)
        scratch_remove_abandoned(run->folder.path);
    find_obstacle(run, &turn);
    const bool done = take_turn(run, &turn);
    exact_free(turn.exact);
    free(turn.of_job.obstacle);
    return done;
}

/* Ranks take no lock, which a shared file system may lack, or serve slowly to thousands. */
static bool run_pass(struct collection *run, uint32_t pass)
{
    if (run->has_peers && access(run->folder.path, W_OK) != 0)
        return FAIL(&run->error, "%s: cannot write there: %s; give another folder with -o",
                    run->folder.path, strerror(errno));
    if (run->has_peers)
        return run_claimed_pass(run, pass);
    struct claim *claim = claim_take(run->folder.path, pass, run->setup->machine.job.rank,
                                     &run->identity, &run->error);
    const bool done = claim && run_claimed_pass(run, pass);
    claim_release(claim);
    return done;
}

static bool run_passes(struct collection *run)
{
    for (size_t i = 0; i < run->progress.to_run && run->exit_status == 0 && !run->is_out_of_time;
         i++) {
        const uint32_t pass = run->progress.passes[i];
        if (signals_interruption()) {
            run->exit_status = progress_explain_interruption(pass, run->folder.path);
            break;
        }
        if (!run_pass(run, pass))
            return false;
    }
    return true;
}

int collect_run(const struct setup *setup)
{
    struct collection run = {.setup = setup,
                             .options = setup->options,
                             .has_peers = job_place_has_peers(&setup->machine.job),
                             .limit = time_limit_start(setup)};
    const bool prepared = prepare(&run);
    if (prepared)
        progress_announce(&run.progress, setup, run.folder.path);
    if (!prepared || !run_passes(&run) ||
        !reporting_conclude(run.reporter, run.options, run.folder.path, run.exit_status,
                            &run.error)) {
        message_print(MESSAGE_PROBLEM, "%s", run.error.text);
        if (run.exit_status == 0)
            run.exit_status = EXIT_OWN_FAILURE;
    }
    file_watch_close(run.watch);
    replayed_input_close(run.input);
    collect_folder_close(&run.folder);
    run_info_free(&run.identity);
    free(run.progress.passes);
    free(run.reporter);
    return run.exit_status;
}
