#include "pa-collect/run/progress.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/exit_status.h"
#include "pa-collect/os/signals.h"

void progress_add(struct progress *progress, const struct planned_execution *planned)
{
    progress->executions = reallocate(progress->executions, progress->to_run + 1, sizeof *planned);
    progress->executions[progress->to_run++] = *planned;
}

void progress_drop_from(struct progress *progress, uint32_t pass)
{
    while (progress->to_run > 0 && progress->executions[progress->to_run - 1].first_pass >= pass)
        progress->to_run--;
}

/* Those that run the program at its own speed. */
static size_t count_native_runs(const struct progress *progress, const struct setup *setup)
{
    const bool can_sample = !setup_sampler(setup).obstacle;
    size_t count = 0;
    for (size_t i = 0; i < progress->to_run; i++)
        count += progress->executions[i].group_count > 0 ||
                 (progress->executions[i].samples && can_sample);
    return count;
}

static bool includes_exact(const struct progress *progress)
{
    return progress->executions[progress->to_run - 1].is_exact;
}

static void announce_attaching(const struct collect_options *options, const char *folder)
{
    char *length = options->duration_ns
                       ? format_text("for %g s", clock_seconds(options->duration_ns))
                       : copy_text("until it ends or you press Ctrl-C");
    if (options->attach_all)
        message_print(MESSAGE_PROGRESS, "will sample %zu processes %s, saving to %s",
                      options->attach_all->count,
                      options->duration_ns ? length : "until you press Ctrl-C", folder);
    else
        message_print(MESSAGE_PROGRESS, "will sample process %u (%s) %s, saving to %s",
                      options->attach_pid, options->command[0], length, folder);
    free(length);
}

static bool output_is_kept(void)
{
    struct stat status;
    return fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
}

static void announce_runs(const struct progress *progress, const struct setup *setup,
                          const char *folder)
{
    const struct collect_options *options = setup->options;
    const bool may_add_one = includes_exact(progress);
    const size_t runs = count_native_runs(progress, setup) + may_add_one;
    if (runs == 0)
        return;
    char *times = runs == 1 ? copy_text(may_add_one ? "at most once" : "once")
                            : format_text("%s%zu times", may_add_one ? "up to " : "", runs);
    message_print(MESSAGE_PROGRESS, "will run %s %s (model %s, level %s), saving to %s",
                  options->command[0], times, setup->model->name, level_names[options->level],
                  folder);
    free(times);
    if (progress->executions[0].group_count > 1)
        message_print(
            MESSAGE_PROGRESS,
            "%u groups of events take turns, so counts are scaled; --rerun gives each a run",
            setup->counting_passes);
    if (runs > 1 && output_is_kept())
        message_print(MESSAGE_PROGRESS, "the file on standard output gets the output of every run");
    if (options->has_exact_options && options->exact == EXACT_AUTO && !options->may_rerun)
        message_print(MESSAGE_WARNING, "there is no exact pass, since that would run the program "
                                       "again; add --rerun to allow it");
}

void progress_announce(const struct progress *progress, const struct setup *setup,
                       const char *folder)
{
    const struct collect_options *options = setup->options;
    if (options->as_rank)
        return;
    if (progress->to_run == 0) {
        message_print(MESSAGE_PROGRESS, "nothing is left to run: %s is complete in %s",
                      options->only_pass ? "that pass" : "every pass", folder);
        return;
    }
    if (options->attach_pid) {
        announce_attaching(options, folder);
        return;
    }
    announce_runs(progress, setup, folder);
    if (getenv("HPM_EVENT_SET"))
        message_print(MESSAGE_PROGRESS, "HPM_EVENT_SET is not needed: the passes replace a run for "
                                        "each set, and --level or --events choose what is counted");
    if (setup->no_counters && progress->executions[0].group_count > 0)
        message_print(MESSAGE_PROGRESS, "no hardware event is counted: %s", setup->no_counters);
    if (setup->plan.sockets.left_out && progress->executions[0].group_count > 0)
        message_print(MESSAGE_PROGRESS, "left out: %s", setup->plan.sockets.left_out);
}

