/* A pass's tables beside its counts: samples, executions, code, loops, source, waits and regions.
 */
#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/csv_text.h"
#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/line_cursor.h"
#include "pa-report/read/run_folder/run_folder_tables.h"
#include "pa-report/read/run_folder/stored_table.h"

/* The tables that name a site start with the same columns, and so do those that describe one. */
enum { OBJECT, ADDRESS, FUNCTION, FILE_NAME, LINE, INLINED, INSTRUCTION, MAX_PLACES = 14 };
enum {
    IN_LOOP = INSTRUCTION + 1,
    FP_OPS,
    VECTOR_BITS,
    LOAD_BYTES,
    STORE_BYTES,
    ALWAYS_RUNS,
    STRIDE
};
enum { PARENT = LINE + 1, ENTRIES, THROUGHPUT, LATENCY, NATIVE, FOOTPRINT };
enum { REGION = 2, THREAD, CPU, TIME, SAMPLES, WEIGHT, BAND };
enum { EXECUTIONS = LINE + 1 };
enum {
    BURST_EXECUTIONS = REGION + 1,
    BURST_ERROR,
    BURST_L1D,
    BURST_L2,
    BURST_MEMORY,
    BURST_STRIDE
};
enum { WAIT_KIND, WAIT_ROUTINE, WAIT_BYTES = THREAD + 1, WAIT_COUNT, WAIT_TIME };
enum { MARKED_REGION, MARKED_FILE, MARKED_LINE, MARKED_PROBLEM };
enum { NESTED_REGION, NESTED_PARENT, NESTED_TIME };
enum { FRAME_INLINED = LINE + 1, FRAME_OWN, FRAME_NUMBER };
enum { STACK_KIND, STACK_FRAMES, STACK_CUT = THREAD + 1, STACK_BAND, STACK_SAMPLES, STACK_AMOUNT };
enum { MOST_FRAMES = 8192 }; /* of a stack, with its inlined calls */
enum { SOURCE_FILE, SOURCE_LINE, SOURCE_TEXT };

struct profile_file {
    struct stored_pass_reader *reader;
    struct code_map *code;
    const char *const *headings;
    size_t places[MAX_PLACES];
    struct error *error;
};

static const char *text_at(const struct profile_file *file, const struct csv_record *row,
                           size_t place)
{
    return csv_unguarded(csv_field(row, file->places[place]));
}

/* In the row's object. */
static bool read_site_at(const struct profile_file *file, const struct csv_record *row,
                         const char *text, uint32_t *site)
{
    uint64_t address;
    if (!parse_unsigned(text, &address))
        return CSV_FAIL(row, file->error,
                        "'%.60s' is not an address such as 0x11c0; restore the original file",
                        text);
    *site = code_map_site(file->code, text_at(file, row, OBJECT), address);
    return true;
}

static bool read_site(const struct profile_file *file, const struct csv_record *row, uint32_t *site)
{
    return read_site_at(file, row, text_at(file, row, ADDRESS), site);
}

static bool read_described_site(const struct profile_file *file, const struct csv_record *row,
                                uint32_t *index)
{
    uint32_t line;
    if (!read_site(file, row, index))
        return false;
    struct site *site = &file->code->sites[*index];
    if (site->function && site->line)
        return true;
    if (!field_read_index(row, file->places[LINE], "line", false, &line, file->error))
        return false;
    if (!site->function)
        site->function = code_map_text(file->code, text_at(file, row, FUNCTION));
    if (!site->line && line != NO_INDEX) {
        site->file = code_map_text(file->code, text_at(file, row, FILE_NAME));
        site->line = line;
    }
    return true;
}

/* The row's region and thread, which the counts file must have. */
static bool read_owner(const struct profile_file *file, const struct csv_record *row,
                       uint32_t *region, uint32_t *thread)
{
    const struct recording *recording = file->reader->recording;
    uint32_t order;
    if (!field_read_index(row, file->places[THREAD], "thread", true, &order, file->error))
        return false;
    *thread = number_set_find(&file->reader->thread_keys, number_pair(recording->part, order));
    *region = names_find(&recording->regions, text_at(file, row, REGION));
    if (*thread == NO_INDEX || *region == NO_INDEX)
        return CSV_FAIL(row, file->error,
                        "%s lacks this thread or region; copy the run folder again",
                        recording->path);
    return true;
}

