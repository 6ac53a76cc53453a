/* The tables of what the threads did: samples, bursts and waits. */
#include <math.h>

#include "core/util/text.h"
#include "pa-report/read/run_folder/profile_table.h"

enum { CPU = THREAD + 1, TIME, SAMPLES, WEIGHT, BAND };
enum {
    BURST_EXECUTIONS = REGION + 1,
    BURST_ERROR,
    BURST_L1D,
    BURST_L2,
    BURST_MEMORY,
    BURST_STRIDE
};
enum { WAIT_KIND, WAIT_ROUTINE, WAIT_BYTES = THREAD + 1, WAIT_COUNT, WAIT_TIME, WAIT_SHORTEST };

static bool read_sample(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct profile *profile = &file->reader->recording->profile;
    struct sample sample;
    struct sample_context shared = {.band =
                                        code_map_text(file->code, profile_text(file, row, BAND))};
    if (!profile_site(file, row, &sample.site) ||
        !profile_owner(file, row, &shared.region, &shared.thread) ||
        !field_read_index(row, file->places[CPU], "cpu", false, &shared.cpu, file->error) ||
        !profile_count(file, row, TIME, &shared.time_ns) ||
        !field_read_amount(row, file->places[SAMPLES], "samples", &sample.count, file->error) ||
        !field_read_amount(row, file->places[WEIGHT], "weight_ns", &sample.seconds, file->error))
        return false;
    sample.seconds /= 1e9;
    sample.context = code_map_context(file->code, shared);
    *APPEND(profile->samples, profile->sample_count) = sample;
    return true;
}

const struct profile_table stored_samples = {.name = "samples",
                                             .headings = {"object", "address", "region", "thread",
                                                          "cpu", "time_ns", "samples", "weight_ns",
                                                          "band"},
                                             .read_row = read_sample,
                                             .has_only_code = true};

static bool read_burst(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct recording *recording = file->reader->recording;
    struct burst_count burst = {
        .region = names_find(&recording->regions, profile_text(file, row, REGION))};
    if (burst.region == NO_INDEX)
        return CSV_FAIL(row, file->error, "%s lacks this region; copy the run folder again",
                        recording->path);
    if (!profile_site(file, row, &burst.site) ||
        !field_read_amount(row, file->places[BURST_EXECUTIONS], "executions", &burst.executions,
                           file->error) ||
        !profile_figure(file, row, BURST_ERROR, &burst.error) ||
        !profile_figure(file, row, BURST_L1D, &burst.l1d_misses) ||
        !profile_figure(file, row, BURST_L2, &burst.l2_misses) ||
        !profile_figure(file, row, BURST_MEMORY, &burst.memory_bytes) ||
        !profile_figure(file, row, BURST_STRIDE, &burst.stride_bytes))
        return false;
    burst.error = isnan(burst.error) ? 1 : fabsf(burst.error);
    *APPEND(recording->profile.bursts, recording->profile.burst_count) = burst;
    return true;
}

const struct profile_table stored_bursts = {
    .name = "bursts",
    .headings = {"object", "address", "region", "executions", "error", "l1d_misses", "l2_misses",
                 "memory_bytes", "stride_bytes"},
    .required_headings = BURST_L1D,
    .read_row = read_burst};

static bool read_wait(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct profile *profile = &file->reader->recording->profile;
    const int kind = word_index(profile_text(file, row, WAIT_KIND), wait_kind_names);
    struct timed_wait wait = {.bytes = UINT64_MAX,
                              .routine =
                                  code_map_text(file->code, profile_text(file, row, WAIT_ROUTINE))};
    if (kind < 0 || !wait.routine)
        return CSV_FAIL(
            row, file->error,
            "a wait needs a routine and the kind mpi, barrier or lock; restore the original file");
    wait.kind = (enum wait_kind)kind;
    if (!profile_owner(file, row, &wait.region, &wait.thread) ||
        !profile_count(file, row, WAIT_BYTES, &wait.bytes) ||
        !profile_count(file, row, WAIT_COUNT, &wait.calls) ||
        !profile_count(file, row, WAIT_TIME, &wait.nanoseconds) ||
        !profile_count(file, row, WAIT_SHORTEST, &wait.shortest_ns))
        return false;
    *APPEND(profile->waits, profile->wait_count) = wait;
    return true;
}

const struct profile_table stored_waits = {
    .name = "waits",
    .headings = {"kind", "routine", "region", "thread", "bytes", "calls", "wait_ns", "shortest_ns"},
    .required_headings = WAIT_SHORTEST,
    .read_row = read_wait};
