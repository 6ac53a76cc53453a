#include "pa-collect/exact/native.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/csv_reader.h"
#include "core/util/csv_text.h"
#include "core/util/number.h"
#include "core/util/text.h"
#include "core/util/text_file.h"
#include "pa-collect/census/spin.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/program.h"

#define ASSUMED_MHZ 2500.0

struct reading {
    struct native_run *native;
    struct code_objects *objects;
    const char *folder;
    uint32_t rank;
    struct names columns;
    struct csv_record row;
    struct thread_list sampled_threads;
    uint32_t *first_pass_threads; /* for each of those */
    struct names sample_keys;
};

static const char *cell(const struct reading *reading, const char *column)
{
    return csv_unguarded(csv_field(&reading->row, names_find(&reading->columns, column)));
}

static uint64_t whole_cell(const struct reading *reading, const char *column, uint64_t otherwise)
{
    uint64_t value;
    return parse_unsigned(cell(reading, column), &value) ? value : otherwise;
}

static double real_or(const char *text, double otherwise)
{
    double value;
    return parse_real(text, &value) && value > 0 ? value : otherwise;
}

static void take_region(const struct reading *reading)
{
    struct native_run *native = reading->native;
    const uint32_t count = native->regions.count;
    const uint32_t region = names_add(&native->regions, cell(reading, "region"));
    if (region == count)
        native->region_calls = make_room(native->region_calls, count, sizeof(uint64_t));
    native->region_calls[region] += whole_cell(reading, "calls", 0);
}

static bool read_table(struct reading *reading, uint32_t pass, const char *suffix,
                       void (*take_row)(struct reading *), struct error *error)
{
    char *path = run_file_path(reading->folder, pass, reading->rank, suffix);
    char *text = NULL;
    enum csv_step step = CSV_FAILED;
    if (text_file_read(path, &text, error) == TEXT_FILE_OK) {
        struct csv_reader *reader = csv_reader_open(path, text);
        step = csv_reader_next(reader, &reading->row, error);
        for (size_t i = 0; step == CSV_RECORD && i < reading->row.field_count; i++)
            names_add(&reading->columns, reading->row.fields[i]);
        while (step == CSV_RECORD &&
               (step = csv_reader_next(reader, &reading->row, error)) == CSV_RECORD)
            if (same_text(cell(reading, "region"), "all") && !*cell(reading, "interval_ns"))
                take_row(reading);
            else if (pass == 1)
                take_region(reading);
        csv_reader_close(reader);
        free(text);
    }
    names_free(&reading->columns);
    free(path);
    return step == CSV_END;
}

static const struct output_thread *add_thread(const struct reading *reading,
                                              struct thread_list *threads)
{
    const int role = word_index(cell(reading, "role"), thread_role_names);
    struct output_thread *thread = APPEND(threads->items, threads->count);
    *thread = (struct output_thread){
        .thread = (uint32_t)threads->count - 1,
        .creator = (uint32_t)whole_cell(reading, "creator", NO_INDEX),
        .ordinal = (uint32_t)whole_cell(reading, "ordinal", 0),
        .name = arena_format(&reading->native->names, "%s", cell(reading, "name")),
        .role = role < 0 ? ROLE_WORKER : (enum thread_role)role,
    };
    return thread;
}

static void take_counted_thread(struct reading *reading)
{
    struct native_run *native = reading->native;
    const struct output_thread *thread = add_thread(reading, &native->threads);
    const uint64_t cpu_ns = whole_cell(reading, "cpu_ns", 0);
    const uint64_t estimate_ns = whole_cell(reading, "kernel_estimate_ns", 0);
    native->cpu_ns += cpu_ns;
    native->user_ns += amount_less(cpu_ns, whole_cell(reading, "kernel_ns", estimate_ns));
    native->elapsed_ns = amount_max(native->elapsed_ns, whole_cell(reading, "elapsed_ns", 0));
    /* A thread keeps its creator's name, and an exec changes it. */
    native->program_count += thread->creator >= thread->thread ||
                             !same_text(thread->name, native->threads.items[thread->creator].name);
}

static void take_sampled_thread(struct reading *reading)
{
    add_thread(reading, &reading->sampled_threads);
    reading->native->sampled_cpu_ns += whole_cell(reading, "cpu_ns", 0);
}

static enum band band_named(const char *name)
{
    enum band band = 0;
    while (band < BAND_COUNT && !same_text(name, band_names[band]))
        band++;
    return band;
}

static void take_sample(struct reading *reading)
{
    struct native_run *native = reading->native;
    const char *band = cell(reading, "band");
    const uint64_t thread = whole_cell(reading, "thread", NO_INDEX);
    char *key = format_text("%" PRIu64 " %s %s %s", thread, band, cell(reading, "address"),
                            cell(reading, "object"));
    const uint32_t index = names_add(&reading->sample_keys, key);
    free(key);
    if (index == native->sample_count)
        *APPEND(native->samples, native->sample_count) = (struct native_sample){
            .object = code_object_open(reading->objects, cell(reading, "object")),
            .address = whole_cell(reading, "address", 0),
            .thread = thread < reading->sampled_threads.count ? reading->first_pass_threads[thread]
                                                              : NO_INDEX,
            .band = band_named(band),
        };
    const double samples = real_or(cell(reading, "samples"), 0);
    const double weight_ns = real_or(cell(reading, "weight_ns"), 0);
    native->samples[index].samples += samples;
    native->samples[index].weight_ns += weight_ns;
    native->total_samples += samples;
    native->total_weight_ns += weight_ns;
}

