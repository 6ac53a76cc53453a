#include "pa-collect/run/pass_info.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "core/version.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/program.h"
#include "pa-collect/run/code_files.h"
#include "pa-collect/threads/roles.h"

/* A pass that has no result has nothing to be partial or failed. */
static void describe_outcome(const struct pass_record *record, enum pass_kind kind,
                             struct run_info *info)
{
    const struct measurement *measurement = record->measurement;
    const char *skipped = record->output->skipped;
    const time_t start = measurement ? measurement->started.tv_sec : time(NULL);
    struct tm utc;
    char started[32];
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&start, &utc));
    run_info_set(info, "pass", "%u", record->pass);
    run_info_set(info, "kind", "%s", pass_kind_names[kind]);
    run_info_set(info, "status", "%s",
                 pass_status_names[measurement && !skipped ? measurement->status : PASS_COMPLETE]);
    run_info_set(info, "exit_status", "%d", measurement ? measurement->exit_status : 0);
    run_info_set(info, "started", "%s", started);
    run_info_set(info, "duration_ns", "%" PRIu64, record->duration_ns);
    if (skipped)
        run_info_set(info, "skipped", "%s", skipped);
}

static void set_counted(struct run_info *info, const char *key, uint64_t amount)
{
    if (amount != NOT_COUNTED)
        run_info_set(info, key, "%" PRIu64, amount);
}

static void describe_place(const struct machine *machine, struct run_info *info)
{
    run_info_set(info, "rank", "%u", machine->job.rank);
    run_info_set(info, "ranks", "%u",
                 machine->job.ranks ? machine->job.ranks : machine->job.rank + 1);
    char *directory = get_current_dir_name();
    run_info_set(info, "directory", "%s", directory ? directory : "");
    free(directory);
    run_info_set(info, "host", "%s", machine->system.nodename);
    run_info_set(info, "cpus", "%u", machine->usable_cpus);
    run_info_set(info, "parameter.usable_cpus", "%u", machine->usable_cpus);
    run_info_set(info, "kernel", "%s", machine->system.release);
    run_info_set(info, "smt", "%d", machine->has_smt);
    struct text types = {0};
    for (size_t i = 0; i < machine->core_types.count; i++)
        text_add_item(&types, " ", machine->core_types.items[i].name);
    if (types.data)
        run_info_set(info, "core_types", "%s", types.data);
    free(types.data);
    if (machine->line_bytes)
        run_info_set(info, "parameter.line_bytes", "%u", machine->line_bytes);
}

static void describe_doubts(const struct plan *plan, struct run_info *info)
{
    struct text list = {0};
    for (uint32_t i = 0; i < plan->doubted_events.count; i++)
        text_add_item(&list, " ", plan->doubted_events.items[i]);
    if (list.data)
        run_info_set(info, "doubted_events", "%s", list.data);
    free(list.data);
}

/* For the commands that a report prints. */
static void describe_choices(const struct setup *setup, struct run_info *info)
{
    const struct names *events = &setup->options->events;
    struct text list = {0};
    for (uint32_t i = 0; i < events->count; i++)
        text_add_item(&list, ",", events->items[i]);
    if (list.data)
        run_info_set(info, "given_events", "%s", list.data);
    free(list.data);
    if (setup->options->model && setup->model->user_file_count == 0)
        run_info_set(info, "given_model", "%s", setup->model->name);
}

static void describe_worker(const struct thread_table *threads, struct run_info *info)
{
    const char *program = roles_busiest_worker(threads)->process->program;
    if (!program || program[0] != '/')
        return;
    char *digest = program_digest(program);
    run_info_set(info, "worker_program", "%s", program);
    run_info_set(info, "worker_digest", "%s", digest);
    free(digest);
}

static void describe_warnings(const struct warnings *warnings, size_t *count, struct run_info *info)
{
    for (size_t i = 0; i < warnings->count; i++) {
        char *key = format_text("warning.%zu", ++*count);
        run_info_set(info, key, "%s", warnings->items[i]);
        free(key);
    }
}

/* Rank 0's code stands for the job's, which spares the report a list for each rank. */
static void describe_execution(const struct pass_record *record, const struct setup *setup,
                               struct run_info *info)
{
    const struct measurement *measurement = record->measurement;
    const struct thread_table *threads = &measurement->execution.threads;
    set_counted(info, "machine.steal_ns", measurement->loss.total.steal_ns);
    set_counted(info, "machine.throttled_ns", measurement->loss.total.throttled_ns);
    if (!record->leads)
        return;
    describe_worker(threads, info);
    if (setup->machine.job.rank == 0)
        code_files_describe(&threads->code_files, measurement->started, info);
}

void pass_info_describe(const struct pass_record *record, const struct setup *setup,
                        const struct run_info *identity, struct run_info *info)
{
    const struct measurement *measurement = record->measurement;
    run_info_set(info, "cyclebook_version", CYCLEBOOK_VERSION);
    describe_outcome(record, setup_pass_kind(setup, record->pass), info);
    run_info_copy(info, identity);
    if (measurement && !record->output->skipped && !measurement->planned->is_exact)
        describe_execution(record, setup, info);
    run_info_copy(info, &record->output->info);
    describe_place(&setup->machine, info);
    describe_choices(setup, info);
    describe_doubts(&setup->plan, info);
    if (measurement)
        run_info_set(info, "followed_by", "%s",
                     follow_method_names[measurement->execution.following.method]);
    if (setup->no_counters)
        run_info_set(info, "no_counters", "%s", setup->no_counters);
    const struct socket_plan *sockets = &setup->plan.sockets;
    if (setup->machine.job.local_rank == 0 && (sockets->pass_count > 0 || sockets->left_out))
        run_info_set(info, "reads_sockets", "1");
    if (setup->plan.sockets.left_out)
        run_info_set(info, "no_socket_counts", "%s", setup->plan.sockets.left_out);
    size_t warning_count = 0;
    describe_warnings(&setup->warnings, &warning_count, info);
    describe_warnings(record->earlier_warnings, &warning_count, info);
    if (measurement)
        describe_warnings(&measurement->execution.warnings, &warning_count, info);
}
