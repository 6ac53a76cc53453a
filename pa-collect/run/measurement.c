#include "pa-collect/run/measurement.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "pa-collect/launch/guardian.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/exit_status.h"
#include "pa-collect/os/program.h"
#include "pa-collect/os/shield.h"
#include "pa-collect/os/signals.h"

/* The next instrument that takes part, or NULL. `place` starts at 0. */
static struct instrument *next_instrument(const struct kit *kit, size_t *place)
{
    while (*place < kit->count && kit->items[*place].obstacle)
        ++*place;
    return *place < kit->count ? kit->items[(*place)++].instrument : NULL;
}

static void notify(void *context, enum thread_event event, struct followed_thread *thread)
{
    struct measurement *measurement = context;
    struct execution *execution = &measurement->execution;
    struct instrument *each;
    for (size_t i = 0; (each = next_instrument(measurement->kit, &i));)
        if (each->type->notice)
            each->type->notice(each, execution, event, thread);
    if (event == THREAD_ENDED)
        region_service_thread_ended(&execution->marks, thread);
}

static bool knows_process(void *context, pid_t pid)
{
    struct following *following = context;
    following_catch_up(following);
    return thread_table_find(following->table, pid) != NULL;
}

static bool prepare(struct measurement *measurement, struct error *error)
{
    const struct setup *setup = measurement->setup;
    const struct planned_execution *planned = measurement->planned;
    struct execution *execution = &measurement->execution;
    execution->path = setup->program;
    execution->arguments = setup->options->command;
    execution->counters =
        counter_set_new(setup_counters(setup, planned->first_pass), planned->group_count);
    execution->intervals.width_ns = planned->is_exact ? 0 : setup->options->interval_ns;
    thread_table_init(&execution->threads, counter_set_value_count(execution->counters));
    measurement->unheard.is_silent = true;
    execution->following = (struct following){
        .method = planned->method,
        .child = &execution->child,
        .joins = planned->joined_pid != 0,
        .all_joined = setup->options->attach_all,
        .collectors = setup_collectors_on_node(setup),
        .table = &execution->threads,
        .warnings = planned->is_exact ? &measurement->unheard : &execution->warnings,
        .notify = notify,
        .context = measurement,
    };
    const struct service_request marks = {execution->counters, setup->plan.work_event,
                                          setup->model->events[setup->model->cycles_event].name,
                                          setup->options->region_level};
    char *const settings[] = {region_service_open(&execution->marks, &marks, &execution->following),
                              NULL};
    execution_add_settings(execution, settings);
    struct instrument *each;
    for (size_t i = 0; (each = next_instrument(measurement->kit, &i));)
        if (each->type->prepare && !each->type->prepare(each, execution, error))
            return false;
    return true;
}

static bool hold_child(struct measurement *measurement, struct error *error)
{
    struct execution *execution = &measurement->execution;
    *APPEND(execution->settings, execution->setting_count) = NULL;
    struct child_request request = {.path = execution->path,
                                    .arguments = execution->arguments,
                                    .settings = execution->settings,
                                    .output = STDOUT_FILENO};
    return replayed_input_rewind(measurement->input, &request.input, error) &&
           child_start(&request, &execution->child, error) &&
           replayed_input_start(measurement->input, error);
}

static bool await_joining(struct measurement *measurement, struct error *error)
{
    const struct planned_execution *planned = measurement->planned;
    const uint64_t end_ns = clock_now_ns() + planned->joining_delay_ns;
    while (!signals_interruption() && clock_now_ns() < end_ns)
        signals_wait(0, amount_less(end_ns, clock_now_ns()));
    if (signals_interruption())
        return FAIL(error, "interrupted before sampling began");
    measurement->execution.child.pid = planned->joined_pid;
    return proc_task_process(planned->joined_pid) != 0 ||
           FAIL(error, "process %d ended before sampling began", planned->joined_pid);
}

static bool start(struct measurement *measurement, struct error *error)
{
    struct execution *execution = &measurement->execution;
    if (!(execution->following.joins ? await_joining : hold_child)(measurement, error) ||
        !following_start(&execution->following, error))
        return false;
    struct instrument *each;
    for (size_t i = 0; (each = next_instrument(measurement->kit, &i));)
        if (each->type->start && !each->type->start(each, execution, error))
            return false;
    return true;
}