static bool read_count(const struct profile_file *file, const struct csv_record *row, size_t place,
                       uint64_t *count)
{
    bool counted;
    return field_read_count(file->reader->run, row, file->places[place], file->headings[place],
                            count, &counted, file->error);
}

static bool read_sample(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct profile *profile = &file->reader->recording->profile;
    struct sample sample = {.band = code_map_text(file->code, text_at(file, row, BAND))};
    if (!read_site(file, row, &sample.site) ||
        !read_owner(file, row, &sample.region, &sample.thread) ||
        !field_read_index(row, file->places[CPU], "cpu", false, &sample.cpu, file->error) ||
        !read_count(file, row, TIME, &sample.time_ns) ||
        !field_read_amount(row, file->places[SAMPLES], "samples", &sample.count, file->error) ||
        !field_read_amount(row, file->places[WEIGHT], "weight_ns", &sample.seconds, file->error))
        return false;
    sample.seconds /= 1e9;
    *APPEND(profile->samples, profile->sample_count) = sample;
    return true;
}

static bool read_wait(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct profile *profile = &file->reader->recording->profile;
    const int kind = word_index(text_at(file, row, WAIT_KIND), wait_kind_names);
    struct timed_wait wait = {.bytes = UINT64_MAX,
                              .routine =
                                  code_map_text(file->code, text_at(file, row, WAIT_ROUTINE))};
    if (kind < 0 || !wait.routine)
        return CSV_FAIL(
            row, file->error,
            "a wait needs a routine and the kind mpi, barrier or lock; restore the original file");
    wait.kind = (enum wait_kind)kind;
    if (!read_owner(file, row, &wait.region, &wait.thread) ||
        !read_count(file, row, WAIT_BYTES, &wait.bytes) ||
        !read_count(file, row, WAIT_COUNT, &wait.calls) ||
        !read_count(file, row, WAIT_TIME, &wait.nanoseconds))
        return false;
    *APPEND(profile->waits, profile->wait_count) = wait;
    return true;
}

static bool read_marked_region(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct run *run = file->reader->run;
    const char *region = text_at(file, row, MARKED_REGION);
    if (*text_at(file, row, MARKED_FILE) && !*run_info_get(&run->region_places, region))
        run_info_set(&run->region_places, region, "%s:%s", text_at(file, row, MARKED_FILE),
                     text_at(file, row, MARKED_LINE));
    if (*text_at(file, row, MARKED_PROBLEM))
        run_note(run, NOTE_PARTIAL, "region '%s': %s", region, text_at(file, row, MARKED_PROBLEM));
    return true;
}

static bool read_nesting(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    uint64_t nanoseconds = 0;
    if (!read_count(file, row, NESTED_TIME, &nanoseconds))
        return false;
    region_nesting_add(&file->reader->run->nesting, text_at(file, row, NESTED_REGION),
                       text_at(file, row, NESTED_PARENT), (double)nanoseconds);
    return true;
}

/* A blank field gives NAN. */
static bool read_figure(const struct profile_file *file, const struct csv_record *row, size_t place,
                        float *figure)
{
    const char *field = csv_field(row, file->places[place]);
    double number = NAN;
    if (!field_is_blank(field) && !(parse_saved_real(field, &number) && fabs(number) <= FLT_MAX))
        return CSV_FAIL(row, file->error, "%s is '%.60s', not a number; restore the original file",
                        file->headings[place], field);
    *figure = (float)number;
    return true;
}

/* A blank field gives NO_INDEX. */
static bool read_loop_at(const struct profile_file *file, const struct csv_record *row,
                         size_t place, uint32_t *loop)
{
    const char *text = text_at(file, row, place);
    uint32_t header;
    *loop = NO_INDEX;
    if (field_is_blank(text))
        return true;
    if (!read_site_at(file, row, text, &header))
        return false;
    *loop = file->code->sites[header].heads;
    return (*loop != NO_INDEX && file->code->loops[*loop].depth < DEEPEST_LOOP) ||
           CSV_FAIL(row, file->error,
                    "the loop at %.60s is not listed before this row, or lies too deep; restore "
                    "the original files",
                    text);
}

