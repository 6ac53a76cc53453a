/* The files that pa-collect writes, each pass led by its info file: docs/run-folder.md. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/counts/run_secrets.h"
#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/reader.h"
#include "pa-report/read/run_folder/run_folder_tables.h"

static const struct {
    const char *key;
    const char *title;
} FACTS[] = {
    {"cpu_model", "Processor"}, {"cpus", "CPUs allowed"}, {"kernel", "Kernel"}, {"level", "Level"}};

/* pass01-rank0.TABLE.csv is led by pass01-rank0.info.csv. */
static char *leading_file(const char *path)
{
    const size_t suffix = run_folder_table_suffix(path);
    return suffix ? format_text("%.*s%s", (int)(strlen(path) - suffix), path, RUN_INFO_SUFFIX)
                  : NULL;
}

static void take_keys_by_prefix(struct run *run, struct recording *recording,
                                const struct run_info *info)
{
    for (uint32_t i = 0; i < info->keys.count; i++) {
        const char *key = info->keys.items[i];
        const char *value = info->values[i];
        if (starts_with(key, "parameter."))
            run_info_set(&recording->parameters, key + strlen("parameter."), "%s", value);
        else if (starts_with(key, "plan."))
            run_info_set(&run->plan, key + strlen("plan."), "%s", value);
        else if (starts_with(key, "sampling.") || starts_with(key, "calibration.") ||
                 starts_with(key, "exact."))
            run_info_set(&recording->details, key, "%s", value);
        else if (starts_with(key, "code.") &&
                 starts_with_any(base_name(value),
                                 WORDS("libgomp", "libomp", "libiomp", "libnvomp")))
            run_info_set(&recording->parameters, "uses_openmp", "1");
    }
}

static void take_info(struct run *run, struct recording *recording, const struct run_info *info)
{
    take_keys_by_prefix(run, recording, info);
    recording->source = (struct count_source){
        .tool = TOOL_PA_COLLECT,
        .kernel = same_text(run_info_get(info, "parameter.kernel_counted"), "1") ? KERNEL_COUNTED
                                                                                 : KERNEL_UNSTATED};
    if (*run_info_get(info, "command"))
        recording->command =
            recording_add_fact(recording, "Command", run_info_get(info, "command"));
    if (*run_info_get(info, "directory"))
        recording->folder =
            recording_add_fact(recording, "Folder", run_info_get(info, "directory"));
    for (size_t i = 0; i < COUNT_OF(FACTS); i++)
        if (*run_info_get(info, FACTS[i].key))
            run_info_set(&recording->facts, FACTS[i].title, "%s", run_info_get(info, FACTS[i].key));
    run_info_set(&recording->facts, "Collected by", "pa-collect %s",
                 run_info_get(info, "cyclebook_version"));
    if (recording->status != PASS_COMPLETE)
        recording->exit_status = run_text(
            run, recording_add_fact(recording, "Exit status", run_info_get(info, "exit_status")));
    recording->started = run_text(run, run_info_get(info, "started"));
    recording->hidden_digest = run_text(run, run_info_get(info, RUN_HIDDEN_KEY));
    recording_add_trait(recording, "source", "pa-collect", 1);
    static const char *const traits[] = {"command", "cpu_model", "run_id"};
    for (size_t i = 0; i < COUNT_OF(traits); i++)
        recording_add_trait(recording, traits[i], run_text(run, run_info_get(info, traits[i])), 1);
    if (*run_info_get(info, "no_counters"))
        run->no_counters = run_text(run, run_info_get(info, "no_counters"));
    for (const char *name = run_info_get(info, "doubted_events"); *name;) {
        const size_t length = strcspn(name, " ");
        names_add(&run->doubted_events, arena_format(&run->arena, "%.*s", (int)length, name));
        name += length + strspn(name + length, " ");
    }
    if (same_text(run_info_get(info, "smt"), "1"))
        run_info_set(&recording->parameters, "smt", "1");
    uint64_t changed;
    if (parse_count(run_info_get(info, "changed_files"), &changed) == COUNT_OK && changed)
        run_info_set(&recording->parameters, "changed_files", "%s",
                     run_info_get(info, "changed_files"));
    if (same_text(run_info_get(info, "followed_by"), "ptrace"))
        run_info_set(&recording->parameters, "traced", "1");
    if (same_text(run_info_get(info, "parameter.sampled_whole"), "0"))
        run_note(run, NOTE_WARNING,
                 "--delay or --duration left part of the program unsampled: the hot spots are of "
                 "the sampled part, and the threads get no bands from it");
    if (*run_info_get(info, "no_bands"))
        run->no_bands = run_text(run, run_info_get(info, "no_bands"));
    if (*run_info_get(info, "arrays.heap_unwatched"))
        run_note(run, NOTE_REMARK,
                 "the program allocated so often that watching it would have slowed it, so some of "
                 "its heap data has no name");
    if (*run_info_get(info, "no_stacks"))
        run->no_stacks = run_text(run, run_info_get(info, "no_stacks"));
    if (*run_info_get(info, "no_bursts"))
        run->no_bursts = run_text(run, run_info_get(info, "no_bursts"));
}

