#include "pa-collect/plan/setup.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/code/decode.h"
#include "pa-collect/count/sockets.h"
#include "pa-collect/os/program.h"
#include "pa-collect/store/folder.h"

#define TRUST_SETTING "CYCLEBOOK_TRUST_EVENTS"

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

/* A kernel that does not know a hybrid CPU counts one type's codes on every type of core. */
static bool mixes_core_types(const struct setup *setup)
{
    return setup->machine.is_unknown_to_kernel && catalogue_main_core_type(setup->model);
}

/* Without counters a CPU's own model has nothing to add. */
static bool load_detected_model(struct setup *setup, struct error *error)
{
    const struct machine *machine = &setup->machine;
    const char *name = setup->no_counters ? FALLBACK_MODEL : model_detect(machine->cpuinfo);
    if (!setup->no_counters && same_text(name, FALLBACK_MODEL)) {
        warnings_add(&setup->warnings,
                     "there is no model for this CPU (%s), so only the events that all CPUs of its "
                     "kind share are counted; --model takes a file of your own",
                     machine->cpu_model);
        name = model_detect_architecture(machine->cpuinfo);
    }
    setup->model = model_load(name, error);
    if (setup->model && mixes_core_types(setup)) {
        model_free(setup->model);
        setup->model = model_load(model_detect_architecture(machine->cpuinfo), error);
    }
    return setup->model != NULL;
}

static bool load_named_model(struct setup *setup, struct error *error)
{
    const struct model *model = setup->model = model_load(setup->options->model, error);
    if (!model)
        return false;
    const bool is_foreign =
        model->user_file_count == 0 && has_raw_events(model) &&
        !same_text(model->name, model_detect(setup->machine.cpuinfo)) &&
        !same_text(model->name, model_detect_architecture(setup->machine.cpuinfo));
    setup->on_paper = setup->options->action == COLLECT_PLAN && (is_foreign || setup->no_counters);
    if (!setup->on_paper && !setup->no_counters && mixes_core_types(setup))
        return FAIL(error,
                    "the model %s needs a kernel that tells this CPU's types of core apart; use a "
                    "newer one, or leave out --model",
                    model->name);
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
        setup->target = (struct plan_target){.core_types = if_hybrid(&setup->core_types),
                                             .has_smt = true,
                                             .with_kernel = with_kernel};
        return true;
    }
    setup->core_types = survey_core_types_for(setup->model, &setup->machine.core_types);
    setup->target =
        (struct plan_target){.run_trial = pmu_trial,
                             .core_types = if_hybrid(&setup->core_types),
                             .has_smt = setup->machine.has_smt,
                             .with_kernel = with_kernel,
                             .proves_events = !getenv(TRUST_SETTING),
                             .is_unknown_to_kernel = setup->machine.is_unknown_to_kernel};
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

/* --resume and --pass go on with a run in the way that it was begun. */
static bool continues_one_run(const struct collect_options *options)
{
    if (!options->folder || options->rerun || options->repeat > 1 ||
        !(options->resume || options->only_pass))
        return false;
    const struct collect_folder folder = {.path = copy_text(options->folder)};
    struct run_info first = {0};
    struct error unread; /* the driver meets it again, and reports it */
    collect_folder_read_info(&folder, 1, 0, &first, &unread);
    const bool is_one_run = *run_info_get(&first, "one_run");
    run_info_free(&first);
    free(folder.path);
    return is_one_run;
}

/* --plan gives the numbers for --pass, unless it is told otherwise. */
static bool may_rerun(const struct collect_options *options)
{
    return options->may_rerun || (options->action == COLLECT_PLAN && !options->one_run);
}

void setup_number_passes(struct setup *setup, uint32_t counting_passes)
{
    const struct collect_options *options = setup->options;
    setup->pass_count = setup->counting_passes = counting_passes;
    setup->sampling_pass = options->no_sampling ? 0 : ++setup->pass_count;
    const bool has_exact = options->exact != EXACT_NEVER && may_rerun(options);
    setup->exact_pass = has_exact ? ++setup->pass_count : 0;
}

static void warn_of_faults(struct setup *setup)
{
    enum { MOST_NAMED = 4 };
    const struct plan *plan = &setup->plan;
    struct brief_list dead = BRIEF_LIST(", ", MOST_NAMED);
    for (uint32_t i = 0; i < plan->dead_events.count; i++)
        brief_list_add(&dead, "%s", plan->dead_events.items[i]);
    char *names = brief_list_take(&dead);
    if (plan->has_old_kernel)
        warnings_add(&setup->warnings,
                     "Linux %s is older than this CPU, and would give some events the wrong "
                     "counters, so those are left out; a newer kernel counts them",
                     setup->machine.system.release);
    if (*names)
        warnings_add(&setup->warnings,
                     "these events read zero on code that must move them, as where a hypervisor "
                     "filters them, and are left out: %s",
                     names);
    free(names);
    if (plan->rooms[0].dead > 0)
        warnings_add(&setup->warnings,
                     "a full group of events loses a count here, as where the host's NMI watchdog "
                     "holds a counter, so each group has %u counter%s less",
                     plan->rooms[0].dead, message_plural(plan->rooms[0].dead));
}

