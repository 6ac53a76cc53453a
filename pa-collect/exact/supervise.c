#include "pa-collect/exact/supervise.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/memory.h"
#include "pa-collect/exact/regions.h"
#include "pa-collect/exact/writing.h"
#include "pa-collect/launch/changed_files.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/signals.h"
#include "pa-collect/run/progress.h"

#define GATHER_EVERY_NS (20 * MILLISECOND_NS)
#define LOOK_EVERY_NS (100 * MILLISECOND_NS)
#define FIRST_NEWS_NS (10 * SECOND_NS)
#define LONGEST_SILENCE_NS (300 * SECOND_NS)
#define LEAST_LINGER_NS (5 * SECOND_NS)

/* Stands between follow_to_end() and the real method. */
struct supervisor {
    struct following following;
    const struct supervision_request *request;
    const struct follow_method *method;
    struct supervised_run *run;
    struct file_watch *watch;
    uint64_t start_ns;
    uint64_t next_gather_ns; /* these three count from the start */
    uint64_t next_look_ns;
    uint64_t next_news_ns;
    bool was_spared;
    bool is_stopping;
};

static uint64_t running_ns(const struct supervisor *supervisor)
{
    return clock_now_ns() - supervisor->start_ns;
}

/* Evidence is kept: a program that has closed one file may be half-way through a set of them. */
static void look_for_writing(struct supervisor *supervisor)
{
    struct supervised_run *run = supervisor->run;
    for (size_t i = 0; !run->writing && i < run->threads.process_count; i++) {
        const struct followed_process *process = run->threads.processes[i];
        char *file = process->live_threads
                         ? writing_find_file(process->pid, supervisor->request->scratch->path)
                         : NULL;
        if (file)
            run->writing = format_text("it has had %s open for writing", file);
        free(file);
    }
}

static bool stop_if_harmless(struct supervisor *supervisor)
{
    struct supervised_run *run = supervisor->run;
    if (!run->writing && file_watch_after_pass(supervisor->watch) > 0)
        run->writing = copy_text("it has changed files in this pass");
    look_for_writing(supervisor);
    supervisor->is_stopping = !run->writing;
    return supervisor->is_stopping;
}

static void kill_processes(const struct thread_table *table)
{
    for (size_t i = 0; i < table->process_count; i++)
        if (table->processes[i]->live_threads)
            kill(table->processes[i]->pid, SIGKILL);
}

static void enforce_budget(struct supervisor *supervisor)
{
    if (stop_if_harmless(supervisor)) {
        supervisor->run->ending = ENDED_OVER_BUDGET;
        return;
    }
    supervisor->was_spared = true;
    message_print(
        MESSAGE_PROBLEM,
        "the exact pass is over its budget, but the program is left to finish because %s; "
        "Ctrl-C stops it, and the other passes are saved",
        supervisor->run->writing);
}

static void tell_progress(struct supervisor *supervisor, uint64_t now_ns)
{
    const uint64_t expected_ns = supervisor->request->expected_ns;
    char *so_far = progress_duration(supervisor->next_news_ns);
    char *expected = progress_duration(expected_ns);
    message_print(MESSAGE_PROGRESS, "exact counts: %s so far, %s %s expected", so_far,
                  now_ns < expected_ns ? "of about" : "more than the", expected);
    free(so_far);
    free(expected);
    supervisor->next_news_ns =
        now_ns + amount_min(amount_max(FIRST_NEWS_NS, now_ns / 4), LONGEST_SILENCE_NS);
    supervisor->next_news_ns -= supervisor->next_news_ns % SECOND_NS;
}

static uint64_t supervised_update(struct following *following)
{
    struct supervisor *supervisor = following->observer;
    const uint64_t now_ns = running_ns(supervisor);
    if (now_ns >= supervisor->next_gather_ns) {
        scratch_gather(supervisor->request->scratch);
        supervisor->next_gather_ns = now_ns + GATHER_EVERY_NS;
    }
    const uint64_t wanted_ns = supervisor->method->update(following);
    if (now_ns >= supervisor->next_look_ns) {
        look_for_writing(supervisor);
        supervisor->next_look_ns = now_ns + LOOK_EVERY_NS;
    }
    if (now_ns >= supervisor->next_news_ns)
        tell_progress(supervisor, now_ns);
    /* Ranks could not agree on when to stop, and those that went on would hang. */
    const bool may_stop = !job_place_has_peers(&supervisor->request->setup->machine.job);
    if (may_stop && now_ns >= supervisor->request->budget_ns && following->table->live_count > 0 &&
        !following->child->ended && !supervisor->was_spared && !supervisor->is_stopping &&
        !signals_interruption())
        enforce_budget(supervisor);
    if (supervisor->is_stopping) /* again and again, for one that was just being forked */
        kill_processes(following->table);
    return amount_min(wanted_ns, GATHER_EVERY_NS);
}