static void tell_standing(struct measurement *measurement)
{
    const struct thread_table *threads = &measurement->execution.threads;
    struct text text = {0};
    text_add(&text, "pass %u has run for %.1f s, with %zu thread%s now",
             measurement->planned->first_pass,
             clock_seconds(clock_now_ns() - threads->threads[0]->start_ns), threads->live_count,
             message_plural(threads->live_count));
    struct instrument *each;
    for (size_t i = 0; (each = next_instrument(measurement->kit, &i));)
        if (each->type->tell)
            each->type->tell(each, &text);
    message_print(MESSAGE_PROBLEM, "%s", text.data); /* even with --quiet, and from any rank */
    free(text.data);
}

/* Returns how soon the next call is wanted. */
static uint64_t update(struct measurement *measurement)
{
    struct execution *execution = &measurement->execution;
    if (execution->threads.thread_count && signals_take_question())
        tell_standing(measurement);
    uint64_t rest_ns = region_service_update(&execution->marks);
    struct instrument *each;
    for (size_t i = 0; (each = next_instrument(measurement->kit, &i));)
        if (each->type->poll)
            rest_ns = amount_min(rest_ns, each->type->poll(each, execution));
    return amount_min(rest_ns, intervals_update(&execution->intervals, &execution->threads));
}

static bool lingers(struct measurement *measurement)
{
    struct instrument *each;
    for (size_t i = 0; (each = next_instrument(measurement->kit, &i));)
        if (each->type->lingers && each->type->lingers(each, &measurement->execution))
            return true;
    return false;
}

/* Until it ends, or a batch system is about to kill it. */
static void follow_child(struct measurement *measurement)
{
    struct execution *execution = &measurement->execution;
    struct child *child = &execution->child;
    child_release(child);
    for (;;) {
        uint64_t rest_ns = update(measurement);
        guardian_entrust(&execution->threads);
        if ((child->ended && !lingers(measurement)) || clock_now_ns() >= signals_deadline_ns())
            return;
        if (child->stopped && signals_suspend_if_asked())
            child->stopped = false;
        if (signals_deadline_ns() != FOREVER_NS)
            rest_ns = amount_min(rest_ns, amount_less(signals_deadline_ns(), clock_now_ns()));
        signals_wait(child->ended ? 0 : child->pid, rest_ns);
    }
}

/* Until it ends, the time is up, or a signal asks us to stop. */
static void follow_joined(struct measurement *measurement)
{
    const uint64_t duration_ns = measurement->planned->joined_duration_ns;
    const uint64_t end_ns = duration_ns ? clock_now_ns() + duration_ns : FOREVER_NS;
    for (;;) {
        const uint64_t rest_ns = update(measurement);
        const struct execution *execution = &measurement->execution;
        const size_t live_threads = execution->following.all_joined
                                        ? execution->threads.live_count
                                        : execution->threads.processes[0]->live_threads;
        if (live_threads == 0 || signals_interruption() || clock_now_ns() >= end_ns)
            return;
        signals_wait(0, amount_min(rest_ns, amount_less(end_ns, clock_now_ns())));
    }
}

static void stop_instruments(struct measurement *measurement)
{
    struct execution *execution = &measurement->execution;
    struct instrument *each;
    for (size_t i = 0; (each = next_instrument(measurement->kit, &i));)
        if (each->type->stop)
            each->type->stop(each, execution);
}

static void stop(struct measurement *measurement)
{
    struct execution *execution = &measurement->execution;
    stop_instruments(measurement);
    region_service_update(&execution->marks);
    following_finish(&execution->following);
    guardian_entrust(NULL);
}

/* A wrapper script dies of SIGTERM without passing it on, which would orphan the real program. */
static void end_orphans(const struct thread_table *table)
{
    for (size_t i = 0; i < table->thread_count; i++) {
        struct followed_process *process = table->threads[i]->process;
        if (table->threads[i]->partial && !process->was_told_to_end) {
            kill(process->pid, SIGTERM);
            process->was_told_to_end = true;
        }
    }
}