/* Bursts cannot run beside counters, and tell more than a PMU that has lost most of its events. */
static bool is_better_without_counters(const struct setup *setup)
{
    const struct collect_options *options = setup->options;
    const bool shows_counters =
        options->action == COLLECT_LIST || options->action == COLLECT_SELF_TEST;
    return setup->plan.dead_events.count > setup->plan.proven_count && setup->is_one_run &&
           !shows_counters && options->events.count == 0 && !options->no_sampling &&
           !decoder_obstacle();
}

static bool make_plan(struct setup *setup, struct error *error)
{
    const struct collect_options *options = setup->options;
    struct plan_request request = {
        .model = setup->model,
        .level = options->level,
        .user_events = &options->events,
        .target = setup->target,
        .socket_obstacle = socket_obstacle_of(setup),
        .no_counters = setup->on_paper ? NULL : setup->no_counters,
        .no_perf = setup->no_perf,
        .takes_turns = setup->is_one_run,
    };
    if (!plan_make(&request, &setup->plan, &setup->warnings, error))
        return false;
    warn_of_faults(setup);
    if (is_better_without_counters(setup)) {
        request.no_counters = setup->no_counters =
            copy_text("most of this machine's events read zero; --rerun counts those that work");
        plan_free(&setup->plan);
        if (!plan_make(&request, &setup->plan, &setup->warnings, error))
            return false;
    }
    setup_number_passes(
        setup, options->attach_pid ? 0 : (uint32_t)setup->plan.pass_count * options->repeat);
    if (options->only_pass > setup->pass_count)
        return FAIL(error, "there is no pass %u, as the plan has only %u%s%s", options->only_pass,
                    setup->pass_count, request.no_counters ? ": " : "; --plan shows it",
                    request.no_counters ? request.no_counters : "");
    return true;
}

static bool counts_events(const struct setup *setup)
{
    return setup->counting_passes > 0 && setup->plan.passes[0].count > 0;
}

/* ptrace changes what some programs do, and slows others. So it follows threads only where the
 * program may be rerun and counts must be whole; without perf, it takes the samples. */
static void ask_for_ptrace(struct setup *setup)
{
    const struct collect_options *options = setup->options;
    /* Traced, a setuid program would not get its privileges. */
    setup->may_trace =
        !options->no_ptrace && (options->attach_pid || !program_changes_user(setup->program));
    const bool follows = !setup->is_one_run && counts_events(setup);
    const bool bursts = setup->is_one_run && setup->no_counters && setup->sampling_pass &&
                        options->exact != EXACT_NEVER;
    const bool is_wanted = follows || bursts || setup->no_perf || setup->exact_pass;
    const int obstacle = setup->may_trace && is_wanted ? follow_ptrace_obstacle() : 0;
    setup->may_trace &= !obstacle;
    if (setup->may_trace || options->attach_pid || !(follows || setup->no_perf))
        return;
    char *why = obstacle ? format_text("ptrace is denied here (%s), so", strerror(obstacle))
                         : copy_text("without ptrace,");
    warnings_add(&setup->warnings, "%s %s", why,
                 follows ? "a new thread is counted only once it has been noticed, so its counts "
                           "may be scaled, and a very short one has none"
                         : "threads are found by looking at /proc every 10 ms or so, and shorter "
                           "ones can be missed");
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
    setup->site = options->launcher                                                  ? SITE_LAUNCHER
                  : job_place_has_peers(&setup->machine.job) && !options->attach_pid ? SITE_RANK
                                                                                     : SITE_HERE;
    setup->is_one_run = !options->attach_pid && (!may_rerun(options) || continues_one_run(options));
    setup->watches_files = options->may_rerun && setup->machine.job.rank == 0 && !options->as_rank;
    probe_counters(setup);
    const bool has_model =
        options->model ? load_named_model(setup, error) : load_detected_model(setup, error);
    if (!has_model || !choose_target(setup, error) || !make_plan(setup, error))
        return false;
    if (!program)
        return true;
    ask_for_ptrace(setup);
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
           setup->plan.rooms[0].found + setup->plan.rooms[0].dead < setup->plan.rooms[0].promised;
}

enum sample_source setup_sample_source(const struct setup *setup)
{
    if (setup->no_perf)
        return SOURCE_TIMER;
    /* Beside the groups, sampling cycles would take one of their counters. */
    return setup->is_one_run || (setup->no_counters && !setup->on_paper) ? SOURCE_CPU_CLOCK
                                                                         : SOURCE_CYCLES;
}