static bool read_entries(const struct profile_file *file, const struct csv_record *row,
                         struct code_loop *loop)
{
    char *list = copy_text(text_at(file, row, ENTRIES));
    char *rest = NULL;
    bool sound = true;
    for (const char *word = strtok_r(list, " ", &rest); sound && word;
         word = strtok_r(NULL, " ", &rest))
        sound = loop->entry_count < MOST_LOOP_ENTRIES
                    ? read_site_at(file, row, word, &loop->entries[loop->entry_count++])
                    : CSV_FAIL(row, file->error,
                               "a loop has at most %d entries; restore the original file",
                               MOST_LOOP_ENTRIES);
    free(list);
    return sound;
}

/* The first rank that lists a loop describes it, and the others add what they measured. */
static bool read_loop(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct code_map *code = file->code;
    struct code_loop loop = {.function = code_map_text(code, text_at(file, row, FUNCTION)),
                             .file = code_map_text(code, text_at(file, row, FILE_NAME))};
    float figures[FOOTPRINT + 1];
    if (!read_site(file, row, &loop.header) || !read_loop_at(file, row, PARENT, &loop.parent) ||
        !field_read_index(row, file->places[LINE], "line", false, &loop.line, file->error) ||
        !read_entries(file, row, &loop))
        return false;
    for (size_t place = THROUGHPUT; place <= FOOTPRINT; place++)
        if (!read_figure(file, row, place, &figures[place]))
            return false;
    if (code->sites[loop.header].heads == NO_INDEX) {
        loop.line = loop.line == NO_INDEX ? 0 : loop.line;
        loop.depth = loop.parent == NO_INDEX ? 0 : code->loops[loop.parent].depth + 1;
        code->sites[loop.header].heads = (uint32_t)code->loop_count;
        *APPEND(code->loops, code->loop_count) = loop;
    }
    struct code_loop *known = &code->loops[code->sites[loop.header].heads];
    known->throughput_cycles = fmaxf(known->throughput_cycles, figures[THROUGHPUT]);
    known->latency_cycles = fmaxf(known->latency_cycles, figures[LATENCY]);
    known->footprint_bytes = fmaxf(known->footprint_bytes, figures[FOOTPRINT]);
    known->native_cycles_sum += fmaxf(0, figures[NATIVE]);
    known->native_count += figures[NATIVE] > 0;
    return true;
}

static bool read_class(const struct profile_file *file, const struct csv_record *row,
                       uint32_t index)
{
    uint32_t loop;
    uint32_t numbers[ALWAYS_RUNS + 1];
    float stride;
    if (!read_loop_at(file, row, IN_LOOP, &loop) || !read_figure(file, row, STRIDE, &stride))
        return false;
    for (size_t place = FP_OPS; place <= ALWAYS_RUNS; place++) {
        if (!field_read_index(row, file->places[place], file->headings[place], false,
                              &numbers[place], file->error))
            return false;
        numbers[place] = numbers[place] == NO_INDEX ? 0 : numbers[place];
        if (numbers[place] > UINT16_MAX)
            return CSV_FAIL(row, file->error,
                            "no instruction has so great a '%s'; restore the original file",
                            file->headings[place]);
    }
    struct site *site = &file->code->sites[index];
    site->is_classified = true;
    site->loop = loop == NO_INDEX ? site->loop : loop;
    site->fp_ops = (uint16_t)numbers[FP_OPS];
    site->vector_bits = (uint16_t)numbers[VECTOR_BITS];
    site->load_bytes = (uint16_t)numbers[LOAD_BYTES];
    site->store_bytes = (uint16_t)numbers[STORE_BYTES];
    site->always_runs |= numbers[ALWAYS_RUNS] != 0;
    site->stride_bytes = fmaxf(site->stride_bytes, stride);
    return true;
}

/* One rank may tell more of an instruction than another. */
static bool read_code(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    uint32_t index;
    if (!read_described_site(file, row, &index))
        return false;
    struct site *site = &file->code->sites[index];
    if (!site->inlined)
        site->inlined = code_map_text(file->code, text_at(file, row, INLINED));
    if (!site->instruction)
        site->instruction = code_map_text(file->code, text_at(file, row, INSTRUCTION));
    return field_is_blank(text_at(file, row, FP_OPS)) || read_class(file, row, index);
}

