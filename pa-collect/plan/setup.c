#include "pa-collect/plan/setup.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/memory.h"
#include "core/text.h"
#include "pa-collect/count/inherited.h"
#include "pa-collect/count/sockets.h"
#include "pa-collect/os/program.h"

#define GENERIC_MODEL "generic"

static bool has_raw_events(const struct model *model)
{
    for (size_t i = 0; i < model->event_count; i++)
        if (model->events[i].type == EVENT_RAW && model->events[i].has_code)
            return true;
    return false;
}

static const struct core_types *if_hybrid(const struct core_types *types)
{
    return types->count > 0 ? types : NULL;
}

static void probe_counters(struct setup *setup)
{
    const struct machine *machine = &setup->machine;
    if (setup->program && !setup->options->attach_pid && program_changes_user(setup->program)) {
        setup->no_counters = copy_text("the kernel does not count a setuid or setgid program");
        setup->no_perf = true;
        return;
    }
    setup->no_counters =
        pmu_obstacle(pmu_trial, if_hybrid(&machine->core_types), machine->is_virtual);
    setup->no_perf = !pmu_permits(pmu_trial, false);
}

/* Without counters a CPU's own model has nothing to add. */
static bool load_detected_model(struct setup *setup, struct error *error)
{
    const char *name = setup->no_counters ? GENERIC_MODEL : model_detect(setup->machine.cpuinfo);
    setup->model = model_load(name, error);
    if (!setup->no_counters && same_text(name, GENERIC_MODEL))
        warnings_add(&setup->warnings,
                     "there is no model for this CPU (%s), so the kernel's generic events are "
                     "counted; --model takes a file of your own",
                     setup->machine.cpu_model);
    return setup->model != NULL;
}

static bool load_named_model(struct setup *setup, struct error *error)
{
    const struct model *model = setup->model = model_load(setup->options->model, error);
    if (!model)
        return false;
    const bool is_foreign = model->user_file_count == 0 && has_raw_events(model) &&
                            !same_text(model->name, model_detect(setup->machine.cpuinfo));
    setup->on_paper = setup->options->action == COLLECT_PLAN && (is_foreign || setup->no_counters);
    return setup->on_paper || !is_foreign ||
           FAIL(error,
                "the model %s is for another CPU (%s); here, on %s, its event codes would count "
                "other things; leave out --model",
                model->name, model->title, setup->machine.cpu_model);
}

static bool choose_target(struct setup *setup, struct error *error)
{
    const bool with_kernel = setup->options->kernel;
    if (setup->on_paper) {
        setup->no_perf = false;
        setup->core_types = survey_core_types_of(setup->model);
        setup->target =
            (struct plan_target){NULL, if_hybrid(&setup->core_types), true, with_kernel};
        return true;
    }
    setup->core_types = survey_core_types_for(setup->model, &setup->machine.core_types);
    setup->target = (struct plan_target){pmu_trial, if_hybrid(&setup->core_types),
                                         setup->machine.has_smt, with_kernel};
    return !with_kernel || setup->no_perf || pmu_permits(pmu_trial, true) ||
           FAIL(error, "--kernel is not permitted here; leave it out, or have an administrator "
                       "run: sysctl kernel.perf_event_paranoid=1");
}

static char *lack_of_a_reader(const struct event *event)
{
    (void)event;
    return copy_text(
        "the launcher does not say which ranks share a node, so none can count for it");
}

static socket_obstacle_function *socket_obstacle_of(const struct setup *setup)
{
    const struct job_place *job = &setup->machine.job;
    if (setup->on_paper)
        return NULL;
    return job_place_has_peers(job) && !job->knows_node ? lack_of_a_reader : socket_event_obstacle;
}

static void number_passes(struct setup *setup)
{
    const struct collect_options *options = setup->options;
    if (!options->attach_pid)
        setup->counting_passes = (uint32_t)setup->plan.pass_count * options->repeat;
    setup->pass_count = setup->counting_passes;
    /* In one run, samples would disturb the hardware counts. */
    const bool has_counters = !setup->no_counters || setup->on_paper;
    if (!options->no_sampling && !(options->one_run && has_counters))
        setup->sampling_pass = ++setup->pass_count;
    if (options->exact != EXACT_NEVER && !options->attach_pid && !options->one_run)
        setup->exact_pass = ++setup->pass_count;
    for (size_t i = 1; options->one_run && i < setup->plan.pass_count; i++)
        setup->plan.passes[i - 1].next = &setup->plan.passes[i];
}

