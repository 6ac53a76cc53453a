/* perf stat's output: docs/inputs.md. Each block of a file is a run, and each group of events whose
 * names repeat is a pass. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/secrets/keyed_digest.h"
#include "core/secrets/secrets.h"
#include "core/util/text.h"
#include "pa-report/read/count_grid.h"
#include "pa-report/read/count_limits.h"
#include "pa-report/read/fields.h"
#include "pa-report/read/imported_passes.h"
#include "pa-report/read/perf/perf_recording.h"
#include "pa-report/read/reader.h"

static const double SPREAD_LIMIT = 5; /* percent, as for the drift between passes */

static bool takes_counter(const struct perf_series *series)
{
    return !series->event.is_software && !series->event.is_socket_wide;
}

/* Counts of user code and counts of all code give wrong ratios, so the commoner kind is used. */
static enum perf_privilege choose_privilege(const struct perf_series_list *series, const char *path,
                                            struct run *run)
{
    size_t counts[PERF_PRIVILEGE_COUNT] = {0};
    for (size_t i = 0; i < series->count; i++)
        counts[series->items[i].event.privilege] += takes_counter(&series->items[i]);
    const enum perf_privilege chosen = counts[PERF_USER_ONLY] > counts[PERF_USER_AND_KERNEL]
                                           ? PERF_USER_ONLY
                                           : PERF_USER_AND_KERNEL;
    if (counts[PERF_KERNEL_ONLY] || (counts[PERF_USER_ONLY] && counts[PERF_USER_AND_KERNEL]))
        run_note(run, NOTE_WARNING,
                 "%s: the metrics use only the events of %s; the others are on the Counters sheet",
                 path,
                 chosen == PERF_USER_ONLY ? "user code (:u)" : "user and kernel code together");
    return chosen;
}

/* Only text says so. Otherwise perf's choice of clock shows it. */
static bool counts_whole_cpus(const struct perf_block *block, const struct perf_series_list *series)
{
    bool has_cpu_clock = false;
    bool has_task_clock = false;
    for (size_t i = 0; i < series->count; i++) {
        has_cpu_clock |= same_text(series->items[i].event.name, "cpu-clock");
        has_task_clock |= same_text(series->items[i].event.name, "task-clock");
    }
    const struct perf_line *first = block->count ? &block->counts[0].line : NULL;
    return block->is_system_wide || (!block->target && has_cpu_clock && !has_task_clock) ||
           (first && (first->cgroup.length ||
                      (first->kind != THREAD_UNNAMED && first->kind != THREAD_OF_PROGRAM)));
}

/* Whether the counts are of whole CPUs, busy or idle, rather than of tasks. */
static bool includes_idle_time(const struct perf_source *source)
{
    return source->block->is_system_wide && source->rows->kind != THREAD_OF_PROGRAM &&
           !*source->rows->items[0].cgroup;
}

static void note_uncounted(const struct perf_source *source, const char *path, struct run *run)
{
    const struct perf_series_list *series = source->series;
    struct text starved = {0};
    size_t counters = 0;
    size_t unsupported = 0;
    for (size_t i = 0; i < series->count; i++) {
        const struct perf_series *item = &series->items[i];
        const struct perf_line *line = &item->sample->line;
        counters += takes_counter(item);
        unsupported += takes_counter(item) && line->state == PERF_NOT_SUPPORTED;
        if (line->state == PERF_NOT_COUNTED && takes_counter(item) && !item->sample->is_recovered &&
            !perf_counted_on_a_core_type(series, item))
            text_add_item(&starved, ", ", item->printed);
    }
    if (starved.length)
        run_note(run, NOTE_WARNING,
                 "%s: not counted: %s; the program did not run, or no counter was free, as in "
                 "a short run or with the NMI watchdog on",
                 path, starved.data);
    free(starved.data);
    const bool is_first = !run->recording_count;
    if (counters > unsupported)
        run->no_counters = NULL;
    else if (is_first && unsupported > 0)
        run->no_counters = "perf found every hardware event not supported, as in a virtual machine "
                           "without a PMU";
}

