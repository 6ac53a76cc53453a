#include "pa-collect/exact/supervise.h"

#include <signal.h>
#include <stdlib.h>

#include "core/memory.h"
#include "pa-collect/exact/writing.h"
#include "pa-collect/launch/changed_files.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/signals.h"

#define GATHER_EVERY_NS (20 * MILLISECOND_NS)
#define LOOK_EVERY_NS (100 * MILLISECOND_NS)
#define FIRST_NEWS_NS (10 * SECOND_NS)
#define LONGEST_SILENCE_NS (300 * SECOND_NS)
#define LEAST_LINGER_NS (5 * SECOND_NS)

struct supervisor {
    struct supervision_request request;
    struct supervised_run *run;
    uint64_t start_ns;
    uint64_t next_gather_ns; /* these four count from the start */
    uint64_t next_look_ns;
    uint64_t next_news_ns;
    uint64_t patience_ns; /* until when survivors are awaited; 0 while the program runs */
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
    for (size_t i = 0; !run->writing && i < run->execution->threads.process_count; i++) {
        const struct followed_process *process = run->execution->threads.processes[i];
        char *file = process->live_threads
                         ? writing_find_file(process->pid, supervisor->request.scratch->path)
                         : NULL;
        if (file)
            run->writing = format_text("it has had %s open for writing", file);
        free(file);
    }
}

static bool stop_if_harmless(struct supervisor *supervisor)
{
    struct supervised_run *run = supervisor->run;
    if (!run->writing && file_watch_after_pass(run->watch) > 0)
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
    const uint64_t expected_ns = supervisor->request.expected_ns;
    char *so_far = message_duration(supervisor->next_news_ns);
    char *expected = message_duration(expected_ns);
    message_print(MESSAGE_PROGRESS, "exact counts: %s so far, %s %s expected", so_far,
                  now_ns < expected_ns ? "of about" : "more than the", expected);
    free(so_far);
    free(expected);
    supervisor->next_news_ns =
        now_ns + amount_min(amount_max(FIRST_NEWS_NS, now_ns / 4), LONGEST_SILENCE_NS);
    supervisor->next_news_ns -= supervisor->next_news_ns % SECOND_NS;
}

uint64_t supervision_poll(struct supervised_run *run)
{
    struct supervisor *supervisor = run->supervisor;
    const struct execution *execution = run->execution;
    const uint64_t now_ns = running_ns(supervisor);
    if (now_ns >= supervisor->next_gather_ns) {
        scratch_gather(supervisor->request.scratch);
        supervisor->next_gather_ns = now_ns + GATHER_EVERY_NS;
    }
    if (now_ns >= supervisor->next_look_ns) {
        look_for_writing(supervisor);
        supervisor->next_look_ns = now_ns + LOOK_EVERY_NS;
    }
    if (now_ns >= supervisor->next_news_ns)
        tell_progress(supervisor, now_ns);
    if (supervisor->request.may_stop && now_ns >= supervisor->request.budget_ns &&
        execution->threads.live_count > 0 && !execution->child.ended && !supervisor->was_spared &&
        !supervisor->is_stopping && !signals_interruption())
        enforce_budget(supervisor);
    if (supervisor->is_stopping) /* again and again, for one that was just being forked */
        kill_processes(&execution->threads);
    return GATHER_EVERY_NS;
}

bool supervision_lingers(struct supervised_run *run)
{
    struct supervisor *supervisor = run->supervisor;
    const uint64_t now_ns = running_ns(supervisor);
    if (run->execution->threads.live_count == 0 || signals_interruption())
        return false;
    if (!supervisor->patience_ns) {
        const uint64_t left_ns = amount_less(supervisor->request.budget_ns - 1, now_ns);
        supervisor->patience_ns = now_ns + amount_max(LEAST_LINGER_NS, amount_min(now_ns, left_ns));
    }
    if (now_ns < supervisor->patience_ns || supervisor->is_stopping)
        return now_ns < supervisor->patience_ns;
    run->ending = ENDED_WITH_SURVIVORS;
    supervisor->patience_ns = now_ns + LEAST_LINGER_NS;
    return stop_if_harmless(supervisor);
}

void supervision_begin(struct supervised_run *run, const struct supervision_request *request,
                       const struct execution *execution)
{
    run->execution = execution;
    run->supervisor = allocate(1, sizeof *run->supervisor);
    *run->supervisor = (struct supervisor){
        .request = *request,
        .run = run,
        .next_news_ns = FIRST_NEWS_NS,
    };
    if (request->changed_files)
        run->writing = copy_text("it changed files in an earlier pass");
    run->watch = file_watch_open(request->command, request->folder);
    file_watch_before_pass(run->watch);
    run->supervisor->start_ns = clock_now_ns();
}

void supervision_end(struct supervised_run *run)
{
    const struct thread_table *threads = &run->execution->threads;
    run->elapsed_ns = running_ns(run->supervisor);
    for (size_t i = 0; i < threads->thread_count; i++)
        run->cpu_ns += followed_thread_cpu_ns(threads->threads[i]);
    scratch_gather(run->supervisor->request.scratch);
}

void supervised_run_free(struct supervised_run *run)
{
    file_watch_close(run->watch);
    free(run->supervisor);
    free(run->writing);
}
