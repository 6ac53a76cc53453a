#include "pa-collect/exact/exact.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-collect/code/decode.h"
#include "pa-collect/exact/columns.h"
#include "pa-collect/exact/compare.h"
#include "pa-collect/exact/executed.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/signals.h"

#define PROGRAM_START_NS (50 * MILLISECOND_NS)
#define LINGERING_NS SECOND_NS

/* The usual times of a run, over the native one. All threads queue for one simulator. */
enum { COUNTING_SLOWDOWN = 2, SIMULATING_SLOWDOWN = 30 };

struct exact_pass {
    struct instrument instrument;
    struct exact_request request;
    const char *obstacle;
    struct code_objects *objects;
    struct native_run native;
    struct region_plan regions;
    struct cache_shape caches[CACHE_COUNT];
    enum logging logging;
    const char *less_simulation; /* than was asked for: why, or NULL */
    uint64_t expected_ns;

    const struct execution *execution;
    struct blocks blocks;
    struct execution_tally tally;
    struct translator *translator;
    struct simulator *simulator;
    struct file_watch *watch;
    uint64_t start_ns;
    uint64_t collector_ns; /* our CPU time at the start, and then during the run */
    uint64_t patience_ns;  /* until when its children are awaited; 0 while the program runs */
    bool was_over_budget;
    struct arena texts;
};

static const char *duration(struct exact_pass *pass, uint64_t duration_ns)
{
    return arena_adopt(&pass->texts, message_duration(duration_ns));
}

static void plan_logging(struct exact_pass *pass)
{
    const uint64_t whole_ns = pass->expected_ns + SIMULATING_SLOWDOWN * pass->native.user_ns;
    pass->logging = LOGGING_WINDOWS;
    if (!cache_shapes_read(pass->caches)) {
        pass->logging = LOGGING_NONE;
        pass->less_simulation = "cache and branch misses are not simulated, because the kernel "
                                "does not say what caches this machine has";
    } else if (pass->request.simulates_all && whole_ns > pass->request.budget_ns) {
        pass->less_simulation = arena_format(
            &pass->texts,
            "last-level misses are not simulated: that would take about %s, and the budget is %s; "
            "--exact always has none",
            duration(pass, whole_ns), duration(pass, pass->request.budget_ns));
    } else if (pass->request.simulates_all) {
        pass->logging = LOGGING_ALL;
        pass->expected_ns = whole_ns;
    }
}

static const char *judge(struct exact_pass *pass)
{
    const struct exact_request *request = &pass->request;
    struct error error;
    if (decoder_obstacle() || request->obstacle)
        return decoder_obstacle() ? decoder_obstacle() : request->obstacle;
    if (!native_read(&pass->native, request->folder, request->pass, request->rank, pass->objects,
                     &error))
        return arena_format(&pass->texts,
                            "it needs the earlier passes, and %s; let them finish; then run: %s",
                            error.text, request->how_to_get);
    pass->expected_ns =
        pass->native.elapsed_ns + pass->native.program_count * PROGRAM_START_NS +
        (COUNTING_SLOWDOWN - 1) * amount_min(pass->native.elapsed_ns, pass->native.user_ns);
    if (pass->expected_ns > request->budget_ns)
        return arena_format(&pass->texts,
                            "it would take about %s, and the budget is %s; to get it, run: %s",
                            duration(pass, pass->expected_ns), duration(pass, request->budget_ns),
                            request->how_to_get);
    plan_logging(pass);
    pass->regions = exact_regions_plan(&pass->native, request->budget_ns - pass->expected_ns);
    pass->expected_ns += pass->regions.expected_ns;
    return NULL;
}

static const char *obstacle(const struct instrument *self)
{
    return ((const struct exact_pass *)self)->obstacle;
}

static uint64_t expected_ns(const struct instrument *self)
{
    return ((const struct exact_pass *)self)->expected_ns;
}

#ifdef HAVE_TRANSLATOR

static uint32_t context_of(void *owner, const struct followed_thread *thread)
{
    const struct region_service *marks = &((const struct exact_pass *)owner)->execution->marks;
    table_offset context = 0;
    if (region_service_has_regions(marks))
        region_service_context(marks, thread, clock_now_ns(), &context);
    return context;
}

static void take_log(void *owner, const struct access_log *log)
{
    simulator_run(((struct exact_pass *)owner)->simulator, log);
}

static void steer(void *translator, struct trace_stop *stop)
{
    translator_steer(translator, stop);
}

static bool work_ahead(void *translator)
{
    return translator_work_ahead(translator);
}

