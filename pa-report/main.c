/* pa-report: read, analyse, write. */
#include <unistd.h>

#include "core/util/heap.h"
#include "core/util/output_file.h"
#include "core/util/text.h"
#include "pa-report/analyse/compare/gate.h"
#include "pa-report/cli/anonymous.h"
#include "pa-report/cli/default_output.h"
#include "pa-report/cli/reports.h"
#include "pa-report/cli/status_line.h"
#include "pa-report/read/encoding.h"
#include "pa-report/read/links.h"

enum exit_status { EXIT_DONE, EXIT_BAD_INPUT, EXIT_USAGE, EXIT_BREACH };

enum { MOST_MISSING_PASS_LINES = 3 };

/* `run` is NULL unless the line must say which of several it is about. */
static void say(const char *label, const char *run, const char *text)
{
    AUTO_FREE char *printable = printable_copy(text);
    fprintf(stderr, "pa-report: %s%s%s%s\n", label, run ? run : "", run ? ": " : "", printable);
}

static bool lacks_many_passes(const struct report *report)
{
    return report->analysis->joined.missing_pass_count > MOST_MISSING_PASS_LINES;
}

/* Whether the Summary, which starts by saying that a run is partial, shares the screen. */
static bool shows_summary(const struct report_set *set, const struct options *options)
{
    for (size_t i = 0; i < options->output_count; i++)
        if (!options->outputs[i].path && options->outputs[i].format == FORMAT_TEXT &&
            options->outputs[i].table == TABLE_VALUES)
            return set->count == 1 && !set->items->template->is_survey && isatty(STDOUT_FILENO) &&
                   isatty(STDERR_FILENO);
    return false;
}

static void print_notes(const struct report_set *set, bool skips_first_partial)
{
    size_t count;
    AUTO_FREE struct shared_note *notes = report_set_notes(set, &count);
    for (size_t i = 0; i < count; i++) {
        const struct shared_note *shared = &notes[i];
        const enum note_kind kind = shared->note->kind;
        if (kind != NOTE_WARNING && (kind != NOTE_MISSING_PASS || lacks_many_passes(shared->first)))
            continue;
        if (skips_first_partial && shared->note->is_partial) {
            skips_first_partial = false;
            continue;
        }
        AUTO_FREE char *runs = shared_note_runs(set, shared);
        say(kind == NOTE_WARNING ? "warning: " : "", set->count > 1 ? runs : NULL,
            shared->note->text);
    }
}

static void print_gaps(const struct report *report, const char *run)
{
    const struct joined *joined = &report->analysis->joined;
    if (report->hot_regions->count && report->hot_regions->items[0].selected_samples <= 0)
        say("warning: ", run,
            "the filters select no sample; --table hotspots without them shows what there is");
    if (!lacks_many_passes(report))
        return;
    AUTO(text_free) struct text names = {0};
    for (size_t i = 0; i < joined->missing_pass_count; i++)
        text_add_item(&names, ", ", joined->missing_passes[i].name);
    text_add(&names, "; the Quality sheet says what each would add");
    say("missing passes: ", run, names.data);
}

/* The first run's stands for all. */
static void print_advice(const struct run *run)
{
    for (size_t i = 0; i < run->note_count; i++)
        if (run->notes[i].kind == NOTE_ADVICE)
            say("", NULL, run->notes[i].text);
}

static bool write_reports(struct options *options, const struct report_set *set,
                          struct error *error)
{
    const bool were_named = options->output_count > 0;
    struct arena *arena = &set->items[0].analysis->run->arena;
    const char *taken = NULL;
    if (!were_named) {
        *APPEND(options->outputs, options->output_count) =
            default_output(arena, set->file_stem, &taken);
        APPEND(options->outputs, options->output_count)->format = FORMAT_TEXT;
    }
    for (size_t i = 0; i < options->output_count; i++)
        if (options->outputs[i].path &&
            !output_link_check(options->outputs[i].path, were_named, options->inputs,
                               options->input_count, error))
            return false;
    if (!outputs_write(set, options->outputs, options->output_count, error))
        return false;
    status_line_end();
    print_notes(set, shows_summary(set, options));
    for (size_t i = 0; i < set->count; i++)
        print_gaps(&set->items[i], set->count > 1 ? set->items[i].analysis->run->label : NULL);
    print_advice(set->items[0].analysis->run);
    if (taken)
        say("warning: ", taken,
            "it was left alone, since Cyclebook did not write it, or it was saved again since");
    for (size_t i = 0; i < options->output_count; i++)
        if (options->outputs[i].path)
            say("wrote ", NULL, options->outputs[i].path);
    return true;
}