/* Those that --resume must be given again, as far as the info file has them. */
static const char *collect_options(struct run *run, const struct run_info *info)
{
    static const struct {
        const char *key;
        const char *value; /* NULL if the option takes the key's */
        const char *option;
    } options[] = {{"level", NULL, "-l"},
                   {"region_level", NULL, "--region-level"},
                   {"given_events", NULL, "-e"},
                   {"given_model", NULL, "--model"},
                   {"parameter.kernel_counted", "1", "--kernel"},
                   {"bind", "1", "--bind"},
                   {"no_waits", "1", "--no-waits"},
                   {"has_sampling", "0", "--no-sampling"}};
    struct text text = {0};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const char *value = run_info_get(info, options[i].key);
        if (options[i].value ? !same_text(value, options[i].value) : !*value)
            continue;
        text_add(&text, " %s%s", options[i].option, options[i].value ? "" : " ");
        if (!options[i].value)
            text_add_shell_word(&text, value);
    }
    uint64_t exit_status;
    if (same_text(run_info_get(info, "status"), pass_status_names[PASS_COMPLETE]) &&
        parse_count(run_info_get(info, "exit_status"), &exit_status) == COUNT_OK && exit_status)
        text_add(&text, " --accept-exit %" PRIu64, exit_status);
    uint64_t interval_ns;
    if (parse_count(run_info_get(info, "interval_ns"), &interval_ns) == COUNT_OK)
        text_add(&text, " --interval %.9g", (double)interval_ns / 1e9);
    return run_text(run, arena_adopt(&run->arena, text_take(&text)));
}

/* An exact pass is always a run of its own. */
static bool take_turns(struct stored_pass_reader *reader)
{
    enum { USUAL_TURN_NS = 4000000 };
    struct recording *recording = reader->recording;
    recording->is_of_one_run =
        recording->kind != PASS_EXACT && same_text(run_info_get(reader->info, "one_run"), "1");
    recording->collect_options = collect_options(reader->run, reader->info);
    recording->turn_ns = USUAL_TURN_NS;
    const char *turn = run_info_get(reader->info, "turn_ns");
    return !*turn || (parse_count(turn, &recording->turn_ns) == COUNT_OK && recording->turn_ns) ||
           FAIL(reader->error,
                "%s:1: its 'turn_ns' is not a whole number above 0; restore the original file",
                reader->info_path);
}

static void take_model(struct run *run, const char *path, const struct run_info *info)
{
    const char *slash = strrchr(path, '/');
    const char *name = run_info_get(info, "model");
    if (*run_info_get(info, "model_files"))
        run->model_folder =
            slash ? arena_format(&run->arena, "%.*s", (int)(slash - path), path) : ".";
    else if (*name)
        run->model_name = run_text(run, name);
}

static bool read_pass(const char *path, const struct run_info *info, struct run *run,
                      struct error *error)
{
    uint64_t pass;
    uint64_t rank;
    uint64_t rows;
    if (!run_info_number(path, info, "pass", &pass, error) ||
        !run_info_number(path, info, "rank", &rank, error) ||
        !run_info_number(path, info, "rows", &rows, error))
        return false;
    const int status = word_index(run_info_get(info, "status"), pass_status_names);
    if (status < 0 || !pass || pass > INT32_MAX || rank > INT32_MAX)
        return FAIL(error,
                    "%s:1: its pass, rank or status is not one that pa-collect writes; "
                    "restore the original file",
                    path);
    names_add(&run->stored_passes, run_info_get(info, "pass"));
    if (parse_count(run_info_get(info, "passes"), &run->planned_passes) != COUNT_OK)
        run->planned_passes = 0;
    const int kind = word_index(run_info_get(info, "kind"), pass_kind_names);
    if (kind < 0) {
        run_note(run, NOTE_WARNING, "%s was left out: a '%s' pass needs a newer Cyclebook", path,
                 run_info_get(info, "kind"));
        return true;
    }
    if (!ends_with_any_case(path, RUN_INFO_SUFFIX))
        return FAIL(error,
                    "%s:1: an info file's name must end with %s, so that its counts can be "
                    "found; give the whole run folder",
                    path, RUN_INFO_SUFFIX);
    for (uint32_t i = 0; i < info->keys.count; i++)
        if (starts_with(info->keys.items[i], "warning."))
            run_note(run, NOTE_WARNING, "while collecting: %s", info->values[i]);
    if (*run_info_get(info, "skipped")) {
        run->skipped[kind] = run_text(run, run_info_get(info, "skipped"));
        /* A failure in the exact pass may come of the counting, and not of the program. */
        if (kind != PASS_EXACT && word_index(run_info_get(info, "exit_status"), WORDS("", "0")) < 0)
            run->failed_rerun = run->skipped[kind];
        return true;
    }
    struct recording *recording =
        run_add_recording(run, arena_adopt(&run->arena, run_sibling_path(path, RUN_COUNTS_SUFFIX)));
    recording->pass = (uint32_t)pass;
    recording->part = (uint32_t)rank;
    if (parse_count(run_info_get(info, "ranks"), &rank) == COUNT_OK && rank <= INT32_MAX)
        recording->part_count = (uint32_t)rank;
    recording->kind = (enum pass_kind)kind;
    recording->status = (enum pass_status)status;
    take_info(run, recording, info);
    take_model(run, path, info);
    struct stored_pass_reader reader = {
        .run = run, .recording = recording, .info_path = path, .info = info, .error = error};
    const bool sound = take_turns(&reader) && run_folder_read_counts(&reader, rows) &&
                       run_folder_read_sockets(&reader) && run_folder_read_profile(&reader);
    number_set_free(&reader.thread_keys);
    return sound;
}

static bool read_info_file(const char *path, const char *text, struct run *run, struct error *error)
{
    struct run_info info = {0};
    const char *plain_path =
        arena_format(&run->arena, "%.*s", (int)unpacked_path_length(path), path);
    const bool sound =
        run_info_parse(path, text, &info, error) && read_pass(plain_path, &info, run, error);
    run_info_free(&info);
    return sound;
}

const struct reader run_folder_reader = {.recognise = run_info_recognise,
                                         .read = read_info_file,
                                         .leading_file = leading_file,
                                         .keeps_text = true};
