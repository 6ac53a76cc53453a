#include "pa-collect/run/driver.h"

#include <stdlib.h>

#include "pa-collect/launch/before_pass.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/exit_status.h"
#include "pa-collect/os/signals.h"
#include "pa-collect/run/back_end.h"
#include "pa-collect/run/identity.h"
#include "pa-collect/run/kit.h"
#include "pa-collect/run/reporting.h"

static bool is_asked_for(const struct collection *run, const struct planned_execution *planned)
{
    const uint32_t only = run->options->only_pass;
    return !only || (only >= planned->first_pass && only <= planned->last_pass);
}

/* A pass that was skipped beside others is no reason to run those again. */
static bool look_up(struct collection *run, const struct planned_execution *planned,
                    struct stored_pass *whole)
{
    if (!run->back_end->look_up(run, planned->first_pass, whole))
        return false;
    for (uint32_t pass = planned->first_pass + 1; pass <= planned->last_pass; pass++) {
        struct stored_pass stored;
        if (!run->back_end->look_up(run, pass, &stored))
            return false;
        whole->exists |= stored.exists;
        whole->is_complete &= stored.is_complete || stored.was_skipped;
    }
    run->has_passes |= whole->exists;
    time_limit_note(&run->limit, planned, whole->duration_ns);
    earlier_work_note_stored(&run->work, planned->first_pass, whole);
    if (is_asked_for(run, planned) && whole->exists && !whole->was_skipped && !run->options->resume)
        return FAIL(&run->error, NEVER_OVERWRITTEN, run->folder.path, planned->first_pass,
                    pass_status_names[whole->status]);
    return true;
}

/* Lists the executions from this pass on that are still to run. */
static bool choose_executions(struct collection *run, uint32_t pass)
{
    progress_drop_from(&run->progress, pass);
    while (pass <= run->setup->pass_count) {
        const struct planned_execution planned = setup_execution(run->setup, pass);
        struct stored_pass stored;
        if (!look_up(run, &planned, &stored))
            return false;
        if (!stored.is_complete && is_asked_for(run, &planned))
            progress_add(&run->progress, &planned);
        pass = planned.last_pass + 1;
    }
    return true;
}

static bool prepare(struct collection *run, char **reporter)
{
    const struct collect_options *options = run->options;
    const struct setup *setup = run->setup;
    identity_describe(setup, &run->identity);
    if (!collect_folder_open(&run->folder, options->folder, options->command[0], &run->error) ||
        !run->back_end->check_folder(run) || !choose_executions(run, 1))
        return false;
    if (options->report && !(*reporter = reporting_prepare(options, &run->error)))
        return false;
    if (setup->watches_files)
        run->watch = file_watch_open(options->command, run->folder.path);
    const struct input_request input = {setup_most_runs(setup, run->progress.to_run),
                                        options->command, options->before_pass != NULL,
                                        run->folder.path};
    run->input = replayed_input_open(&input, &run->error);
    return run->input != NULL;
}

uint64_t driver_note_changed_files(struct collection *run, const struct turn *turn,
                                   struct warnings *warnings)
{
    if (!run->watch || turn->planned.last_pass == run->setup->pass_count)
        return NOT_COUNTED;
    const size_t count = file_watch_after_pass(run->watch);
    run->watched_pass = turn->planned.last_pass;
    if (!run->options->before_pass) /* else it may yet put the files right */
        file_watch_warn(run->watch, run->watched_pass, warnings);
    return count;
}

static bool execute(struct collection *run, struct turn *turn)
{
    const uint32_t pass = turn->planned.first_pass;
    if (!replayed_input_check(run->input, &run->error))
        return false;
    progress_begin(&run->progress, run->setup, &turn->planned, turn->expected_ns);
    if (!before_pass_run(run->options->before_pass, pass, &run->error))
        return false;
    if (signals_interruption()) {
        run->exit_status = progress_explain_interruption(run->setup, pass, run->folder.path);
        return true;
    }
    if (run->watch) {
        file_watch_warn(run->watch, run->watched_pass, &turn->warnings);
        file_watch_before_pass(run->watch);
    }
    const bool done = run->back_end->execute(run, turn);
    time_limit_note(&run->limit, &turn->planned, clock_now_ns() - turn->start_ns);
    return done;
}