static bool prepare(struct instrument *self, struct execution *execution, struct error *error)
{
    (void)error;
    /* These two yield through the C library, where that would count as the program's work. */
    static char passive[][32] = {"KMP_BLOCKTIME=1", "OPENBLAS_THREAD_TIMEOUT=4"};
    struct exact_pass *pass = (struct exact_pass *)self;
    for (size_t i = 0; i < COUNT_OF(passive); i++)
        execution_add_settings(execution, (char *const[]){passive[i], NULL});
    if (pass->less_simulation)
        warnings_add(&execution->warnings, "%s", pass->less_simulation);
    execution->marks.settings.logs_threads = execution->marks.settings.is_translated = true;
    execution->marks.too_frequent = &pass->regions.left_out;
    pass->execution = execution;
    if (pass->logging != LOGGING_NONE)
        pass->simulator = simulator_new(pass->caches, &pass->blocks);
    if (pass->logging == LOGGING_ALL)
        simulator_sample_sets(pass->simulator);
    pass->watch = file_watch_open(pass->request.command, pass->request.folder);
    file_watch_before_pass(pass->watch);
    pass->translator = translator_new(&(struct translator_request){
        pass->objects, &pass->blocks, &pass->tally, pass->logging, context_of, take_log, pass});
    execution->following.steer = steer;
    execution->following.work_ahead = work_ahead;
    execution->following.steerer = pass->translator;
    pass->start_ns = clock_now_ns();
    pass->collector_ns = clock_thread_cpu_ns();
    return true;
}

static void notice(struct instrument *self, struct execution *execution, enum thread_event event,
                   struct followed_thread *thread)
{
    (void)execution;
    if (event == THREAD_ENDED)
        translator_note_end(((struct exact_pass *)self)->translator, thread);
}

static uint64_t keep_to_budget(struct instrument *self, struct execution *execution)
{
    struct exact_pass *pass = (struct exact_pass *)self;
    if (pass->was_over_budget || translator_failure(pass->translator) || execution->child.ended)
        return FOREVER_NS;
    const uint64_t left_ns = amount_less(pass->request.budget_ns, clock_now_ns() - pass->start_ns);
    if (left_ns > 0)
        return amount_min(left_ns, translator_poll(pass->translator, &execution->threads));
    pass->was_over_budget = true;
    message_print(MESSAGE_PROGRESS,
                  "the exact pass is over its budget, so the program goes on at its own speed");
    following_release(&execution->following);
    return 0;
}

/* A child may end just after its parent does. */
static bool lingers(struct instrument *self, struct execution *execution)
{
    struct exact_pass *pass = (struct exact_pass *)self;
    if (!pass->patience_ns)
        pass->patience_ns = clock_now_ns() + LINGERING_NS;
    return execution->threads.live_count > 0 && clock_now_ns() < pass->patience_ns &&
           !signals_interruption();
}

static uint64_t poll_program(struct instrument *self, struct execution *execution)
{
    return amount_min(keep_to_budget(self, execution),
                      execution->child.ended ? LINGERING_NS / 100 : FOREVER_NS);
}

static bool check_ending(struct exact_pass *pass, const struct execution *execution,
                         struct error *error)
{
    const char *how_to_get = pass->request.how_to_get;
    if (signals_interruption())
        return FAIL(error, "it was interrupted; to get it, run: %s", how_to_get);
    if (translator_failure(pass->translator))
        return FAIL(error, "%s. The program went on uncounted",
                    translator_failure(pass->translator));
    if (pass->was_over_budget)
        return FAIL(error,
                    "the program had not ended within the budget of %s, and went on uncounted; to "
                    "get it, run: %s",
                    duration(pass, pass->request.budget_ns), how_to_get);
    if (execution->child.fatal_signal)
        return FAIL(
            error,
            "the program died of signal %d (%s) when it was counted, so its counts are not whole",
            execution->child.fatal_signal, strsignal(execution->child.fatal_signal));
    if (execution->failure)
        return FAIL(
            error,
            "the program exited with status %d when it was counted, so its counts are not whole",
            execution->child.exit_status);
    for (size_t i = 0; i < execution->threads.thread_count; i++)
        if (execution->threads.threads[i]->partial)
            return FAIL(error, "a process outlived the program, so the counts are not whole; make "
                               "the program wait for its children");
    return true;
}

/* The first pass's number of each thread. Sets `merged` to why there are none for some. */
static uint32_t *match_threads(const struct native_run *native, const struct thread_table *table,
                               char **merged)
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
    free(threads.items);
    *merged =
        all_match
            ? NULL
            : format_text(
                  "the program made other threads when it was counted (%zu) than at first (%zu)",
                  threads.count, native->threads.count);
    return matches;
}