static void supervised_finish(struct following *following);

static const struct follow_method supervised = {.update = supervised_update,
                                                .finish = supervised_finish};

static void await_survivors(struct supervisor *supervisor, uint64_t patience_ns)
{
    const struct thread_table *table = supervisor->following.table;
    const uint64_t deadline_ns = clock_now_ns() + patience_ns;
    while (table->live_count > 0 && clock_now_ns() < deadline_ns && !signals_interruption()) {
        const uint64_t timeout_ns = follow_update(&supervised, &supervisor->following);
        if (table->live_count > 0)
            signals_wait(0, timeout_ns);
    }
}

/* A child's counts are written when it ends, which may be just after its parent does. */
static void supervised_finish(struct following *following)
{
    struct supervisor *supervisor = following->observer;
    const uint64_t now_ns = running_ns(supervisor);
    const uint64_t left_ns = amount_less(supervisor->request->budget_ns - 1, now_ns);
    await_survivors(supervisor, amount_max(LEAST_LINGER_NS, amount_min(now_ns, left_ns)));
    if (following->table->live_count > 0 && !supervisor->is_stopping && !signals_interruption()) {
        supervisor->run->ending = ENDED_WITH_SURVIVORS;
        if (stop_if_harmless(supervisor))
            await_survivors(supervisor, LEAST_LINGER_NS);
    }
    supervisor->method->finish(following);
}

static bool launch(struct supervisor *supervisor, struct arena *arena, struct error *error)
{
    const struct supervision_request *request = supervisor->request;
    struct following *following = &supervisor->following;
    struct child_request child = {.path = request->arguments[0],
                                  .arguments = request->arguments,

                                  .output = STDOUT_FILENO};
    struct region_service *service = &supervisor->run->service;
    child.settings = region_service_open(service, request->setup, request->setup->exact_pass,
                                         following, request->settings, arena);
    service->settings.dump_files = request->dumps->files;
    service->settings.files_per_dump = request->dumps->thread_count;
    service->undumped = &request->dumps->left_out;
    if (!supervisor->method->open(following, error) ||
        !replayed_input_rewind(request->input, &child.input, error) ||
        !child_start(&child, following->child, error))
        return false;
    return replayed_input_start(request->input, error) &&
           supervisor->method->attach(following, error);
}

bool supervise(const struct supervision_request *request, struct supervised_run *run,
               struct error *error)
{
    static const struct counter_list no_counters;
    struct warnings about_times = {.is_silent = true};
    struct supervisor supervisor = {
        .following = {.counters = &no_counters,
                      .child = &run->child,
                      .table = &run->threads,
                      .placement = placement_open(NULL),
                      .warnings = &about_times},
        .request = request,
        .method = request->setup->method,
        .run = run,
        .watch = file_watch_open(request->setup->options->command, request->folder),
        .next_news_ns = FIRST_NEWS_NS,
    };
    supervisor.following.observer = &supervisor;
    if (request->changed_files)
        run->writing = copy_text("it changed files in an earlier pass");
    thread_table_init(&run->threads, 0);
    file_watch_before_pass(supervisor.watch);
    supervisor.start_ns = clock_now_ns();
    struct arena arena = {0};
    const bool launched = launch(&supervisor, &arena, error);
    if (launched)
        follow_to_end(&supervised, &supervisor.following);
    region_service_stop(&run->service);
    arena_free(&arena);
    region_totals_read(&run->regions, &run->service, &run->threads, &about_times);
    supervisor.method->close(&supervisor.following);
    if (launched)
        child_wait(&run->child);
    run->elapsed_ns = running_ns(&supervisor);
    for (size_t i = 0; i < run->threads.thread_count; i++)
        run->cpu_ns += amount_or_zero(run->threads.threads[i]->usage.cpu_ns);
    scratch_gather(request->scratch);
    placement_close(supervisor.following.placement);
    run->watch = supervisor.watch;
    warnings_free(&about_times);
    return launched;
}

void supervised_run_free(struct supervised_run *run)
{
    child_close(&run->child);
    region_totals_free(&run->regions);
    region_service_free(&run->service);
    thread_table_free(&run->threads);
    file_watch_close(run->watch);
    free(run->writing);
}
