#include "pa-collect/run/progress.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/memory.h"
#include "core/text.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/exit_status.h"
#include "pa-collect/os/signals.h"
#include "pa-collect/sample/sampling.h"

char *progress_duration(uint64_t duration_ns)
{
    const double seconds = ceil((double)duration_ns / (double)SECOND_NS);
    if (seconds < 100)
        return format_text("%.0f s", seconds);
    if (seconds < 100 * 60)
        return format_text("%.0f min", seconds / 60);
    return format_text("%.1f h", seconds / 3600);
}

void progress_add_pass(struct progress *progress, const struct setup *setup, uint32_t pass)
{
    *APPEND(progress->passes, progress->to_run) = pass;
    const enum pass_kind kind = setup_pass_kind(setup, pass);
    progress->native_runs +=
        kind == PASS_COUNTING || (kind == PASS_SAMPLING && !sampling_obstacle(setup));
}

static bool includes_exact(const struct progress *progress, const struct setup *setup)
{
    return progress->passes[progress->to_run - 1] == setup->exact_pass;
}

static void announce_attaching(const struct collect_options *options, const char *folder)
{
    char *length = options->duration_ns
                       ? format_text("for %g s", clock_seconds(options->duration_ns))
                       : copy_text("until it ends or you press Ctrl-C");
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
    const bool may_add_one = includes_exact(progress, setup);
    const size_t runs = progress->native_runs + may_add_one;
    if (runs == 0)
        return;
    char *times = runs == 1 ? copy_text(may_add_one ? "at most once" : "once")
                            : format_text("%s%zu times", may_add_one ? "up to " : "", runs);
    message_print(MESSAGE_PROGRESS, "will run %s %s (model %s, level %s), saving to %s",
                  options->command[0], times, setup->model->name, level_names[options->level],
                  folder);
    free(times);
    if (options->one_run && setup->counting_passes > 1)
        message_print(MESSAGE_PROGRESS, "%u sets of events take turns, so counts are scaled",
                      setup->counting_passes);
    if (runs > 1 && output_is_kept())
        message_print(MESSAGE_PROGRESS, "the file on standard output gets the output of every run");
    if (runs > 1 && setup->counting_passes == 1)
        message_print(MESSAGE_PROGRESS, "if it must run only once, use --one-run");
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
    if (setup->no_counters && progress->passes[0] <= setup->counting_passes)
        message_print(MESSAGE_PROGRESS, "counting each thread's times and page faults only: %s",
                      setup->no_counters);
    if (setup->plan.sockets.left_out && progress->passes[0] <= setup->counting_passes)
        message_print(MESSAGE_PROGRESS, "left out: %s", setup->plan.sockets.left_out);
}

void progress_begin_pass(struct progress *progress, const struct setup *setup, uint32_t pass,
                         uint64_t exact_ns)
{
    static const char *const labels[] = {
        [PASS_COUNTING] = "", [PASS_SAMPLING] = " (sampling)", [PASS_EXACT] = " (exact counts)"};
    const enum pass_kind kind = setup_pass_kind(setup, pass);
    const size_t done = progress->begun++;
    if (done == 0)
        progress->start_ns = clock_now_ns();
    if (setup_run_count(setup) == 1 || setup->options->as_rank)
        return;
    uint64_t left_ns = exact_ns;
    if (kind != PASS_EXACT && done > 0)
        left_ns = (clock_now_ns() - progress->start_ns) / done * (progress->native_runs - done);
    struct text line = {0};
    text_add(&line, "pass %u of %u%s", pass, setup->pass_count, labels[kind]);
    if (left_ns > 0) {
        char *left = progress_duration(left_ns);
        text_add(&line, ", about %s left%s", left,
                 kind != PASS_EXACT && includes_exact(progress, setup) ? " before the exact pass"
                                                                       : "");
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

char *progress_failure(const struct pass_result *result)
{
    const int signal = result->child.fatal_signal;
    return signal ? format_text("the program died of signal %d (%s)", signal, strsignal(signal))
                  : format_text("the program exited with status %d", result->exit_status);
}

void progress_explain_stop(const struct pass_result *result, const char *folder, bool was_saved)
{
    char *cause = result->status == PASS_PARTIAL
                      ? format_text("interrupted (%s)", strsignal(signals_interruption()))
                      : progress_failure(result);
    if (was_saved)
        message_print(MESSAGE_PROBLEM,
                      "%s; pass %u is saved in %s as %s, and --resume would redo it%s", cause,
                      result->pass, folder, pass_status_names[result->status],
                      result->status == PASS_FAILED && !result->child.fatal_signal
                          ? " (with --accept-exit, if that status is no failure)"
                          : "");
    else
        message_print(MESSAGE_PROBLEM, "%s; the earlier attempt at pass %u stays in %s", cause,
                      result->pass, folder);
    free(cause);
}

int progress_explain_interruption(uint32_t pass, const char *folder)
{
    const int signal = signals_interruption();
    message_print(MESSAGE_PROBLEM, "interrupted (%s) before pass %u; go on with --resume -o %s",
                  strsignal(signal), pass, folder);
    return EXIT_SIGNAL_BASE + signal;
}
