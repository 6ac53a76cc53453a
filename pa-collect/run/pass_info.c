#include "pa-collect/run/pass_info.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/memory.h"
#include "core/text.h"
#include "core/version.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/program.h"
#include "pa-collect/threads/roles.h"

static void describe_outcome(const struct pass_result *result, enum pass_kind kind,
                             struct run_info *info)
{
    struct tm utc;
    char started[32];
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&result->started, &utc));
    run_info_set(info, "pass", "%u", result->pass);
    run_info_set(info, "kind", "%s", pass_kind_names[kind]);
    run_info_set(info, "status", "%s", pass_status_names[result->status]);
    run_info_set(info, "exit_status", "%d", result->exit_status);
    run_info_set(info, "started", "%s", started);
    run_info_set(info, "duration_ns", "%" PRIu64, result->duration_ns);
    if (result->output.skipped)
        run_info_set(info, "skipped", "%s", result->output.skipped);
}

static void set_counted(struct run_info *info, const char *key, uint64_t amount)
{
    if (amount != NOT_COUNTED)
        run_info_set(info, key, "%" PRIu64, amount);
}

static void copy_keys(const struct run_info *from, struct run_info *to)
{
    for (uint32_t i = 0; i < from->keys.count; i++)
        run_info_set(to, from->keys.items[i], "%s", from->values[i]);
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

static void describe_warnings(const struct warnings *warnings, size_t before, struct run_info *info)
{
    for (size_t i = 0; i < warnings->count; i++) {
        char *key = format_text("warning.%zu", before + i + 1);
        run_info_set(info, key, "%s", warnings->items[i]);
        free(key);
    }
}

void pass_info_describe(const struct pass_result *result, const struct setup *setup,
                        const struct run_info *identity, struct run_info *info)
{
    run_info_set(info, "cyclebook_version", CYCLEBOOK_VERSION);
    describe_outcome(result, setup_pass_kind(setup, result->pass), info);
    copy_keys(identity, info);
    if (result->threads.thread_count > 0) {
        set_counted(info, "work_count", result->work_count);
        set_counted(info, "machine.steal_ns", result->loss.total.steal_ns);
        set_counted(info, "machine.throttled_ns", result->loss.total.throttled_ns);
        describe_worker(&result->threads, info);
    }
    copy_keys(&result->output.info, info);
    describe_place(&setup->machine, info);
    run_info_set(info, "followed_by", "%s", setup->method->name);
    if (setup->no_counters)
        run_info_set(info, "no_counters", "%s", setup->no_counters);
    const struct socket_plan *sockets = &setup->plan.sockets;
    if (setup->machine.job.local_rank == 0 && (sockets->pass_count > 0 || sockets->left_out))
        run_info_set(info, "reads_sockets", "1");
    if (setup->plan.sockets.left_out)
        run_info_set(info, "no_socket_counts", "%s", setup->plan.sockets.left_out);
    describe_warnings(&setup->warnings, 0, info);
    describe_warnings(&result->warnings, setup->warnings.count, info);
}
