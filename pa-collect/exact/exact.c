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
#include "pa-collect/exact/rerun.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/program.h"
#include "pa-collect/os/signals.h"
#include "pa-collect/run/progress.h"

#define HOT_SHARE 0.02

struct exact_pass {
    const struct setup *setup;
    const char *folder;
    uint64_t budget_ns;
    struct code_objects *objects;
    struct native_run native;
    struct valgrind valgrind;
    struct cost_estimate cost;
    struct dump_plan dumps;
    struct cache_shape caches[CACHE_COUNT];
    const char *no_simulation; /* why not, or NULL */
    const char *obstacle;
    const char *rerun;
    struct arena texts;
};

static const char *duration(struct exact_pass *pass, uint64_t duration_ns)
{
    return arena_adopt(&pass->texts, progress_duration(duration_ns));
}

static const char *with_command(struct exact_pass *pass, const char *reason)
{
    return arena_format(&pass->texts, "%s; then run: %s", reason, pass->rerun);
}

static const char *judge_simulation(struct exact_pass *pass)
{
    if (!valgrind_machine_caches(pass->caches))
        return "the kernel does not say what caches this machine has";
    if (pass->cost.simulated_ns <= pass->budget_ns)
        return NULL;
    char *info = run_file_path(pass->folder, pass->setup->exact_pass, pass->setup->machine.job.rank,
                               RUN_INFO_SUFFIX);
    return arena_format(
        &pass->texts,
        "that would take about %s, and the budget is %s; to get them, remove %s and run: %s",
        duration(pass, pass->cost.simulated_ns), duration(pass, pass->budget_ns),
        (char *)arena_adopt(&pass->texts, info), pass->rerun);
}

static const char *judge_cost(struct exact_pass *pass)
{
    const struct cost_estimate *cost = &pass->cost;
    if (pass->budget_ns != FOREVER_NS && cost->avx512_share > HOT_SHARE)
        return arena_format(
            &pass->texts,
            "%.0f%% of the samples are in AVX-512 or AMX code, which Valgrind cannot run; build "
            "the program with -mno-avx512f, or make its library pick AVX2, and measure that",
            100 * cost->avx512_share);
    if (cost->plain_ns <= pass->budget_ns)
        return NULL;
    const char *hint = cost->fma_ns > cost->plain_ns / 2
                           ? " (far less under 3.23 or later, which is quicker on FMA)"
                           : "";
    return arena_format(
        &pass->texts,
        "it would take about %s under Valgrind%s, and the budget is %s; to get it, run: %s",
        duration(pass, cost->plain_ns), hint, duration(pass, pass->budget_ns), pass->rerun);
}

static const char *judge(struct exact_pass *pass)
{
    const struct setup *setup = pass->setup;
    struct error error;
    if (decoder_obstacle())
        return decoder_obstacle();
    if (program_changes_user(setup->program))
        return "Valgrind cannot run a setuid program; measure a copy that is not setuid";
    if (!valgrind_find(&pass->valgrind, &error))
        return with_command(pass, error.text);
    if (!native_read(&pass->native, pass->folder, setup->pass_count, setup->machine.job.rank,
                     pass->objects, &error))
        return with_command(
            pass, arena_format(&pass->texts, "it needs the earlier passes, and %s; let them finish",
                               error.text));
    pass->cost = cost_judge(&pass->native, &pass->valgrind);
    pass->no_simulation = judge_simulation(pass);
    pass->dumps =
        exact_regions_plan(&pass->native, amount_less(pass->budget_ns, exact_expected_ns(pass)));
    return judge_cost(pass);
}

struct exact_pass *exact_prepare(const struct setup *setup, const char *folder, uint64_t budget_ns)
{
    struct exact_pass *pass = allocate(1, sizeof *pass);
    pass->setup = setup;
    pass->folder = folder;
    pass->budget_ns = budget_ns;
    pass->objects = code_objects_new();
    pass->rerun = arena_adopt(&pass->texts, rerun_command(setup->options, folder));
    pass->obstacle = judge(pass);
    return pass;
}

const char *exact_obstacle(const struct exact_pass *pass)
{
    return pass->obstacle;
}

uint64_t exact_expected_ns(const struct exact_pass *pass)
{
    return pass->dumps.expected_ns +
           (pass->no_simulation ? pass->cost.plain_ns : pass->cost.simulated_ns);
}

static bool run_valgrind(struct exact_pass *pass, struct replayed_input *input,
                         struct scratch *scratch, struct supervised_run *run, struct error *error)
{
    const struct setup *setup = pass->setup;
    const struct valgrind_request command = {.command = setup->options->command,
                                             .scratch = scratch->path,
                                             .caches = pass->no_simulation ? NULL : pass->caches,
                                             .thread_count = pass->native.threads.count};
    const struct supervision_request request = {
        .setup = setup,
        .folder = pass->folder,
        .arguments = valgrind_arguments(&pass->valgrind, &command, &pass->texts),
        .settings = valgrind_settings(setup->cores ? cores_openmp_settings(setup->cores) : NULL,
                                      &pass->texts),
        .input = input,
        .scratch = scratch,
        .expected_ns = exact_expected_ns(pass),
        .budget_ns = pass->budget_ns,
        .dumps = &pass->dumps,
        .changed_files = pass->native.changed_files,
    };
    if (!supervise(&request, run, error))
        return false;
    if (signals_interruption())
        return FAIL(error, "it was interrupted; to get it, run: %s", pass->rerun);
    if (run->ending == ENDED_OVER_BUDGET)
        return FAIL(error,
                    "the program had not ended within the budget of %s, and was stopped since it "
                    "was writing no file; to get it, run: %s",
                    duration(pass, pass->budget_ns), pass->rerun);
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
    run_info_set(info, "exact.expected_ns", "%" PRIu64, exact_expected_ns(pass));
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
    char *merged = renumber_threads(native, &run->threads, census, &rows);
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

int exact_run(struct exact_pass *pass, struct replayed_input *input, struct warnings *warnings,
              struct pass_output *output)
{
    if (pass->obstacle) {
        pass_output_skip(output, "%s", pass->obstacle);
        return 0;
    }
    if (pass->no_simulation)
        warnings_add(warnings, "cache and branch misses are not simulated: %s",
                     pass->no_simulation);
    struct error error;
    struct scratch scratch = {0};
    struct supervised_run run = {0};
    struct census census = {.objects = pass->objects};
    const bool ran = scratch_open(&scratch, pass->folder, &error) &&
                     run_valgrind(pass, input, &scratch, &run, &error);
    run.child.exit_status = collect_options_failure(pass->setup->options, &run.child);
    if (ran && harvest(&scratch, &run, &census, &error))
        conclude(pass, &run, &census, warnings, output);
    else
        pass_output_skip(output, "%s", error.text);
    if (output->skipped && run.writing && run.child.exit_status != 0)
        warnings_add(warnings, "the program did not finish under Valgrind, and %s; check its files",
                     run.writing);
    const int exit_status = run.child.exit_status;
    census_free(&census);
    supervised_run_free(&run);
    scratch_close(&scratch);
    return exit_status;
}

void exact_free(struct exact_pass *pass)
{
    if (!pass)
        return;
    names_free(&pass->dumps.left_out);
    native_free(&pass->native);
    code_objects_free(pass->objects);
    free(pass->valgrind.path);
    arena_free(&pass->texts);
    free(pass);
}