static void note_spread(const struct perf_source *source, const char *path, struct run *run)
{
    const struct perf_count *widest = NULL;
    for (size_t i = 0; i < source->block->count; i++) {
        const struct perf_count *count = &source->block->counts[i];
        const struct perf_series *series = &source->series->items[count->series];
        if ((takes_counter(series) || same_text(series->event.name, "task-clock")) &&
            count->line.spread > (widest ? widest->line.spread : SPREAD_LIMIT))
            widest = count;
    }
    if (widest)
        run_note(run, NOTE_WARNING,
                 "%s: the counts are means of repeated runs, and that of %s is uncertain by %.1f%%",
                 path, source->series->items[widest->series].printed, widest->line.spread);
}

static void note_recovered(const struct perf_series_list *series, struct run *run)
{
    AUTO(names_free) struct names seen = {0};
    AUTO(text_free) struct text events = {0};
    for (const struct perf_series *item = series->items; item < series->items + series->count;
         item++) {
        const uint32_t known = seen.count;
        if (item->sample->is_recovered && names_add(&seen, item->event.name) == known)
            text_add_item(&events, ", ", item->event.name);
    }
    if (events.length)
        run_note(run, NOTE_WARNING,
                 "perf printed a miss rate in place of the count of %s, so that is an estimate, "
                 "and a rough one where the rate is under 1%%",
                 events.data);
}

static void note_block(const struct perf_source *source, const char *path, struct run *run)
{
    const struct perf_block *block = source->block;
    const struct perf_row *first = &source->rows->items[0];
    if (block->style == PERF_TEXT && !block->has_elapsed && !first->stamp_ns)
        run_note(
            run, NOTE_WARNING,
            "%s:%zu: this block lacks its 'seconds time elapsed' line, so it may be cut short%s",
            path, block->line_number, first->elapsed_ns ? "" : ", and has no time or rates");
    else if (!first->elapsed_ns && !first->stamp_ns)
        run_note(run, NOTE_WARNING,
                 "%s: perf stat -x and -j give no elapsed time, so there are no rates or bands; "
                 "add the event duration_time",
                 path);
    if (includes_idle_time(source))
        run_note(run, NOTE_WARNING,
                 "the counts are system-wide: they include other jobs on the node, and CPU time "
                 "includes idle time");
    for (size_t i = 0; i < block->count; i++)
        if (block->counts[i].line.is_rounded)
            note_rounded_counts(run, path);
    note_uncounted(source, path, run);
    note_spread(source, path, run);
    if (block->figure_count)
        note_recovered(source->series, run);
}

static void describe(const struct perf_source *source, struct run *run, struct recording *recording)
{
    const struct perf_block *block = source->block;
    const bool is_command =
        block->target && !block->is_system_wide && !strstr(block->target, " id '");
    recording->line = (uint32_t)block->line_number;
    recording->part = source->process;
    recording->is_system_wide = includes_idle_time(source);
    recording->started = run_text(run, block->started);
    recording_add_trait(recording, "source", "perf stat", block->line_number);
    recording_add_trait(recording, "kind of row", thread_kind_names[source->rows->kind],
                        block->line_number);
    const char *stated = run_text(run, block->target ? block->target : "system wide");
    const char *target = arena_adopt(&run->arena, secrets_hide_in_command(stated, NOT_QUOTED));
    if (!same_text(target, stated))
        recording->hidden_digest = arena_adopt(&run->arena, keyed_digest(stated));
    if (is_command) {
        char *program = arena_format(&run->arena, "%.*s", (int)strcspn(target, " "), target);
        recording_add_trait(recording, "program", base_name(program), block->line_number);
        recording->command = recording_add_fact(recording, "Command", target);
    } else if (block->target || block->is_system_wide) {
        recording_add_fact(recording, "Counted", target);
    }
    run_info_set(&recording->facts, "Collected by", "perf stat");
    if (block->runs)
        run_info_set(&recording->facts, "Mean of", "%" PRIu32 " runs", block->runs);
    recording->source = (struct count_source){
        .tool = TOOL_PERF,
        .kernel = source->privilege == PERF_USER_ONLY ? KERNEL_LEFT_OUT : KERNEL_COUNTED,
        .is_general_tool = true,
        .counts_idle = includes_idle_time(source)};
    for (size_t i = 0; i < source->series->count; i++) {
        if (takes_counter(&source->series->items[i])) {
            recording_add_trait(recording, "counted code",
                                source->privilege == PERF_USER_ONLY ? "user" : "user and kernel",
                                block->line_number);
            break;
        }
    }
}