static bool make_plan(struct setup *setup, struct error *error)
{
    const struct collect_options *options = setup->options;
    const struct plan_request request = {
        .model = setup->model,
        .level = options->level,
        .user_events = &options->events,
        .target = setup->target,
        .socket_obstacle = socket_obstacle_of(setup),
        .no_counters = setup->on_paper ? NULL : setup->no_counters,
        .no_perf = setup->no_perf,
        .takes_turns = options->one_run,
    };
    if (!plan_make(&request, &setup->plan, &setup->warnings, error))
        return false;
    if (options->one_run && setup->plan.pass_count > 1 && setup->plan.passes[0].core_types)
        return FAIL(error,
                    "on a hybrid CPU, counts that take turns cannot be scaled, and these need %zu "
                    "passes; leave out --one-run, or choose fewer events, as with -l single",
                    setup->plan.pass_count);
    number_passes(setup);
    if (options->only_pass > setup->pass_count)
        return FAIL(error, "there is no pass %u, as the plan has only %u%s%s", options->only_pass,
                    setup->pass_count, request.no_counters ? ": " : "; --plan shows it",
                    request.no_counters ? request.no_counters : "");
    return true;
}

/* Inherited events are one group, and are read only when their thread ends. */
static bool suits_inheritance(const struct plan *plan)
{
    for (size_t i = 0; i < plan->pass_count; i++)
        if (plan->passes[i].next || plan->passes[i].core_types ||
            counter_list_has_shares(&plan->passes[i]))
            return false;
    return true;
}

static void choose_method(struct setup *setup)
{
    /* A running process is disturbed least by perf events and a look at /proc. */
    if (setup->options->attach_pid) {
        const bool needs_ptrace = setup->no_perf && !setup->options->no_ptrace;
        setup->method =
            needs_ptrace && !follow_ptrace_obstacle() ? &follow_by_ptrace : &follow_by_polling;
        return;
    }
    /* Traced, a setuid program would not get its privileges. */
    const bool declined = setup->options->no_ptrace || program_changes_user(setup->program);
    const int obstacle = declined ? 0 : follow_ptrace_obstacle();
    if (!declined && !obstacle) {
        setup->method = &follow_by_ptrace;
        return;
    }
    if (setup->no_perf)
        setup->method = &follow_by_polling;
    else
        setup->method = suits_inheritance(&setup->plan) && inherited_counters_are_reported()
                            ? &follow_by_inheritance
                            : &follow_by_attaching;
    char *why = obstacle ? format_text("ptrace is denied here (%s), so", strerror(obstacle))
                         : copy_text("without ptrace,");
    warnings_add(&setup->warnings, "%s %s%s", why, setup->method->limits,
                 setup->options->bind ? "; a thread is bound only once it has been noticed" : "");
    free(why);
}

bool setup_make(struct setup *setup, const struct collect_options *options, const char *program,
                struct error *error)
{
    *setup = (struct setup){.options = options, .program = program};
    setup->warnings.is_silent = options->as_rank != NULL;
    if (!machine_read(&setup->machine, error))
        return false;
    message_set_rank(setup->machine.job.rank);
    probe_counters(setup);
    const bool has_model =
        options->model ? load_named_model(setup, error) : load_detected_model(setup, error);
    if (!has_model || !choose_target(setup, error) || !make_plan(setup, error))
        return false;
    if (!program)
        return true;
    choose_method(setup);
    struct task_usage own;
    if (!proc_task_read_times(getpid(), getpid(), &own))
        warnings_add(&setup->warnings, "this kernel keeps no scheduler statistics, so CPU times "
                                       "come in steps of 10 ms and there is no run-queue time");
    if (options->bind)
        setup->cores = cores_find(error);
    return !options->bind || setup->cores;
}

void setup_free(struct setup *setup)
{
    cores_free(setup->cores);
    plan_free(&setup->plan);
    warnings_free(&setup->warnings);
    free(setup->no_counters);
    if (setup->model)
        model_free(setup->model);
    machine_free(&setup->machine);
}

enum pass_kind setup_pass_kind(const struct setup *setup, uint32_t pass)
{
    if (pass <= setup->counting_passes)
        return PASS_COUNTING;
    return pass == setup->sampling_pass ? PASS_SAMPLING : PASS_EXACT;
}

const struct counter_list *setup_counters(const struct setup *setup, uint32_t pass)
{
    static const struct counter_list none;
    if (pass > setup->counting_passes)
        return setup->options->one_run ? &setup->plan.passes[0] : &none;
    return &setup->plan.passes[(pass - 1) % setup->plan.pass_count];
}

struct socket_pass setup_socket_events(const struct setup *setup, uint32_t pass)
{
    const struct plan *plan = &setup->plan;
    const size_t place = (pass - 1) % plan->pass_count;
    const bool is_ours = pass <= setup->counting_passes && setup->machine.job.local_rank == 0;
    return is_ours && place < plan->sockets.pass_count ? plan->sockets.passes[place]
                                                       : (struct socket_pass){0};
}

bool setup_watchdog_holds_counter(const struct setup *setup)
{
    return setup->machine.has_watchdog &&
           setup->plan.rooms[0].found < setup->plan.rooms[0].promised;
}

enum sample_source setup_sample_source(const struct setup *setup)
{
    if (setup->no_perf)
        return SOURCE_TIMER;
    return setup->no_counters && !setup->on_paper ? SOURCE_CPU_CLOCK : SOURCE_CYCLES;
}

uint32_t setup_run_count(const struct setup *setup)
{
    return setup->options->one_run ? 1 : setup->pass_count;
}
