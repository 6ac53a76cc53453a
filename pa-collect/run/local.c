#include "pa-collect/run/local.h"

#include <inttypes.h>
#include <stdlib.h>

#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/exit_status.h"
#include "pa-collect/os/signals.h"
#include "pa-collect/run/folder_check.h"
#include "pa-collect/run/measurement.h"
#include "pa-collect/run/misuse.h"
#include "pa-collect/run/pass_info.h"
#include "pa-collect/run/shared_symbols.h"
#include "pa-collect/store/pass_files.h"

/* The passes of one turn, as they are written. */
struct saving {
    struct collection *run;
    const struct turn *turn;
    struct measurement *measurement; /* NULL if the program was not measured */
    struct peer_duties duties;
    char *loss; /* why every pass is lost, or NULL */
    uint64_t changed_files;
    bool has_kept_counts; /* some pass was saved, and not as skipped */
    bool has_lost_all;
};

static uint32_t own_rank(const struct collection *run)
{
    return run->setup->machine.job.rank;
}

bool local_check_folder(struct collection *run)
{
    return folder_check_run(&run->folder, &run->identity, own_rank(run), &run->error);
}

bool local_look_up(struct collection *run, uint32_t pass, struct stored_pass *stored)
{
    return collect_folder_read_pass(&run->folder, pass, own_rank(run), stored, &run->error);
}

static bool claim(struct collection *run, uint32_t pass, struct claim **taken)
{
    *taken = claim_take(run->folder.path, pass, own_rank(run), &run->identity, &run->error);
    return *taken != NULL;
}

void local_judge(struct collection *run, struct turn *turn)
{
    /* --launcher has judged for all of its ranks. */
    const char *verdict = run->options->as_rank;
    if (verdict && *verdict) {
        turn->obstacle = copy_text(verdict);
        turn->is_jobs_obstacle = true;
        return;
    }
    turn->kit = kit_new(&(struct kit_request){run->setup, &turn->planned, run->folder.path,
                                              own_rank(run), turn->budget_ns});
    const char *obstacle = kit_obstacle(turn->kit);
    turn->obstacle = obstacle ? copy_text(obstacle) : NULL;
    turn->expected_ns = turn->expected_ns ? turn->expected_ns : kit_expected_ns(turn->kit);
}

/* A whole pass is never replaced by a broken one. */
static bool is_worth_saving(const struct saving *saving, const struct pass_record *record)
{
    const struct stored_pass *earlier = &saving->turn->earlier;
    const bool is_whole = saving->measurement && saving->measurement->status == PASS_COMPLETE;
    return !earlier->exists || earlier->was_skipped ||
           (is_whole && (saving->has_kept_counts || !record->output->skipped));
}

static bool write_files(const struct saving *saving, const struct pass_record *record)
{
    struct collection *run = saving->run;
    const struct machine *machine = &run->setup->machine;
    struct row_context context = {
        .rank = own_rank(run), .cpu_groups = machine->cpu_groups, .cpu_count = machine->cpu_count};
    if (record->output->row_count > 0 && record->measurement) {
        const struct execution *execution = &record->measurement->execution;
        context.start_ns = execution->threads.threads[0]->start_ns;
        context.loss = record->measurement->loss;
        context.has_intervals = execution->intervals.width_ns != 0;
    }
    struct run_info info = {0};
    pass_info_describe(record, run->setup, &run->identity, &info);
    const struct pass_files files = {run->folder.path,
                                     record->pass,
                                     record->output,
                                     &context,
                                     run->setup->model,
                                     &info,
                                     saving->turn->earlier.exists};
    const bool saved = pass_files_write(&files, &run->error);
    run_info_free(&info);
    run->has_passes |= saved;
    return saved;
}

static void fill_pass(struct saving *saving, uint32_t pass, struct pass_output *output)
{
    struct collection *run = saving->run;
    struct measurement *measurement = saving->measurement;
    const struct planned_execution *planned = &saving->turn->planned;
    if (saving->loss) {
        pass_output_skip(output, "%s", saving->loss);
        return;
    }
    measurement_write(measurement, pass, output);
    if (pass == run->setup->sampling_pass && !output->skipped) {
        run_info_set(&output->info, "sampling.delay_ns", "%" PRIu64, run->options->delay_ns);
        run_info_set(&output->info, "sampling.duration_ns", "%" PRIu64, run->options->duration_ns);
        if (saving->duties.leaves_out_symbols)
            shared_symbols_leave_out(&run->folder, pass, output);
    }
    if (pass == planned->first_pass && !planned->is_exact && output->row_count > 0)
        pass_output_add_estimates(output);
    if (saving->changed_files != NOT_COUNTED)
        run_info_set(&output->info, "changed_files", "%" PRIu64, saving->changed_files);
    if (measurement->status == PASS_COMPLETE && pass == planned->first_pass && !output->skipped)
        earlier_work_compare(&run->work, planned, &measurement->execution.threads, &output->info,
                             &measurement->execution.warnings);
}

