#include "pa-collect/exact/exact.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/text.h"
#include "pa-collect/code/decode.h"
#include "pa-collect/exact/columns.h"
#include "pa-collect/exact/compare.h"
#include "pa-collect/exact/cost.h"
#include "pa-collect/exact/harvest.h"
#include "pa-collect/exact/regions.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/program.h"
#include "pa-collect/os/signals.h"

#define HOT_SHARE 0.02

struct exact_pass {
    struct instrument instrument;
    struct exact_request request;
    struct code_objects *objects;
    struct native_run native;
    struct valgrind valgrind;
    struct cost_estimate cost;
    struct dump_plan dumps;
    struct cache_shape caches[CACHE_COUNT];
    const char *no_simulation; /* why not, or NULL */
    const char *obstacle;
    struct scratch scratch;
    struct supervised_run run;
    struct arena texts;
};

static const char *duration(struct exact_pass *pass, uint64_t duration_ns)
{
    return arena_adopt(&pass->texts, message_duration(duration_ns));
}

static const char *with_command(struct exact_pass *pass, const char *reason)
{
    return arena_format(&pass->texts, "%s; then run: %s", reason, pass->request.how_to_get);
}

static uint64_t expected_ns(const struct instrument *self)
{
    const struct exact_pass *pass = (const struct exact_pass *)self;
    return pass->dumps.expected_ns +
           (pass->no_simulation ? pass->cost.plain_ns : pass->cost.simulated_ns);
}

static const char *judge_simulation(struct exact_pass *pass)
{
    if (!valgrind_machine_caches(pass->caches))
        return "the kernel does not say what caches this machine has";
    if (pass->cost.simulated_ns <= pass->request.budget_ns)
        return NULL;
    char *info = run_file_path(pass->request.folder, pass->request.pass, pass->request.rank,
                               RUN_INFO_SUFFIX);
    return arena_format(
        &pass->texts,
        "that would take about %s, and the budget is %s; to get them, remove %s and run: %s",
        duration(pass, pass->cost.simulated_ns), duration(pass, pass->request.budget_ns),
        (char *)arena_adopt(&pass->texts, info), pass->request.how_to_get);
}

static const char *judge_cost(struct exact_pass *pass)
{
    const struct cost_estimate *cost = &pass->cost;
    if (pass->request.budget_ns != FOREVER_NS && cost->avx512_share > HOT_SHARE)
        return arena_format(
            &pass->texts,
            "%.0f%% of the samples are in AVX-512 or AMX code, which Valgrind cannot run; build "
            "the program with -mno-avx512f, or make its library pick AVX2, and measure that",
            100 * cost->avx512_share);
    if (cost->plain_ns <= pass->request.budget_ns)
        return NULL;
    const char *hint = cost->fma_ns > cost->plain_ns / 2
                           ? " (far less under 3.23 or later, which is quicker on FMA)"
                           : "";
    return arena_format(
        &pass->texts,
        "it would take about %s under Valgrind%s, and the budget is %s; to get it, run: %s",
        duration(pass, cost->plain_ns), hint, duration(pass, pass->request.budget_ns),
        pass->request.how_to_get);
}

static const char *judge(struct exact_pass *pass)
{
    struct error error;
    if (decoder_obstacle())
        return decoder_obstacle();
    if (program_changes_user(pass->request.program))
        return "Valgrind cannot run a setuid program; measure a copy that is not setuid";
    if (!valgrind_find(&pass->valgrind, &error))
        return with_command(pass, error.text);
    if (!native_read(&pass->native, pass->request.folder, pass->request.pass, pass->request.rank,
                     pass->objects, &error))
        return with_command(
            pass, arena_format(&pass->texts, "it needs the earlier passes, and %s; let them finish",
                               error.text));
    pass->cost = cost_judge(&pass->native, &pass->valgrind);
    pass->no_simulation = judge_simulation(pass);
    pass->dumps = exact_regions_plan(
        &pass->native, amount_less(pass->request.budget_ns, expected_ns(&pass->instrument)));
    return judge_cost(pass);
}

static const char *obstacle(const struct instrument *self)
{
    return ((const struct exact_pass *)self)->obstacle;
}