/* False if a margin is badly given. */
static bool run_gate(struct gate *gate, const struct options *options, const struct report_set *set,
                     struct error *error)
{
    if (options->runs.compare)
        return gate_check_regressions(gate, set->comparison, options->margins,
                                      options->margin_count, error);
    for (const struct report *report = set->items; report < set->items + set->count; report++)
        gate_check_thresholds(gate,
                              &(struct compared_run){report->analysis, report->selected,
                                                     report->hot_regions, report->loops},
                              report->template->by_group, set->count > 1);
    return true;
}

/* The reasons come last, where a log ends. */
static enum exit_status print_gate(const struct gate *gate, struct error *error)
{
    for (enum gate_outcome outcome = GATE_REMARK; outcome <= GATE_VOID; outcome++)
        for (size_t i = 0; i < gate->line_count; i++)
            if (gate->lines[i].outcome == outcome)
                say("", NULL, gate->lines[i].text);
    if (gate->outcome == GATE_BREACH)
        return EXIT_BREACH;
    if (gate->outcome != GATE_REMARK) {
        error_set(error, "the check could not be made, so it did not pass");
        return EXIT_BAD_INPUT;
    }
    fprintf(stderr, "pa-report: the check passed; it judged %zu figure%s\n", gate->judged,
            gate->judged == 1 ? "" : "s");
    return EXIT_DONE;
}

static enum exit_status deliver(struct options *options, const struct report_set *set,
                                struct error *error)
{
    AUTO(gate_free) struct gate gate = {0};
    enum exit_status status = EXIT_DONE;
    if (options->check && !run_gate(&gate, options, set, error))
        status = EXIT_USAGE;
    else if (!write_reports(options, set, error))
        status = EXIT_BAD_INPUT;
    else if (options->check)
        status = print_gate(&gate, error);
    return status;
}

/* What feeds it may be a program that is still running, and writing to the same terminal. */
static bool reads_standard_input(const struct options *options)
{
    for (size_t i = 0; i < options->input_count; i++)
        if (same_text(options->inputs[i], "-"))
            return true;
    return false;
}

static enum exit_status run_report(struct options *options, struct error *error)
{
    AUTO(runs_free) struct runs runs = {0};
    AUTO(reports_free) struct reports reports = {0};
    enum exit_status status = EXIT_BAD_INPUT;
    status_line_say("reading");
    if (!reads_standard_input(options))
        status_line_start();
    if (runs_read(&runs, options->inputs, options->input_count, &options->runs, &options->reading,
                  error)) {
        if (options->reading.is_anonymous)
            anonymise(&runs, options);
        status_line_say("analysing");
        const enum analysis_result result = reports_make(&reports, &runs, options, error);
        if (result == ANALYSIS_BAD_SETTING)
            status = EXIT_USAGE;
        else if (result == ANALYSIS_DONE)
            status = deliver(options, &reports.set, error);
    }
    status_line_end();
    return status;
}

int main(int argc, char **argv)
{
    memory_on_exhaustion("pa-report", EXIT_BAD_INPUT);
    output_file_remove_on_signal();
    heap_return_large_blocks();
    text_file_use_finder(encoding_find);
    AUTO(options_free) struct options options = {0};
    struct error error;
    const enum options_result parsed = options_parse(&options, argc, argv, &error);
    const enum exit_status status = parsed == OPTIONS_RUN      ? run_report(&options, &error)
                                    : parsed == OPTIONS_BAD    ? EXIT_USAGE
                                    : parsed == OPTIONS_FAILED ? EXIT_BAD_INPUT
                                                               : EXIT_DONE;
    if (status != EXIT_DONE && status != EXIT_BREACH)
        say("", NULL, error.text);
    if (parsed == OPTIONS_BAD)
        fputs("Try 'pa-report --help'.\n", stderr);
    return (int)status;
}