void progress_begin(struct progress *progress, const struct setup *setup,
                    const struct planned_execution *planned, uint64_t exact_ns)
{
    static const char *const labels[] = {
        [PASS_COUNTING] = "", [PASS_SAMPLING] = " (sampling)", [PASS_EXACT] = " (exact counts)"};
    const uint32_t pass = planned->first_pass;
    const enum pass_kind kind = setup_pass_kind(setup, pass);
    const size_t done = progress->begun++;
    if (done == 0)
        progress->start_ns = clock_now_ns();
    if (setup_execution(setup, 1).last_pass == setup->pass_count || setup->options->as_rank)
        return;
    uint64_t left_ns = exact_ns;
    if (kind != PASS_EXACT && done > 0)
        left_ns = (clock_now_ns() - progress->start_ns) / done *
                  amount_less(count_native_runs(progress, setup), done);
    struct text line = {0};
    text_add(&line, "pass %u of %u%s", pass, setup->pass_count, labels[kind]);
    if (left_ns > 0) {
        char *left = message_duration(left_ns);
        text_add(&line, ", about %s left%s", left,
                 kind != PASS_EXACT && includes_exact(progress) ? " before the exact pass" : "");
        free(left);
    }
    message_print(MESSAGE_PROGRESS, "%s", line.data);
    free(line.data);
}

void progress_explain_skip(enum pass_kind kind, const char *reason, bool program_ran)
{
    if (program_ran)
        message_print(MESSAGE_WARNING, "the %s pass is lost: %s", pass_kind_names[kind], reason);
    else
        message_print(MESSAGE_PROGRESS, "the %s pass is skipped: %s", pass_kind_names[kind],
                      reason);
}

char *progress_failure(const struct child *child)
{
    const int signal = child->fatal_signal;
    return signal ? format_text("the program died of signal %d (%s)", signal, strsignal(signal))
                  : format_text("the program exited with status %d", child->exit_status);
}

char *progress_how_to_go_on(const struct setup *setup, const char *folder)
{
    return setup->options->may_rerun
               ? format_text("go on with --resume -o %s", folder)
               : format_text("to measure it anew, use --one-run --resume -o %s", folder);
}

static const char *hint_after_failure(const struct measurement *measurement)
{
    if (measurement->status != PASS_FAILED)
        return "";
    if (measurement->execution.following.method == FOLLOW_PTRACE)
        return " (with --accept-exit, if that is no failure; with --no-ptrace, if it uses ptrace, "
               "a sanitizer or a setuid program)";
    return measurement->execution.child.fatal_signal
               ? ""
               : " (with --accept-exit, if that status is no failure)";
}

void progress_explain_stop(const struct setup *setup, const struct measurement *measurement,
                           const char *folder, bool was_saved)
{
    const uint32_t pass = measurement->planned->first_pass;
    const char *status = pass_status_names[measurement->status];
    char *cause = measurement->status == PASS_PARTIAL
                      ? format_text("interrupted (%s)", strsignal(signals_interruption()))
                      : progress_failure(&measurement->execution.child);
    const bool may_be_accepted =
        measurement->status == PASS_FAILED && !measurement->execution.child.fatal_signal;
    if (!was_saved)
        message_print(MESSAGE_PROBLEM, "%s; the earlier attempt at pass %u stays in %s", cause,
                      pass, folder);
    else if (setup->options->may_rerun)
        message_print(MESSAGE_PROBLEM,
                      "%s; pass %u is saved in %s as %s, and --resume would redo it%s", cause, pass,
                      folder, status, hint_after_failure(measurement));
    else
        message_print(MESSAGE_PROBLEM, "%s; the run is saved in %s as %s%s", cause, folder, status,
                      may_be_accepted ? " (use --accept-exit if that status is no failure)" : "");
    free(cause);
}

int progress_explain_interruption(const struct setup *setup, uint32_t pass, const char *folder)
{
    const int signal = signals_interruption();
    char *advice = progress_how_to_go_on(setup, folder);
    message_print(MESSAGE_PROBLEM, "interrupted (%s) before pass %u; %s", strsignal(signal), pass,
                  advice);
    free(advice);
    return EXIT_SIGNAL_BASE + signal;
}