/* Every rank lists much the same instructions in the same order, which is most of a large job's
 * text. Of a row that starts with the next known one, only the count is news. */
static size_t skim_execution(void *context, const char *line)
{
    const struct profile_file *file = context;
    struct profile *profile = &file->reader->recording->profile;
    const uint32_t next = profile->last_execution.site + 1;
    if (next >= file->code->site_keys.count || file->places[OBJECT] != 0 ||
        file->places[ADDRESS] != 1 || file->places[EXECUTIONS] != 2)
        return 0;
    const struct site *site = &file->code->sites[next];
    const char *at = line;
    uint64_t address, count;
    if (!site->function || !take_prefix(&at, file->code->texts.items[site->object]) ||
        !starts_with(at, ",0x") || *(at = scan_digits(at + 3, 16, &address)) != ',' ||
        address != site->address || !isdigit((unsigned char)at[1]) ||
        *(at = scan_digits(at + 1, 10, &count)) != ',' || !(at = strchr(at, '\n')))
        return 0;
    profile_add_execution(profile, next, count);
    return (size_t)(at + 1 - line);
}

static bool read_execution(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct profile *profile = &file->reader->recording->profile;
    uint32_t site;
    uint64_t count = 0;
    if (!read_described_site(file, row, &site) || !read_count(file, row, EXECUTIONS, &count))
        return false;
    profile_add_execution(profile, site, count);
    return true;
}

static bool read_burst(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct recording *recording = file->reader->recording;
    struct burst_count burst = {.region =
                                    names_find(&recording->regions, text_at(file, row, REGION))};
    if (burst.region == NO_INDEX)
        return CSV_FAIL(row, file->error, "%s lacks this region; copy the run folder again",
                        recording->path);
    if (!read_site(file, row, &burst.site) ||
        !field_read_amount(row, file->places[BURST_EXECUTIONS], "executions", &burst.executions,
                           file->error) ||
        !read_figure(file, row, BURST_ERROR, &burst.error) ||
        !read_figure(file, row, BURST_L1D, &burst.l1d_misses) ||
        !read_figure(file, row, BURST_L2, &burst.l2_misses) ||
        !read_figure(file, row, BURST_MEMORY, &burst.memory_bytes) ||
        !read_figure(file, row, BURST_STRIDE, &burst.stride_bytes))
        return false;
    burst.error = isnan(burst.error) ? 1 : fabsf(burst.error);
    *APPEND(recording->profile.bursts, recording->profile.burst_count) = burst;
    return true;
}

static bool read_source(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    uint32_t line;
    if (!field_read_index(row, file->places[SOURCE_LINE], "line", true, &line, file->error))
        return false;
    code_map_add_line(file->code, text_at(file, row, SOURCE_FILE), line,
                      text_at(file, row, SOURCE_TEXT));
    return true;
}

static bool read_frame(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct stored_pass_reader *reader = file->reader;
    struct call_frame frame = {.object = code_map_text(file->code, text_at(file, row, OBJECT)),
                               .function = code_map_text(file->code, text_at(file, row, FUNCTION)),
                               .file = code_map_text(file->code, text_at(file, row, FILE_NAME)),
                               .is_inlined = same_text(text_at(file, row, FRAME_INLINED), "1"),
                               .is_own = same_text(text_at(file, row, FRAME_OWN), "1")};
    uint64_t number;
    if (!field_read_index(row, file->places[LINE], "line", false, &frame.line, file->error))
        return false;
    if (!parse_unsigned(text_at(file, row, ADDRESS), &frame.address) ||
        !parse_unsigned(text_at(file, row, FRAME_NUMBER), &number) || number != reader->frame_count)
        return CSV_FAIL(row, file->error,
                        "a frame needs an address, and the number %zu; restore the original file",
                        reader->frame_count);
    frame.line = frame.line == NO_INDEX ? 0 : frame.line;
    *APPEND(reader->frames, reader->frame_count) = code_map_frame(file->code, &frame);
    return true;
}