static void describe(const struct exact_pass *pass, const struct counted_times *times,
                     struct run_info *info)
{
    static const char *const cache_keys[CACHE_COUNT] = {"exact.l1i", "exact.l1d", "exact.l2",
                                                        "exact.llc"};
    run_info_set(info, "exact.expected_ns", "%" PRIu64, pass->expected_ns);
    run_info_set(info, "exact.cpu_ns", "%" PRIu64, times->cpu_ns);
    run_info_set(info, "exact.elapsed_ns", "%" PRIu64, times->elapsed_ns);
    if (pass->simulator)
        run_info_set(info, "exact.simulated", pass->logging == LOGGING_ALL ? "all" : "windows");
    for (size_t i = 0; pass->simulator && i < CACHE_COUNT; i++) {
        const struct cache_shape *shape = &pass->caches[pass->caches[i].bytes ? i : CACHE_L2];
        run_info_set(info, cache_keys[i], "%" PRIu64 " %" PRIu64 " %" PRIu64, shape->bytes,
                     shape->ways, shape->line_bytes);
    }
}

static void check_work(const struct exact_pass *pass, const struct census *census,
                       struct execution *execution, struct run_info *info)
{
    const struct native_run *native = &pass->native;
    const struct followed_thread *first = execution->threads.threads[0];
    struct counted_times times = {.elapsed_ns = first->end_ns - first->start_ns,
                                  .collector_ns = pass->collector_ns};
    for (size_t i = 0; i < execution->threads.thread_count; i++)
        times.cpu_ns += followed_thread_cpu_ns(execution->threads.threads[i]);
    char *other_work = compare_find_unwritten_file(native, pass->watch);
    if (!other_work)
        other_work = compare_find_other_work(native, census, &times);
    if (other_work)
        warnings_add(&execution->warnings,
                     "rates from exact counts are withheld, because the program did other work "
                     "when it was counted: %s",
                     other_work);
    if (native->total_samples == 0 && native->user_ns > SECOND_NS / 10)
        warnings_add(&execution->warnings,
                     "with no samples, little shows whether the program did the same work when it "
                     "was counted; run it with sampling to have that checked");
    run_info_set(info, "parameter.exact_same_work", "%d", !other_work);
    describe(pass, &times, info);
    free(other_work);
}

static void conclude(struct exact_pass *pass, struct execution *execution,
                     struct pass_output *output)
{
    struct census census = {.blocks = &pass->blocks, .tally = &pass->tally};
    census_take(&census);
    check_work(pass, &census, execution, &output->info);
    char *merged;
    uint32_t *numbers = match_threads(&pass->native, &execution->threads, &merged);
    if (!merged)
        merged = compare_find_moved_work(&pass->native, &census, numbers);
    if (merged)
        warnings_add(&execution->warnings,
                     "exact counts are given for the whole process only, because %s", merged);
    struct miss_rates rates = {.is_whole = pass->logging == LOGGING_ALL};
    if (pass->simulator)
        miss_rates_gather(&rates, pass->simulator, &census);
    pass->regions.was_told = translator_has_seen_marks(pass->translator);
    const struct exact_rows rows = {merged ? NULL : &pass->native.threads, execution,
                                    &pass->regions, numbers, &rates};
    columns_write_counts(&census, &rows, output);
    exact_regions_warn(&pass->regions, execution);
    executed_write(&census, &pass->native, output);
    miss_rates_free(&rates);
    census_free(&census);
    free(numbers);
    free(merged);
}

static void write_pass(struct instrument *self, struct execution *execution, size_t number,
                       struct pass_output *output)
{
    (void)number;
    struct exact_pass *pass = (struct exact_pass *)self;
    pass->collector_ns = clock_thread_cpu_ns() - pass->collector_ns;
    struct error error;
    if (check_ending(pass, execution, &error))
        conclude(pass, execution, output);
    else
        pass_output_skip(output, "%s", error.text);
}

#endif

static void free_exact(struct instrument *self)
{
    struct exact_pass *pass = (struct exact_pass *)self;
#ifdef HAVE_TRANSLATOR
    translator_free(pass->translator);
#endif
    simulator_free(pass->simulator);
    file_watch_close(pass->watch);
    execution_tally_free(&pass->tally);
    blocks_free(&pass->blocks);
    names_free(&pass->regions.left_out);
    native_free(&pass->native);
    code_objects_free(pass->objects);
    arena_free(&pass->texts);
    free(pass);
}

struct instrument *exact_new(const struct exact_request *request)
{
    static const struct instrument_type type = {.obstacle = obstacle,
                                                .expected_ns = expected_ns,
#ifdef HAVE_TRANSLATOR
                                                .prepare = prepare,
                                                .notice = notice,
                                                .poll = poll_program,
                                                .lingers = lingers,
                                                .write = write_pass,
#endif
                                                .free = free_exact};
    struct exact_pass *pass = allocate(1, sizeof *pass);
    pass->instrument.type = &type;
    pass->request = *request;
    pass->objects = code_objects_new();
    pass->obstacle = judge(pass);
    return &pass->instrument;
}