static void run_child(struct measurement *measurement)
{
    struct execution *execution = &measurement->execution;
    const struct child *child = &execution->child;
    signals_set_family(knows_process, &execution->following);
    follow_child(measurement);
    shield_await_news(child->fatal_signal);
    const int interruption = signals_interruption();
    signals_set_family(NULL, NULL);
    stop(measurement);
    if (child->ended && interruption && signals_deadline_ns() != FOREVER_NS)
        end_orphans(&execution->threads);
    execution->failure = collect_options_failure(measurement->setup->options, child);
    execution->fatal_signal = child->ended ? child->fatal_signal : interruption;
    measurement->exit_status = child->ended ? child->exit_status : EXIT_SIGNAL_BASE + interruption;
    measurement->status = interruption         ? PASS_PARTIAL
                          : execution->failure ? PASS_FAILED
                                               : PASS_COMPLETE;
}

static void run_joined(struct measurement *measurement)
{
    follow_joined(measurement);
    stop(measurement);
    signals_forget_ctrl_c();
    measurement->exit_status =
        signals_interruption() ? EXIT_SIGNAL_BASE + signals_interruption() : 0;
}

static void finish(struct measurement *measurement)
{
    struct execution *execution = &measurement->execution;
    following_settle(&execution->following);
    region_totals_read(&execution->regions, &execution->marks, &execution->threads,
                       execution->following.warnings);
    struct instrument *each;
    for (size_t i = 0; (each = next_instrument(measurement->kit, &i));)
        if (each->type->finish)
            each->type->finish(each, execution);
    intervals_finish(&execution->intervals, &execution->threads);
}

bool measurement_take(struct measurement *measurement, struct error *error)
{
    struct execution *execution = &measurement->execution;
    struct following *following = &execution->following;
    clock_gettime(CLOCK_REALTIME, &measurement->started);
    measurement->exit_status = EXIT_OWN_FAILURE;
    const bool started = prepare(measurement, error) && start(measurement, error);
    const struct machine_reading before = machine_loss_read();
    if (started)
        (following->joins ? run_joined : run_child)(measurement);
    const struct machine_reading after = machine_loss_read();
    if (following->joins) /* it is not ours to wait for, or to kill */
        execution->child.pid = 0;
    if (!started) {
        child_close(&execution->child);
        stop_instruments(measurement);
    }
    region_service_stop(&execution->marks);
    following_close(following);
    if (!started)
        return false;
    const int cause = following->joins ? 0 : child_exec_error(&execution->child);
    if (cause) {
        measurement->exit_status = program_refusal(execution->path, cause, error);
        return false;
    }
    finish(measurement);
    measurement->loss = machine_loss_between(&before, &after, &execution->threads);
    return true;
}

void measurement_write(struct measurement *measurement, uint32_t pass, struct pass_output *output)
{
    const struct kit *kit = measurement->kit;
    for (const struct kit_item *item = kit->items; item < kit->items + kit->count; item++) {
        if (pass < item->first_pass || pass - item->first_pass >= item->pass_count)
            continue;
        if (item->obstacle)
            pass_output_skip(output, "%s", item->obstacle);
        else
            item->instrument->type->write(item->instrument, &measurement->execution,
                                          pass - item->first_pass, output);
    }
}

void measurement_await_program(struct measurement *measurement)
{
    struct child *child = &measurement->execution.child;
    if (child->pid > 0 && !child->ended) {
        child_wait(child);
        measurement->exit_status = child->exit_status;
    }
}

void measurement_free(struct measurement *measurement)
{
    struct execution *execution = &measurement->execution;
    child_close(&execution->child);
    intervals_free(&execution->intervals);
    region_totals_free(&execution->regions);
    region_service_free(&execution->marks);
    thread_table_free(&execution->threads);
    counter_set_free(execution->counters);
    warnings_free(&execution->warnings);
    warnings_free(&measurement->unheard);
    free(execution->settings);
    arena_free(&execution->texts);
}