/* False in `goes_on` if it is left for later, with all that follow. */
static bool take_turn(struct collection *run, struct turn *turn, bool *goes_on)
{
    /* Again, because another job may have come since the first look. */
    if (!run->back_end->check_folder(run) || !look_up(run, &turn->planned, &turn->earlier))
        return false;
    if (turn->earlier.is_complete)
        return true;
    turn->start_ns = clock_now_ns();
    turn->budget_ns = time_limit_exact_budget_ns(&run->limit);
    if (turn->planned.is_exact && run->cannot_run_again)
        turn->obstacle = copy_text(FAILED_WHEN_RUN_AGAIN);
    else
        run->back_end->judge(run, turn);
    if (turn->obstacle && !turn->planned.is_optional)
        return FAIL(&run->error, "%s", turn->obstacle);
    *goes_on = !time_limit_stops(&run->limit, &turn->planned, turn->expected_ns, run->folder.path);
    if (!*goes_on)
        return true;
    /* Not even --before-pass then, which may remove the results of the program's last run. */
    return turn->obstacle ? run->back_end->skip(run, turn) : execute(run, turn);
}

static bool run_execution(struct collection *run, uint32_t pass, bool *goes_on)
{
    struct turn turn = {.planned = setup_execution(run->setup, pass)};
    const uint32_t pass_count = run->setup->pass_count;
    struct claim *claim = NULL;
    const bool done = run->back_end->claim(run, pass, &claim) && take_turn(run, &turn, goes_on);
    kit_free(turn.kit);
    warnings_free(&turn.warnings);
    free(turn.obstacle);
    claim_release(claim);
    if (!done || run->setup->pass_count == pass_count)
        return done;
    message_print(MESSAGE_PROGRESS, "the ranks' nodes take %u passes", run->setup->pass_count);
    return choose_executions(run, setup_execution(run->setup, pass).last_pass + 1);
}

static bool run_executions(struct collection *run)
{
    bool goes_on = true;
    for (size_t i = 0; i < run->progress.to_run && run->exit_status == 0 && goes_on; i++) {
        const uint32_t pass = run->progress.executions[i].first_pass;
        if (signals_interruption())
            run->exit_status = progress_explain_interruption(run->setup, pass, run->folder.path);
        else if (!run_execution(run, pass, &goes_on))
            return false;
    }
    return true;
}

int driver_run(struct setup *setup)
{
    static const struct back_end *const back_ends[] = {[SITE_HERE] = &local_back_end,
                                                       [SITE_RANK] = &rank_back_end,
                                                       [SITE_LAUNCHER] = &launcher_back_end};
    struct collection run = {.setup = setup,
                             .options = setup->options,
                             .back_end = back_ends[setup->site],
                             .limit = time_limit_start(setup)};
    char *reporter = NULL;
    const bool prepared = prepare(&run, &reporter);
    if (prepared)
        progress_announce(&run.progress, setup, run.folder.path);
    if (!prepared || !run_executions(&run) ||
        (run.has_passes && !reporting_conclude(reporter, run.options, run.folder.path,
                                               run.exit_status, &run.error))) {
        message_print(MESSAGE_PROBLEM, "%s", run.error.text);
        if (run.exit_status == 0)
            run.exit_status = EXIT_OWN_FAILURE;
    }
    file_watch_close(run.watch);
    replayed_input_close(run.input);
    collect_folder_close(&run.folder);
    run_info_free(&run.identity);
    free(run.progress.executions);
    free(reporter);
    return run.exit_status;
}