static bool read_path(const struct profile_file *file, const struct csv_record *row, uint32_t *path)
{
    *path = same_text(text_at(file, row, STACK_CUT), "1") ? PATH_CUT : NO_INDEX;
    const char *at = text_at(file, row, STACK_FRAMES);
    size_t depth = 0;
    do {
        char *end;
        const unsigned long number = strtoul(at, &end, 10);
        if (end == at || number >= file->reader->frame_count || ++depth > MOST_FRAMES)
            return CSV_FAIL(row, file->error,
                            "'%.60s' is not a list of rows of the frames table; restore the "
                            "original files",
                            text_at(file, row, STACK_FRAMES));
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
    const int kind = word_index(text_at(file, row, STACK_KIND), stack_kind_names);
    if (kind < 0) /* a later version's */
        return true;
    struct stack_count stack = {.band = code_map_text(file->code, text_at(file, row, STACK_BAND)),
                                .kind = (enum stack_kind)kind};
    double samples;
    if (!read_owner(file, row, &stack.region, &stack.thread) ||
        !read_path(file, row, &stack.path) ||
        !field_read_amount(row, file->places[STACK_SAMPLES], "samples", &samples, file->error) ||
        !field_read_amount(row, file->places[STACK_AMOUNT], "amount", &stack.amount, file->error))
        return false;
    stack.samples = (float)fmin(samples, FLT_MAX);
    stack.amount /= stack.kind == STACK_PAGE_FAULT ? 1 : 1e9;
    *APPEND(profile->stacks, profile->stack_count) = stack;
    return true;
}

static const struct table_kind {
    const char *name;
    bool (*read_row)(void *context, const struct csv_record *row);
    size_t required_headings; /* older folders lack the others */
    const char *headings[MAX_PLACES + 1];
} TABLES[] = {
    {"samples",
     read_sample,
     MAX_PLACES,
     {"object", "address", "region", "thread", "cpu", "time_ns", "samples", "weight_ns", "band"}},
    {"loops",
     read_loop,
     MAX_PLACES,
     {"object", "address", "function", "file", "line", "parent", "entries", "throughput_cycles",
      "latency_cycles", "native_cycles", "footprint_bytes"}},
    {"code",
     read_code,
     IN_LOOP,
     {"object", "address", "function", "file", "line", "inlined", "instruction", "loop", "fp_ops",
      "vector_bits", "load_bytes", "store_bytes", "always_runs", "stride_bytes"}},
    {"executed",
     read_execution,
     MAX_PLACES,
     {"object", "address", "function", "file", "line", "executions"}},
    {"bursts",
     read_burst,
     BURST_L1D,
     {"object", "address", "region", "executions", "error", "l1d_misses", "l2_misses",
      "memory_bytes", "stride_bytes"}},
    {"waits",
     read_wait,
     MAX_PLACES,
     {"kind", "routine", "region", "thread", "bytes", "calls", "wait_ns"}},
    {"frames",
     read_frame,
     MAX_PLACES,
     {"object", "address", "function", "file", "line", "inlined", "own", "frame"}},
    {"stacks",
     read_stack,
     MAX_PLACES,
     {"kind", "frames", "region", "thread", "cut", "band", "samples", "amount"}},
    {"regions", read_marked_region, MAX_PLACES, {"region", "file", "line", "problem"}},
    {"nesting", read_nesting, MAX_PLACES, {"region", "parent", "elapsed_ns"}},
    {"source", read_source, MAX_PLACES, {"file", "line", "text"}},
};

static bool read_table(struct stored_pass_reader *reader, const struct table_kind *kind)
{
    struct arena *arena = &reader->run->arena;
    struct profile_file file = {.reader = reader,
                                .code = &reader->run->code,
                                .headings = kind->headings,
                                .error = reader->error};
    struct stored_table table = {
        .headings = kind->headings,
        .required_headings = kind->required_headings,
        .places = file.places,
        .read_row = kind->read_row,
        .context = &file,
        .skim_row = kind->read_row == read_execution ? skim_execution : NULL,
        .has_only_code = kind->read_row == read_execution || kind->read_row == read_sample};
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
        is_sound = read_table(reader, &TABLES[i]);
    free(reader->frames);
    if (!is_sound)
        return false;
    profile->stacks = fitted(profile->stacks, profile->stack_count * sizeof *profile->stacks);
    profile->samples = fitted(profile->samples, profile->sample_count * sizeof *profile->samples);
    profile->executions.capacity = profile->executions.length;
    profile->executions.data = fitted(profile->executions.data, profile->executions.length);
    return true;
}