static bool read_samples(struct reading *reading, uint32_t pass, const struct run_info *info,
                         struct error *error)
{
    struct native_run *native = reading->native;
    native->cycle_ns = 1000 / real_or(run_info_get(info, "parameter.measured_mhz"), ASSUMED_MHZ);
    native->sampled_whole = !same_text(run_info_get(info, "parameter.sampled_whole"), "0");
    if (!read_table(reading, pass, RUN_COUNTS_SUFFIX, take_sampled_thread, error))
        return false;
    free(reading->first_pass_threads);
    reading->first_pass_threads = native_match_threads(native, &reading->sampled_threads);
    if (!read_table(reading, pass, ".samples.csv", take_sample, error))
        return false;
    for (size_t i = 0; i < native->sample_count; i++) {
        struct native_sample *sample = &native->samples[i];
        sample->is_waiting = code_is_waiting(sample->object, sample->address) ||
                             spin_includes(sample->object, sample->address);
    }
    return true;
}

/* Its counts file was written as it ended, and is stamped by the same clock as the program's. */
static void take_first_pass(const struct reading *reading, const struct run_info *info)
{
    struct native_run *native = reading->native;
    char *path = run_file_path(reading->folder, 1, reading->rank, RUN_COUNTS_SUFFIX);
    struct stat status;
    uint64_t duration_ns;
    if (stat(path, &status) == 0 &&
        parse_unsigned(run_info_get(info, "duration_ns"), &duration_ns)) {
        native->first_ended_ns = clock_ns_of(status.st_mtim);
        native->first_began_ns = amount_less(native->first_ended_ns, duration_ns);
    }
    if (!parse_unsigned(run_info_get(info, "changed_files"), &native->first_changes))
        native->first_changes = NOT_COUNTED;
    free(path);
}

static bool read_pass(struct reading *reading, uint32_t pass, struct error *error)
{
    char *path = run_file_path(reading->folder, pass, reading->rank, RUN_INFO_SUFFIX);
    char *text = NULL;
    struct run_info info = {0};
    bool was_read =
        access(path, F_OK) != 0 || (text_file_read(path, &text, error) == TEXT_FILE_OK &&
                                    run_info_parse(path, text, &info, error));
    const bool is_usable =
        same_text(run_info_get(&info, "status"), "complete") && !*run_info_get(&info, "skipped");
    reading->native->changed_files |= real_or(run_info_get(&info, "changed_files"), 0) > 0;
    if (was_read && pass == 1)
        was_read = is_usable ? read_table(reading, 1, RUN_COUNTS_SUFFIX, take_counted_thread, error)
                             : FAIL(error, "pass 1 has not been run to its end");
    if (was_read && pass == 1)
        take_first_pass(reading, &info);
    if (was_read && is_usable && same_text(run_info_get(&info, "kind"), "sampling"))
        was_read = read_samples(reading, pass, &info, error);
    run_info_free(&info);
    free(text);
    free(path);
    return was_read;
}

bool native_read(struct native_run *native, const char *folder, uint32_t pass_count, uint32_t rank,
                 struct code_objects *objects, struct error *error)
{
    struct reading reading = {.native = native, .objects = objects, .folder = folder, .rank = rank};
    native->cycle_ns = 1000 / ASSUMED_MHZ;
    bool was_read = true;
    for (uint32_t pass = 1; was_read && pass <= pass_count; pass++)
        was_read = read_pass(&reading, pass, error);
    free(reading.sampled_threads.items);
    free(reading.first_pass_threads);
    names_free(&reading.sample_keys);
    return was_read;
}

void native_free(struct native_run *native)
{
    free(native->threads.items);
    free(native->samples);
    free(native->region_calls);
    names_free(&native->regions);
    arena_free(&native->names);
}

uint32_t *native_match_threads(const struct native_run *native, const struct thread_list *threads)
{
    struct names births = {0};
    uint32_t *born = allocate(native->threads.count, sizeof *born);
    uint32_t *matches = allocate(threads->count, sizeof *matches);
    char key[32];
    for (size_t i = 0; i < native->threads.count; i++) {
        const struct output_thread *thread = &native->threads.items[i];
        snprintf(key, sizeof key, "%u %u", thread->creator, thread->ordinal);
        born[names_add(&births, key)] = thread->thread;
    }
    for (size_t i = 0; i < threads->count; i++) {
        const struct output_thread *thread = &threads->items[i];
        const uint32_t creator = thread->creator < i ? matches[thread->creator] : NO_INDEX;
        snprintf(key, sizeof key, "%u %u", creator, thread->ordinal);
        const uint32_t birth = i == 0 || creator != NO_INDEX ? names_find(&births, key) : NO_INDEX;
        matches[i] = birth == NO_INDEX ? NO_INDEX : born[birth];
    }
    names_free(&births);
    free(born);
    return matches;
}

bool native_is_c_library(const struct code_object *object)
{
    const char *name = program_base_name(code_object_path(object));
    return starts_with(name, "libc.so") || starts_with(name, "libc-2.") ||
           starts_with(name, "ld-linux") || starts_with(name, "ld-2.");
}
