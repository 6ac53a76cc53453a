/* The back end of --launcher: it starts a collector for each rank, and reads what they stored. */
#include <stdlib.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/exit_status.h"
#include "pa-collect/os/signals.h"
#include "pa-collect/run/casualties.h"
#include "pa-collect/run/identity.h"
#include "pa-collect/run/launch_command.h"

/* Ranks that were stopped may still be saving, and a shared file system may show files late. */
#define STRAGGLERS_NS (3 * SECOND_NS)
#define LOOK_EVERY_NS (250 * MILLISECOND_NS)

/* The ranks' nodes may have other counters than this one, so their plan is the one that holds. */
static void adopt_plan(struct setup *setup, const struct run_info *info)
{
    uint64_t count;
    if (!parse_unsigned(run_info_get(info, "passes"), &count) || count == 0 || count > INT32_MAX)
        return;
    const uint32_t later = (uint32_t)(same_text(run_info_get(info, "has_exact"), "1") +
                                      same_text(run_info_get(info, "has_sampling"), "1"));
    if (count > later)
        setup_number_passes(setup, (uint32_t)count - later);
}

/* The ranks check the rest, but only after --before-pass has run. */
static bool check_folder(struct collection *run)
{
    struct run_info stored = {0};
    bool fits = collect_folder_read_info(&run->folder, 1, 0, &stored, &run->error);
    char *difference = fits && stored.keys.count > 0
                           ? identity_difference_on_any_node(&run->identity, &stored)
                           : NULL;
    if (difference)
        fits = FAIL(&run->error, ANOTHER_RUN, run->folder.path, difference);
    if (fits)
        adopt_plan(run->setup, &stored);
    free(difference);
    run_info_free(&stored);
    return fits;
}

static bool look_up(struct collection *run, uint32_t pass, struct stored_pass *stored)
{
    struct job_pass found;
    const bool readable = job_pass_read(&run->folder, pass, &found, &run->error);
    const bool is_complete = job_pass_is_complete(&found);
    *stored = (struct stored_pass){
        .exists = found.saved > 0,
        .is_complete = is_complete,
        .was_skipped = found.saved > 0 && found.saved == found.skipped,
        .status = is_complete ? PASS_COMPLETE : PASS_PARTIAL,
        .duration_ns = is_complete ? found.items[0].duration_ns : 0,
    };
    free(found.items);
    return readable;
}

static bool claim(struct collection *run, uint32_t pass, struct claim **taken)
{
    *taken = claim_take_for_job(run->folder.path, pass, &run->error);
    return *taken != NULL;
}

static void judge(struct collection *run, struct turn *turn)
{
    struct stored_pass first;
    if (turn->planned.is_exact && collect_folder_read_pass(&run->folder, 1, 0, &first, &run->error))
        agreement_judge(run, turn, (uint32_t)first.ranks);
}

static bool await_ranks(struct collection *run, uint32_t pass, struct job_pass *found)
{
    const uint64_t end_ns = clock_now_ns() + STRAGGLERS_NS;
    for (;;) {
        struct run_info first = {0};
        if (collect_folder_read_info(&run->folder, 1, 0, &first, &run->error))
            adopt_plan(run->setup, &first);
        run_info_free(&first);
        const uint32_t last = setup_execution(run->setup, pass).last_pass;
        if (!job_pass_read(&run->folder, last, found, &run->error))
            return false;
        const bool has_all = found->saved > 0 && found->saved == found->ranks;
        const bool is_over = has_all || clock_now_ns() >= end_ns;
        if (is_over && last == pass)
            return true;
        free(found->items);
        if (is_over)
            return job_pass_read(&run->folder, pass, found, &run->error);
        signals_wait(0, LOOK_EVERY_NS);
    }
}

/* Where no rank has ever saved a pass, there is nothing to resume. */
static const char *launcher_advice(int status)
{
    if (status == EXIT_NOT_FOUND || status == EXIT_NOT_EXECUTABLE)
        return "check the name of the command in --launcher, and that it is on PATH";
    return "check that the command in --launcher starts a program on its own, and that the ranks "
           "share this folder";
}

static void judge_outcome(struct collection *run, const struct planned_execution *planned,
                          int status, const struct job_pass *found)
{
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
    char *advice = signal || run->has_passes ? progress_how_to_go_on(run->setup, run->folder.path)
                                             : copy_text(launcher_advice(status));
    message_print(planned->is_optional ? MESSAGE_WARNING : MESSAGE_PROBLEM, "%spass %u: %s; %s",
                  signal ? "interrupted in " : "", planned->first_pass, fates, advice);
    free(advice);
    free(fates);
    run->cannot_run_again = status != 0;
    if (signal)
        run->exit_status = EXIT_SIGNAL_BASE + signal;
    else if (!planned->is_optional && casualties_exit_status(found))
        run->exit_status = casualties_exit_status(found);
    else if (!planned->is_optional || found->saved == 0)
        run->exit_status = status || found->saved ? status : EXIT_OWN_FAILURE;
}

/* With an obstacle, the ranks only store it. */
static bool launch_ranks(struct collection *run, struct turn *turn)
{
    const struct planned_execution *planned = &turn->planned;
    const struct launch launch = {run->options, run->folder.path, planned->first_pass,
                                  planned->is_exact ? turn->budget_ns : FOREVER_NS, turn->obstacle};
    int status = 0;
    struct job_pass found = {0};
    const bool ran = launch_command_run(&launch, run->input, &status, &run->error) &&
                     await_ranks(run, launch.pass, &found);
    run->has_passes |= found.saved > 0;
    if (ran)
        judge_outcome(run, planned, status, &found);
    free(found.items);
    return ran;
}

static bool execute(struct collection *run, struct turn *turn)
{
    const bool ran = launch_ranks(run, turn);
    if (ran && run->exit_status == 0)
        driver_note_changed_files(run, turn, &turn->warnings);
    return ran;
}

const struct back_end launcher_back_end = {check_folder, look_up,      claim,
                                           judge,        launch_ranks, execute};
