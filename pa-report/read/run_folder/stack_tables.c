/* The tables of call stacks and their frames. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/run_folder/profile_table.h"

enum { FRAME_INLINED = LINE + 1, FRAME_OWN, FRAME_NUMBER };
enum { STACK_KIND, STACK_FRAMES, STACK_CUT = THREAD + 1, STACK_BAND, STACK_SAMPLES, STACK_AMOUNT };
enum { MOST_FRAMES = 8192 }; /* of a stack, with its inlined calls */

static bool read_frame(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct stored_pass_reader *reader = file->reader;
    struct call_frame frame = {
        .object = code_map_text(file->code, profile_text(file, row, OBJECT)),
        .function = code_map_text(file->code, profile_text(file, row, FUNCTION)),
        .file = code_map_text(file->code, profile_text(file, row, FILE_NAME)),
        .is_inlined = same_text(profile_text(file, row, FRAME_INLINED), "1"),
        .is_own = same_text(profile_text(file, row, FRAME_OWN), "1")};
    uint64_t number;
    if (!field_read_index(row, file->places[LINE], "line", false, &frame.line, file->error))
        return false;
    if (!parse_unsigned(profile_text(file, row, ADDRESS), &frame.address) ||
        !parse_unsigned(profile_text(file, row, FRAME_NUMBER), &number) ||
        number != reader->frame_count)
        return CSV_FAIL(row, file->error,
                        "a frame needs an address, and the number %zu; restore the original file",
                        reader->frame_count);
    frame.line = frame.line == NO_INDEX ? 0 : frame.line;
    *APPEND(reader->frames, reader->frame_count) = code_map_frame(file->code, &frame);
    return true;
}

const struct profile_table stored_frames = {
    .name = "frames",
    .headings = {"object", "address", "function", "file", "line", "inlined", "own", "frame"},
    .read_row = read_frame};

static bool read_path(const struct profile_file *file, const struct csv_record *row, uint32_t *path)
{
    *path = same_text(profile_text(file, row, STACK_CUT), "1") ? PATH_CUT : NO_INDEX;
    const char *at = profile_text(file, row, STACK_FRAMES);
    size_t depth = 0;
    do {
        char *end;
        const unsigned long number = strtoul(at, &end, 10);
        if (end == at || number >= file->reader->frame_count || ++depth > MOST_FRAMES)
            return CSV_FAIL(row, file->error,
                            "'%.60s' is not a list of rows of the frames table; restore the "
                            "original files",
                            profile_text(file, row, STACK_FRAMES));
        *path =
            number_set_add(&file->code->paths, number_pair(*path, file->reader->frames[number]));
        at = end;
    } while (*at);
    return true;
}

static bool read_stack(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct profile *profile = &file->reader->recording->profile;
    const int kind = word_index(profile_text(file, row, STACK_KIND), stack_kind_names);
    if (kind < 0) /* a later version's */
        return true;
    struct stack_count stack = {.band =
                                    code_map_text(file->code, profile_text(file, row, STACK_BAND)),
                                .kind = (enum stack_kind)kind};
    double samples;
    if (!profile_owner(file, row, &stack.region, &stack.thread) ||
        !read_path(file, row, &stack.path) ||
        !field_read_amount(row, file->places[STACK_SAMPLES], "samples", &samples, file->error) ||
        !field_read_amount(row, file->places[STACK_AMOUNT], "amount", &stack.amount, file->error))
        return false;
    stack.samples = (float)fmin(samples, FLT_MAX);
    stack.amount /= stack.kind == STACK_PAGE_FAULT ? 1 : 1e9;
    *APPEND(profile->stacks, profile->stack_count) = stack;
    return true;
}

const struct profile_table stored_stacks = {
    .name = "stacks",
    .headings = {"kind", "frames", "region", "thread", "cut", "band", "samples", "amount"},
    .read_row = read_stack};