static bool prepare(struct instrument *self, struct execution *execution, struct error *error)
{
    struct exact_pass *pass = (struct exact_pass *)self;
    if (pass->no_simulation)
        warnings_add(&execution->warnings, "cache and branch misses are not simulated: %s",
                     pass->no_simulation);
    if (!scratch_open(&pass->scratch, pass->request.folder, error))
        return false;
    const struct valgrind_request command = {.command = pass->request.command,
                                             .scratch = pass->scratch.path,
                                             .caches = pass->no_simulation ? NULL : pass->caches,
                                             .thread_count = pass->native.threads.count};
    execution->arguments = valgrind_arguments(&pass->valgrind, &command, &pass->texts);
    execution->path = execution->arguments[0];
    execution_add_settings(execution, valgrind_settings(&pass->texts));
    struct region_service *marks = &execution->marks;
    marks->settings.logs_threads = true;
    marks->settings.dump_files = pass->dumps.files;
    marks->settings.files_per_dump = pass->dumps.thread_count;
    marks->undumped = &pass->dumps.left_out;
    const struct supervision_request request = {
        .command = pass->request.command,
        .folder = pass->request.folder,
        .scratch = &pass->scratch,
        .expected_ns = expected_ns(self),
        .budget_ns = pass->request.budget_ns,
        .may_stop = pass->request.may_stop,
        .changed_files = pass->native.changed_files,
    };
    supervision_begin(&pass->run, &request, execution);
    return true;
}

static uint64_t supervise(struct instrument *self, struct execution *execution)
{
    (void)execution;
    return supervision_poll(&((struct exact_pass *)self)->run);
}

static bool lingers(struct instrument *self, struct execution *execution)
{
    (void)execution;
    return supervision_lingers(&((struct exact_pass *)self)->run);
}

static bool check_ending(struct exact_pass *pass, struct error *error)
{
    const struct supervised_run *run = &pass->run;
    if (signals_interruption())
        return FAIL(error, "it was interrupted; to get it, run: %s", pass->request.how_to_get);
    if (run->ending == ENDED_OVER_BUDGET)
        return FAIL(error,
                    "the program had not ended within the budget of %s, and was stopped since it "
                    "was writing no file; to get it, run: %s",
                    duration(pass, pass->request.budget_ns), pass->request.how_to_get);
    if (run->ending == ENDED_WITH_SURVIVORS)
        return FAIL(error,
                    "a process outlived the program, so the counts are not whole (it was %s); make "
                    "the program wait for its children",
                    run->writing ? "left running" : "stopped");
    return true;
}

/* Finds the first pass's number of each thread. Says why, if the counts cannot be given by thread.
 */
static char *renumber_threads(const struct native_run *native, const struct thread_table *table,
                              struct census *census, struct exact_rows *rows)
{
    struct thread_list threads = {allocate(table->thread_count, sizeof *threads.items),
                                  table->thread_count};
    for (size_t i = 0; i < threads.count; i++) {
        const struct followed_thread *thread = table->threads[i];
        threads.items[i].creator = thread->creator ? (uint32_t)thread->creator->number : NO_INDEX;
        threads.items[i].ordinal = thread->ordinal;
    }
    uint32_t *matches = native_match_threads(native, &threads);
    bool all_match = threads.count == native->threads.count;
    for (size_t i = 0; i < threads.count; i++)
        all_match &= matches[i] != NO_INDEX;
    bool all_told = true;
    for (size_t i = 0; i < census->visit_count; i++) {
        uint32_t *thread = &census->visits[i].thread;
        all_told &= *thread != NO_INDEX;
        *thread = *thread == NO_INDEX ? NO_INDEX : matches[*thread];
    }
    rows->native_numbers = matches;
    rows->threads_were_told = all_told;
    free(threads.items);
    if (!all_match)
        return format_text(
            "the program made other threads under Valgrind (%zu) than natively (%zu)",
            threads.count, native->threads.count);
    return all_told ? NULL
                    : copy_text("Valgrind gave the numbers of threads that had ended to new ones, "
                                "and so merged their counts");
}

