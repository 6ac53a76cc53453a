/* Reads those of a pass's tables that its info file lists. */
#include <stdlib.h>
#include <string.h>

#include "core/util/text.h"
#include "pa-report/read/run_folder/profile_table.h"
#include "pa-report/read/run_folder/stored_table.h"

/* A table may refer to those before it. */
static const struct profile_table *const TABLES[] = {
    &stored_samples, &stored_loops,  &stored_code,    &stored_executed, &stored_bursts,
    &stored_waits,   &stored_frames, &stored_stacks,  &stored_regions,  &stored_nesting,
    &stored_source,  &stored_arrays, &stored_accesses};

size_t run_folder_table_suffix(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        char suffix[32];
        snprintf(suffix, sizeof suffix, ".%s.csv", TABLES[i]->name);
        if (ends_with_any_case(path, suffix))
            return strlen(suffix);
    }
    return ends_with_any_case(path, RUN_COUNTS_SUFFIX) ? strlen(RUN_COUNTS_SUFFIX) : 0;
}

static bool read_table(struct stored_pass_reader *reader, const struct profile_table *kind)
{
    struct arena *arena = &reader->run->arena;
    struct profile_file file = {.reader = reader,
                                .code = &reader->run->code,
                                .headings = kind->headings,
                                .error = reader->error};
    struct stored_table table = {.headings = kind->headings,
                                 .required_headings =
                                     kind->required_headings ? kind->required_headings : MAX_PLACES,
                                 .places = file.places,
                                 .read_row = kind->read_row,
                                 .context = &file,
                                 .skim_rows = kind->skim_rows,
                                 .has_only_code = kind->has_only_code};
    char key[32];
    snprintf(key, sizeof key, "rows.%s", kind->name);
    if (!*run_info_get(reader->info, key))
        return true;
    table.path = arena_adopt(
        arena, run_sibling_path(reader->info_path, arena_format(arena, ".%s.csv", kind->name)));
    return run_info_number(reader->info_path, reader->info, key, &table.expected_rows,
                           reader->error) &&
           stored_table_read(&table, reader->run, reader->error);
}

/* A large job has thousands of these arrays, and shrinking them in place would leave holes. */
static void *fitted(void *array, size_t size)
{
    if (size > 1 << 20) /* a copy would double the peak, and its unused end was never touched */
        return array;
    void *copy = size ? memcpy(reallocate(NULL, size, 1), array, size) : NULL;
    free(array);
    return copy;
}

bool run_folder_read_profile(struct stored_pass_reader *reader)
{
    struct profile *profile = &reader->recording->profile;
    profile->is_whole = !same_text(run_info_get(reader->info, "parameter.sampled_whole"), "0") &&
                        !same_text(run_info_get(reader->info, "parameter.exact_same_work"), "0");
    if (*run_info_get(reader->info, "sampling.bucket_ns") &&
        !run_info_number(reader->info_path, reader->info, "sampling.bucket_ns", &profile->bucket_ns,
                         reader->error))
        return false;
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < COUNT_OF(TABLES); i++)
        is_sound = read_table(reader, TABLES[i]);
    free(reader->frames);
    free(reader->arrays);
    if (!is_sound)
        return false;
    profile->stacks = fitted(profile->stacks, profile->stack_count * sizeof *profile->stacks);
    profile->accesses =
        fitted(profile->accesses, profile->access_count * sizeof *profile->accesses);
    profile->samples = fitted(profile->samples, profile->sample_count * sizeof *profile->samples);
    profile->executions.capacity = profile->executions.length;
    profile->executions.data = fitted(profile->executions.data, profile->executions.length);
    return true;
}