static bool save_pass(struct saving *saving, uint32_t pass)
{
    struct pass_output output = {0};
    fill_pass(saving, pass, &output);
    const struct pass_record record = {
        .pass = pass,
        .leads = pass == saving->turn->planned.first_pass,
        .output = &output,
        .measurement = saving->measurement,
        .earlier_warnings = &saving->turn->warnings,
        .duration_ns = clock_now_ns() - saving->turn->start_ns,
    };
    const bool is_kept = is_worth_saving(saving, &record);
    const bool saved = !is_kept || write_files(saving, &record);
    saving->has_kept_counts |= is_kept && !output.skipped;
    saving->has_lost_all &= output.skipped != NULL;
    if (saved && output.skipped)
        progress_explain_skip(setup_pass_kind(saving->run->setup, pass), output.skipped,
                              !saving->turn->obstacle && record.leads);
    pass_output_free(&output);
    return saved;
}

static bool save(struct saving *saving)
{
    const struct planned_execution *planned = &saving->turn->planned;
    saving->has_lost_all = true;
    for (uint32_t pass = planned->first_pass; pass <= planned->last_pass; pass++)
        if (!save_pass(saving, pass))
            return false;
    return true;
}

bool local_skip(struct collection *run, struct turn *turn)
{
    return save(&(struct saving){.run = run, .turn = turn, .loss = turn->obstacle});
}

static void check(struct saving *saving)
{
    struct measurement *measurement = saving->measurement;
    struct execution *execution = &measurement->execution;
    const struct planned_execution *planned = &saving->turn->planned;
    if (planned->is_exact) /* it explains a failure better itself */
        return;
    if (measurement->status == PASS_FAILED && planned->is_optional) {
        char *cause = progress_failure(&execution->child);
        saving->loss = format_text("%s when it was run again; " RESET_ADVICE, cause);
        saving->run->cannot_run_again = true;
        free(cause);
    }
    if (measurement->status != PASS_PARTIAL)
        check_survivors(&execution->threads, &execution->warnings);
    misuse_check_started(&execution->threads, &execution->warnings);
    if (measurement->status == PASS_COMPLETE)
        saving->changed_files =
            driver_note_changed_files(saving->run, saving->turn, &execution->warnings);
}

static int exit_status_after(const struct saving *saving, const struct measurement *measurement)
{
    if (!saving->measurement && !saving->loss)
        return measurement->exit_status;
    const struct child *child = &measurement->execution.child;
    const bool is_accepted = child->ended && !collect_options_failure(saving->run->options, child);
    if (measurement->status == PASS_COMPLETE && is_accepted)
        return 0;
    if (!saving->has_lost_all || (saving->duties.shows_failure && !is_accepted && child->ended))
        return measurement->exit_status;
    return signals_interruption() ? EXIT_SIGNAL_BASE + signals_interruption() : 0;
}

/* --launcher names the ranks that stopped; without it, those that failed name themselves. */
static void explain_stop(const struct saving *saving)
{
    const struct collection *run = saving->run;
    const struct measurement *measurement = saving->measurement;
    if (measurement && measurement->status != PASS_COMPLETE && !saving->has_lost_all &&
        !run->options->as_rank && (measurement->status == PASS_FAILED || own_rank(run) == 0))
        progress_explain_stop(run->setup, measurement, run->folder.path, saving->has_kept_counts);
}

bool local_execute_as(struct collection *run, struct turn *turn, struct peer_duties duties)
{
    struct measurement measurement = {
        .setup = run->setup, .planned = &turn->planned, .kit = turn->kit, .input = run->input};
    struct saving saving = {
        .run = run, .turn = turn, .duties = duties, .changed_files = NOT_COUNTED};
    const bool ran = measurement_take(&measurement, &run->error);
    if (ran) {
        saving.measurement = &measurement;
        check(&saving);
    } else if (turn->planned.is_optional) {
        saving.loss = copy_text(run->error.text);
    }
    const bool is_saveable = ran || saving.loss;
    const bool saved = is_saveable && save(&saving);
    if (saved)
        explain_stop(&saving);
    measurement_await_program(&measurement);
    replayed_input_stop(run->input);
    run->exit_status =
        is_saveable && !saved ? EXIT_OWN_FAILURE : exit_status_after(&saving, &measurement);
    measurement_free(&measurement);
    free(saving.loss);
    return saved;
}

static bool execute(struct collection *run, struct turn *turn)
{
    return local_execute_as(run, turn, (struct peer_duties){0});
}

const struct back_end local_back_end = {local_check_folder, local_look_up, claim,
                                        local_judge,        local_skip,    execute};