static void describe(const struct exact_pass *pass, const struct supervised_run *run,
                     struct run_info *info)
{
    static const char *const cache_keys[CACHE_COUNT] = {"exact.l1i", "exact.l1d", "exact.llc"};
    run_info_set(info, "exact.valgrind", "%s", pass->valgrind.version);
    run_info_set(info, "exact.expected_ns", "%" PRIu64, expected_ns(&pass->instrument));
    run_info_set(info, "exact.cpu_ns", "%" PRIu64, run->cpu_ns);
    run_info_set(info, "exact.elapsed_ns", "%" PRIu64, run->elapsed_ns);
    for (size_t i = 0; !pass->no_simulation && i < CACHE_COUNT; i++)
        run_info_set(info, cache_keys[i], "%" PRIu64 " %" PRIu64 " %" PRIu64, pass->caches[i].bytes,
                     pass->caches[i].ways, pass->caches[i].line_bytes);
}

static void conclude(const struct exact_pass *pass, const struct supervised_run *run,
                     struct census *census, struct warnings *warnings, struct pass_output *output)
{
    const struct native_run *native = &pass->native;
    census_find_spinning(census);
    char *other_work = compare_find_unwritten_file(native, run->watch);
    if (!other_work)
        other_work = compare_find_other_work(native, census, !pass->no_simulation, run->cpu_ns);
    struct exact_rows rows = {.run = run, .was_simulated = !pass->no_simulation};
    char *merged = renumber_threads(native, &run->execution->threads, census, &rows);
    if (!merged)
        merged = compare_find_moved_work(native, census);
    if (other_work)
        warnings_add(warnings,
                     "rates from exact counts are withheld, because the program did other "
                     "work under Valgrind: %s",
                     other_work);
    if (merged)
        warnings_add(warnings, "exact counts are given for the whole process only, because %s",
                     merged);
    if (native->total_samples == 0 && native->user_ns > SECOND_NS / 10)
        warnings_add(warnings,
                     "with no samples, little shows whether the program did the same work "
                     "under Valgrind; run it with sampling to have that checked");
    run_info_set(&output->info, "parameter.exact_same_work", "%d", !other_work);
    describe(pass, run, &output->info);
    rows.threads = merged ? NULL : &native->threads;
    columns_write_counts(census, &rows, output);
    exact_regions_warn(run, rows.threads_were_told, warnings);
    free(rows.native_numbers);
    columns_write_executed(census, native, output);
    free(other_work);
    free(merged);
}

static void write_pass(struct instrument *self, struct execution *execution, size_t number,
                       struct pass_output *output)
{
    (void)number;
    struct exact_pass *pass = (struct exact_pass *)self;
    struct supervised_run *run = &pass->run;
    supervision_end(run);
    struct error error;
    struct census census = {.objects = pass->objects};
    if (check_ending(pass, &error) && harvest(&pass->scratch, run, &census, &error))
        conclude(pass, run, &census, &execution->warnings, output);
    else
        pass_output_skip(output, "%s", error.text);
    if (output->skipped && run->writing && (execution->failure || !execution->child.ended))
        warnings_add(&execution->warnings,
                     "the program did not finish under Valgrind, and %s; check its files",
                     run->writing);
    census_free(&census);
}

static void free_exact(struct instrument *self)
{
    struct exact_pass *pass = (struct exact_pass *)self;
    supervised_run_free(&pass->run);
    scratch_close(&pass->scratch);
    names_free(&pass->dumps.left_out);
    native_free(&pass->native);
    code_objects_free(pass->objects);
    free(pass->valgrind.path);
    arena_free(&pass->texts);
    free(pass);
}

struct instrument *exact_new(const struct exact_request *request)
{
    static const struct instrument_type type = {.obstacle = obstacle,
                                                .expected_ns = expected_ns,
                                                .prepare = prepare,
                                                .poll = supervise,
                                                .lingers = lingers,
                                                .write = write_pass,
                                                .free = free_exact};
    struct exact_pass *pass = allocate(1, sizeof *pass);
    pass->instrument.type = &type;
    pass->request = *request;
    pass->objects = code_objects_new();
    pass->obstacle = judge(pass);
    return &pass->instrument;
}
