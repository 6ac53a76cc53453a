/* How the passes are shared out among runs of the program, and what each run needs. */
#include "pa-collect/code/decode.h"
#include "pa-collect/code/unwind.h"
#include "pa-collect/os/cut_call.h"
#include "pa-collect/os/program.h"
#include "pa-collect/plan/setup.h"

static enum follow_method method_for(const struct setup *setup,
                                     const struct planned_execution *planned)
{
    const bool wants_whole_counts = !setup->is_one_run && planned->group_count > 0 &&
                                    setup_counters(setup, planned->first_pass)->count > 0;
    if (setup->may_trace && (wants_whole_counts || planned->is_exact))
        return FOLLOW_PTRACE;
    return setup->no_perf ? FOLLOW_POLLING : FOLLOW_ATTACHING;
}

struct planned_execution setup_execution(const struct setup *setup, uint32_t pass)
{
    const struct collect_options *options = setup->options;
    const enum pass_kind kind = setup_pass_kind(setup, pass);
    struct planned_execution planned = {
        .first_pass = pass,
        .last_pass = pass,
        .group_count = kind == PASS_COUNTING,
        .samples = kind == PASS_SAMPLING,
        .is_exact = kind == PASS_EXACT,
        .times_waits = kind != PASS_EXACT && !options->no_waits && !options->attach_pid,
    };
    if (setup->is_one_run && kind != PASS_EXACT) {
        planned.first_pass = 1;
        planned.group_count = setup->counting_passes;
        planned.samples = setup->sampling_pass != 0;
        planned.last_pass = planned.group_count + planned.samples;
    }
    planned.is_optional = planned.first_pass > 1 && planned.group_count == 0;
    planned.method = method_for(setup, &planned);
    if (options->attach_pid) {
        planned.joined_pid = (pid_t)options->attach_pid;
        planned.joining_delay_ns = options->delay_ns;
        planned.joined_duration_ns = options->duration_ns;
    }
    return planned;
}

size_t setup_most_runs(const struct setup *setup, size_t left)
{
    /* Even after one planned execution, the ranks' plan may hold another. */
    const bool may_grow =
        setup->site == SITE_LAUNCHER && !setup->is_one_run && !setup->options->only_pass;
    return left + may_grow;
}

uint32_t setup_collectors_on_node(const struct setup *setup)
{
    return setup->site == SITE_RANK ? setup->machine.job.local_ranks : 1;
}

static const char *sampling_obstacle(const struct setup *setup)
{
    if (!setup->no_perf)
        return NULL;
    if (setup->may_trace)
        return cut_call_can_be_mended() || !setup->is_one_run || setup->options->attach_pid
                   ? NULL
                   : "perf_event_open is denied here, and on this CPU sampling by timer can cut a "
                     "system call short; add --rerun to sample a run of its own";
    if (program_changes_user(setup->program))
        return "the kernel lets nobody sample a setuid or setgid program; measure a copy without "
               "that mode";
    if (setup->options->no_ptrace)
        return "perf_event_open is denied here, and sampling by timer needs ptrace; leave out "
               "--no-ptrace";
    return "perf_event_open and ptrace are both denied here; pa-collect --doctor says how to allow "
           "one of them";
}

static const char *burst_obstacle(const struct setup *setup)
{
    const struct collect_options *options = setup->options;
    if (options->exact == EXACT_NEVER)
        return "--exact never runs no translated code";
    if (options->attach_pid)
        return "a process that --attach joins runs no translated code";
    if (!setup->is_one_run)
        return "under --rerun the exact pass takes their place";
    if (!setup->no_counters)
        return "they would disturb the hardware counters";
    if (options->delay_ns || options->duration_ns)
        return "--delay and --duration leave part of the run without samples";
    return decoder_obstacle() ? decoder_obstacle() : setup_exact_obstacle(setup);
}

struct sampler_request setup_sampler(const struct setup *setup)
{
    const struct collect_options *options = setup->options;
    const bool is_launched = !options->attach_pid; /* else the execution itself is the window */
    return (struct sampler_request){
        .obstacle = sampling_obstacle(setup),
        .source = setup_sample_source(setup),
        .may_stop_threads = setup->may_trace,
        .rate_hz = options->sample_rate_hz,
        .slows_down = setup->is_one_run && !options->sample_rate_hz,
        .delay_ns = is_launched ? options->delay_ns : 0,
        .duration_ns = is_launched ? options->duration_ns : 0,
        .with_source = !options->no_source,
        .source_moves = &options->source_moves,
        .no_stacks = options->no_stacks ? "--no-stacks was given" : unwind_obstacle(),
        .no_bursts = burst_obstacle(setup),
        .cpus = setup->machine.usable_cpus,
        .calibration = {setup->site == SITE_RANK ? options->folder : NULL,
                        setup->machine.system.nodename},
    };
}

const char *setup_exact_obstacle(const struct setup *setup)
{
    if (setup->may_trace)
        return NULL;
    if (program_changes_user(setup->program))
        return "a setuid or setgid program cannot be traced; measure a copy without that mode";
    return setup->options->no_ptrace
               ? "it needs ptrace; leave out --no-ptrace"
               : "it needs ptrace, which is denied here; pa-collect --doctor says how to allow it";
}
