#include "pa-collect/run/pass.h"

#include <unistd.h>

#include "pa-collect/cli/misuse.h"
#include "pa-collect/count/sockets.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/exit_status.h"
#include "pa-collect/os/program.h"
#include "pa-collect/os/signals.h"
#include "pa-collect/region/columns.h"
#include "pa-collect/run/checks.h"
#include "pa-collect/wait/preload.h"
#include "pa-collect/wait/timed.h"

static bool launch_and_follow(const struct setup *setup, const struct follow_method *method,
                              char *const *settings, struct replayed_input *input,
                              struct following *following, struct error *error)
{
    struct child_request request = {
        .path = setup->program,
        .arguments = setup->options->command,
        .settings = settings,
        .output = STDOUT_FILENO,
    };
    if (!replayed_input_rewind(input, &request.input, error) ||
        !child_start(&request, following->child, error))
        return false;
    if (!replayed_input_start(input, error) || !method->attach(following, error)) {
        child_close(following->child);
        return false;
    }
    follow_to_end(method, following);
    return true;
}

static void judge(const struct setup *setup, struct pass_result *result)
{
    const struct child *child = &result->child;
    const int interruption = signals_interruption();
    result->exit_status = child->ended ? child->exit_status : EXIT_SIGNAL_BASE + interruption;
    if (interruption)
        result->status = PASS_PARTIAL;
    else
        result->status =
            collect_options_failure(setup->options, child) ? PASS_FAILED : PASS_COMPLETE;
    result->work_count = counts_total_work(&result->threads, setup_counters(setup, result->pass),
                                           setup->plan.work_event);
    if (!setup_counters(setup, result->pass)->next)
        counts_check_multiplexing(&result->threads, &result->warnings);
    if (!interruption)
        counts_check_survivors(&result->threads, &result->warnings);
    misuse_check_started(&result->threads, &result->warnings);
}

static void take_regions(const struct setup *setup, struct pass_result *result)
{
    const int fatal_signal =
        result->child.ended ? result->child.fatal_signal : signals_interruption();
    region_totals_read(&result->regions, &result->service, &result->threads, &result->warnings);
    timed_waits_spread_roles(&result->threads);
    if (result->pass == 1)
        timed_waits_check_cost(&result->regions, &result->warnings);
    const bool counts = setup_pass_kind(setup, result->pass) == PASS_COUNTING;
    if (counts)
        region_columns_write(&result->regions, &result->service.settings,
                             setup_counters(setup, result->pass), fatal_signal, &result->output);
    const bool is_first = result->pass == 1 || setup->options->one_run;
    if (setup->machine.job.rank == 0 && (is_first || (counts && fatal_signal)))
        region_catalogue_print_problems(&result->regions.catalogue, fatal_signal);
}

static struct following begin(const struct setup *setup, struct pass_follower follower,
                              struct pass_result *result)
{
    const struct following following = {
        .counters = setup_counters(setup, result->pass),
        .child = &result->child,
        .table = &result->threads,
        .placement = placement_open(setup->cores),
        .warnings = &result->warnings,
        .intervals = &result->intervals,
        .observer = follower.observer,
    };
    result->intervals.width_ns = setup->options->interval_ns;
    thread_table_init(&result->threads, following.counters->count);
    result->started = time(NULL);
    result->exit_status = EXIT_OWN_FAILURE;
    return following;
}

bool pass_run(const struct setup *setup, struct replayed_input *input, struct pass_result *result,
              struct error *error)
{
    return pass_run_with(setup, (struct pass_follower){setup->method, NULL}, input, result, error);
}

bool pass_run_with(const struct setup *setup, struct pass_follower follower,
                   struct replayed_input *input, struct pass_result *result, struct error *error)
{
    struct following following = begin(setup, follower, result);
    struct arena arena = {0};
    char *const *settings = setup->cores ? cores_openmp_settings(setup->cores) : NULL;
    settings =
        region_service_open(&result->service, setup, result->pass, &following, settings, &arena);
    if (!setup->options->no_waits)
        settings = preload_settings(settings, &arena);
    const struct machine_reading before = machine_loss_read();
    const struct socket_pass of_sockets = setup_socket_events(setup, result->pass);
    struct socket_counters *sockets = socket_counters_open(
        of_sockets.events, of_sockets.count, setup->options->one_run, &result->warnings);
    const bool launched =
        follower.method->open(&following, error) &&
        launch_and_follow(setup, follower.method, settings, input, &following, error);
    socket_counters_close(sockets, &result->output.info, &result->warnings);
    const struct machine_reading after = machine_loss_read();
    region_service_stop(&result->service);
    follower.method->close(&following);
    placement_close(following.placement);
    arena_free(&arena);
    if (!launched)
        return false;
    take_regions(setup, result);
    intervals_finish(&result->intervals, &result->threads);
    result->loss = machine_loss_between(&before, &after, &result->threads);
    const int cause = child_exec_error(&result->child);
    if (!cause) {
        judge(setup, result);
        return true;
    }
    result->status = PASS_FAILED;
    result->exit_status = program_refusal(setup->program, cause, error);
    return false;
}

static bool wait_out_delay(const struct collect_options *options, struct error *error)
{
    const uint64_t end_ns = clock_now_ns() + options->delay_ns;
    while (!signals_interruption() && clock_now_ns() < end_ns)
        signals_wait(0, amount_less(end_ns, clock_now_ns()));
    if (signals_interruption())
        return FAIL(error, "interrupted before sampling began");
    return proc_task_process((pid_t)options->attach_pid) != 0 ||
           FAIL(error, "process %u ended before sampling began", options->attach_pid);
}

bool pass_join(const struct setup *setup, struct pass_follower follower, struct pass_result *result,
               struct error *error)
{
    const struct collect_options *options = setup->options;
    result->exit_status = EXIT_OWN_FAILURE;
    if (!wait_out_delay(options, error))
        return false;
    /* Not the result's child, which would be waited for. */
    struct child process = {.pid = (pid_t)options->attach_pid};
    struct following following = begin(setup, follower, result);
    following.child = &process;
    following.joins = true;
    const struct machine_reading before = machine_loss_read();
    const bool joined =
        follower.method->open(&following, error) && follower.method->attach(&following, error);
    if (joined) {
        follow_until(follower.method, &following,
                     options->duration_ns ? clock_now_ns() + options->duration_ns : FOREVER_NS);
        const struct machine_reading after = machine_loss_read();
        result->loss = machine_loss_between(&before, &after, &result->threads);
        signals_forget_ctrl_c();
        result->status = PASS_COMPLETE;
        result->exit_status =
            signals_interruption() ? EXIT_SIGNAL_BASE + signals_interruption() : 0;
        result->work_count = NOT_COUNTED;
    }
    follower.method->close(&following);
    return joined;
}

void pass_await_program(struct pass_result *result)
{
    if (result->child.pid > 0 && !result->child.ended) {
        child_wait(&result->child);
        result->exit_status = result->child.exit_status;
    }
}

void pass_result_free(struct pass_result *result)
{
    child_close(&result->child);
    pass_output_free(&result->output);
    intervals_free(&result->intervals);
    region_totals_free(&result->regions);
    region_service_free(&result->service);
    thread_table_free(&result->threads);
    warnings_free(&result->warnings);
}
