/* The tables of arrays, and of the instructions that touch them. */
#include <float.h>
#include <math.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/run_folder/profile_table.h"

enum { NUMBER, KIND, NAME = LINE + 1, BYTES, BLOCKS, TOUCHED };
enum { ARRAY = REGION + 1, SAMPLES, FALSE_SHARING, TRUE_SHARING, SPAN };

static bool read_array(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct stored_pass_reader *reader = file->reader;
    const int kind = word_index(profile_text(file, row, KIND), array_kind_names);
    struct data_array array = {
        .kind = (enum array_kind)kind,
        .name = code_map_text(file->code, profile_text(file, row, NAME)),
        .function = code_map_text(file->code, profile_text(file, row, FUNCTION)),
        .file = code_map_text(file->code, profile_text(file, row, FILE_NAME))};
    uint64_t number;
    if (!field_read_index(row, file->places[LINE], "line", false, &array.line, file->error) ||
        !profile_count(file, row, BYTES, &array.bytes) ||
        !profile_count(file, row, BLOCKS, &array.blocks) ||
        !profile_count(file, row, TOUCHED, &array.touched_bytes))
        return false;
    if (!parse_unsigned(profile_text(file, row, NUMBER), &number) || number != reader->array_count)
        return CSV_FAIL(row, file->error,
                        "this array needs the number %zu; restore the original file",
                        reader->array_count);
    array.line = array.line == NO_INDEX ? 0 : array.line;
    /* A later version's kind stays unnamed. */
    *APPEND(reader->arrays, reader->array_count) =
        kind < 0 ? NO_INDEX : code_map_array(file->code, &array);
    return true;
}

const struct profile_table stored_arrays = {.name = "arrays",
                                            .headings = {"array", "kind", "function", "file",
                                                         "line", "name", "bytes", "blocks",
                                                         "touched_bytes"},
                                            .required_headings = TOUCHED,
                                            .read_row = read_array};

static bool read_access(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    const struct stored_pass_reader *reader = file->reader;
    struct recording *recording = reader->recording;
    struct access_count access = {
        .region = names_find(&recording->regions, profile_text(file, row, REGION))};
    double samples;
    if (access.region == NO_INDEX)
        return CSV_FAIL(row, file->error, "%s lacks this region; copy the run folder again",
                        recording->path);
    if (!profile_site(file, row, &access.site) ||
        !field_read_index(row, file->places[ARRAY], "array", false, &access.array, file->error) ||
        !field_read_amount(row, file->places[SAMPLES], "samples", &samples, file->error) ||
        !profile_figure(file, row, FALSE_SHARING, &access.false_sharing) ||
        !profile_figure(file, row, TRUE_SHARING, &access.true_sharing) ||
        !profile_figure(file, row, SPAN, &access.span_bytes))
        return false;
    if (access.array != NO_INDEX && access.array >= reader->array_count)
        return CSV_FAIL(row, file->error,
                        "the arrays table lacks this array; restore the original files");
    if (access.false_sharing < 0 || access.false_sharing > 1 || access.true_sharing < 0 ||
        access.true_sharing > 1 || access.span_bytes < 0)
        return CSV_FAIL(row, file->error,
                        "sharing is a part from 0 to 1, and a span is not negative; restore the "
                        "original file");
    access.array = access.array == NO_INDEX ? NO_INDEX : reader->arrays[access.array];
    access.samples = (float)fmin(samples, FLT_MAX);
    *APPEND(recording->profile.accesses, recording->profile.access_count) = access;
    return true;
}

const struct profile_table stored_accesses = {.name = "accesses",
                                              .headings = {"object", "address", "region", "array",
                                                           "samples", "false_sharing",
                                                           "true_sharing", "span_bytes"},
                                              .read_row = read_access};