static bool check_usable(const struct perf_block *block, const char *path, struct error *error)
{
    if (!block->count && (block->has_other_lines || !block->has_elapsed))
        return FAIL(
            error, "%s:%zu: this block of perf stat holds no counts; %s", path, block->line_number,
            block->has_other_lines
                ? "its table cannot be read, so run perf stat without --metric-only and --topdown"
                : "the file looks cut short, so copy it again");
    bool has_value = block->has_elapsed;
    for (size_t i = 0; i < block->count; i++)
        has_value |= block->counts[i].line.state == PERF_COUNTED;
    return has_value ||
           FAIL(error,
                "%s:%zu: every event is <not supported> or <not counted>, as on a machine without "
                "a PMU or for a thread that slept; pa-collect measures without a PMU",
                path, block->line_number);
}

static bool read_block(struct perf_block *block, const char *path, struct run *run,
                       struct error *error)
{
    struct perf_series_list series = {0};
    struct perf_rows rows = {0};
    const uint32_t rank = rank_in_file_name(path);
    perf_series_find(&series, block);
    if (!limit_holds(LIMIT_EVENTS, series.count, path, block->line_number, error) ||
        !limit_holds(LIMIT_PASSES, series.group_count, path, block->line_number, error)) {
        perf_series_free(&series);
        return false;
    }
    block->is_system_wide = counts_whole_cpus(block, &series);
    perf_rows_find(&rows, block, &series, path, run);
    const struct perf_source source = {block, &series, &rows, choose_privilege(&series, path, run),
                                       rank == NO_INDEX ? 0 : rank};
    if (perf_share_among_core_types(block, &series))
        run_note(run, NOTE_REMARK,
                 "perf scales the count of each type of core to the whole run; that is undone "
                 "here, so that the types add up");
    note_block(&source, path, run);
    bool sound = true;
    for (uint32_t group = 0; sound && group < series.group_count; group++) {
        struct recording *recording = run_add_recording(run, path);
        describe(&source, run, recording);
        sound = perf_record_group(&source, group, run, recording, error) &&
                imported_pass_place(run, error);
    }
    perf_rows_free(&rows);
    perf_series_free(&series);
    return sound;
}

/* -v prints "Using CPUID VENDOR-FAMILY-MODEL-STEPPING" on x86, with the model in hexadecimal. */
static const char *machine_of(const char *cpuid, struct run *run)
{
    const char *dash = cpuid ? strchr(cpuid, '-') : NULL;
    char *end = NULL;
    const unsigned long family = dash ? strtoul(dash + 1, &end, 10) : 0;
    if (!end || *end != '-')
        return run->machine;
    return arena_format(&run->arena, "vendor_id: %.*s\ncpu family: %lu\nmodel: %lu\n",
                        (int)(dash - cpuid), cpuid, family, strtoul(end + 1, NULL, 16));
}

static bool read_perf(const char *path, const char *text, struct run *run, struct error *error)
{
    struct perf_file file = {.path = path};
    bool sound = perf_file_scan(&file, text, error) && perf_file_settle(&file, error);
    if (sound && !file.block_count)
        sound = FAIL(error,
                     "%s:1: it holds a part of perf stat's output, but no counts; run perf stat "
                     "without --metric-only and --topdown, and copy all that it prints",
                     path);
    for (size_t i = 0; sound && i < file.block_count; i++) {
        run = i ? run_next(run) : run;
        run->machine = machine_of(file.cpuid, run);
        sound = limit_holds(LIMIT_RUNS, i + 1, path, file.blocks[i].line_number, error) &&
                check_usable(&file.blocks[i], path, error) &&
                read_block(&file.blocks[i], path, run, error);
    }
    if (file.odd_line)
        run_note(run, NOTE_WARNING,
                 "%s:%zu: the line has a time stamp but no count that can be read, and is left out",
                 path, file.odd_line);
    if (file.cut_line)
        run_note(run, NOTE_WARNING, "%s:%zu: the last line is cut short, and is left out", path,
                 file.cut_line);
    else if (file.unended_line)
        note_unended_line(run, path, file.unended_line);
    perf_file_free(&file);
    return sound;
}

const struct reader perf_stat_reader = {.recognise = perf_recognise, .read = read_perf};
