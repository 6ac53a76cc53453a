/* The tables that describe the program: its loops, instructions and source lines. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/number.h"
#include "core/util/text.h"
#include "pa-report/read/run_folder/profile_table.h"

enum {
    INLINED = LINE + 1,
    INSTRUCTION,
    IN_LOOP,
    FP_OPS,
    VECTOR_BITS,
    LOAD_BYTES,
    STORE_BYTES,
    ALWAYS_RUNS,
    STRIDE,
    KIND,
    MOTION,
    STEP
};
enum {
    PARENT = LINE + 1,
    ENTRIES,
    THROUGHPUT,
    LATENCY,
    NATIVE,
    FOOTPRINT,
    REMARK,
    CHAIN,
    CHAIN_CYCLES
};
enum { EXECUTIONS = LINE + 1 };
enum { SOURCE_FILE, SOURCE_LINE, SOURCE_TEXT };

static bool read_described_site(const struct profile_file *file, const struct csv_record *row,
                                uint32_t *index)
{
    uint32_t line;
    if (!profile_site(file, row, index))
        return false;
    struct site *site = &file->code->sites[*index];
    if (site->function && site->line)
        return true;
    if (!field_read_index(row, file->places[LINE], "line", false, &line, file->error))
        return false;
    if (!site->function)
        site->function = code_map_text(file->code, profile_text(file, row, FUNCTION));
    if (!site->line && line != NO_INDEX) {
        site->file = code_map_text(file->code, profile_text(file, row, FILE_NAME));
        site->line = line;
    }
    return true;
}

/* A blank field gives NO_INDEX. */
static bool read_loop_at(const struct profile_file *file, const struct csv_record *row,
                         size_t place, uint32_t *loop)
{
    const char *text = profile_text(file, row, place);
    uint32_t header;
    *loop = NO_INDEX;
    if (field_is_blank(text))
        return true;
    if (!profile_site_at(file, row, text, &header))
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
    char *list = copy_text(profile_text(file, row, ENTRIES));
    char *rest = NULL;
    bool sound = true;
    for (const char *word = strtok_r(list, " ", &rest); sound && word;
         word = strtok_r(NULL, " ", &rest))
        sound = loop->entry_count < MOST_LOOP_ENTRIES
                    ? profile_site_at(file, row, word, &loop->entries[loop->entry_count++])
                    : CSV_FAIL(row, file->error,
                               "a loop has at most %d entries; restore the original file",
                               MOST_LOOP_ENTRIES);
    free(list);
    return sound;
}

/* Columns of figures from `place` on. The greatest among the ranks counts. */
static bool read_greatest(const struct profile_file *file, const struct csv_record *row,
                          size_t place, float *const *figures)
{
    for (float figure; *figures; figures++, place++) {
        if (!profile_figure(file, row, place, &figure))
            return false;
        **figures = fmaxf(**figures, figure);
    }
    return true;
}

/* Keeps what is `known` from another rank. A later version's word is unknown, which is 0. */
static unsigned read_word(const struct profile_file *file, const struct csv_record *row,
                          size_t place, const char *const *words, unsigned known)
{
    const int index = known ? 0 : word_index(profile_text(file, row, place), words);
    return index > 0 ? (unsigned)index : known;
}

/* The first rank that lists a loop describes it, and the others add what they measured. */
static bool read_loop(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct code_map *code = file->code;
    struct code_loop loop = {.function = code_map_text(code, profile_text(file, row, FUNCTION)),
                             .file = code_map_text(code, profile_text(file, row, FILE_NAME)),
                             .remark = code_map_text(code, profile_text(file, row, REMARK))};
    float figures[FOOTPRINT + 1];
    if (!profile_site(file, row, &loop.header) || !read_loop_at(file, row, PARENT, &loop.parent) ||
        !field_read_index(row, file->places[LINE], "line", false, &loop.line, file->error) ||
        !read_entries(file, row, &loop))
        return false;
    for (size_t place = THROUGHPUT; place <= FOOTPRINT; place++)
        if (!profile_figure(file, row, place, &figures[place]))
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
    struct loop_facts *facts = &known->facts;
    facts->chain = read_word(file, row, CHAIN, chain_kind_names, facts->chain);
    return read_greatest(file, row, CHAIN_CYCLES,
                         (float *const[]){&facts->chain_cycles, &facts->streams,
                                          &facts->stream_bytes, &facts->written_bytes,
                                          &facts->lines_in_set, &facts->blocked_loads,
                                          &facts->repeated_divisions, NULL});
}

const struct profile_table stored_loops = {
    .name = "loops",
    .headings = {"object",         "address",       "function",        "file",
                 "line",           "parent",        "entries",         "throughput_cycles",
                 "latency_cycles", "native_cycles", "footprint_bytes", "remark",
                 "chain",          "chain_cycles",  "streams",         "stream_bytes",
                 "written_bytes",  "lines_in_set",  "blocked_loads",   "repeated_divisions"},
    .required_headings = REMARK,
    .read_row = read_loop};

static bool read_class(const struct profile_file *file, const struct csv_record *row,
                       uint32_t index)
{
    uint32_t loop;
    uint32_t numbers[ALWAYS_RUNS + 1];
    float stride;
    if (!read_loop_at(file, row, IN_LOOP, &loop) || !profile_figure(file, row, STRIDE, &stride))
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
    site->kind = read_word(file, row, KIND, instruction_kind_names, site->kind);
    struct access_facts *access = &site->access;
    access->motion = read_word(file, row, MOTION, access_motion_names, access->motion);
    return read_greatest(
        file, row, STEP,
        (float *const[]){&access->step_bytes, &access->used_bytes, &access->span_bytes, NULL});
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
        site->inlined = code_map_text(file->code, profile_text(file, row, INLINED));
    if (!site->instruction)
        site->instruction = code_map_text(file->code, profile_text(file, row, INSTRUCTION));
    return field_is_blank(profile_text(file, row, FP_OPS)) || read_class(file, row, index);
}

const struct profile_table stored_code = {
    .name = "code",
    .headings = {"object", "address", "function", "file", "line", "inlined", "instruction", "loop",
                 "fp_ops", "vector_bits", "load_bytes", "store_bytes", "always_runs",
                 "stride_bytes", "kind", "motion", "step_bytes", "used_bytes", "span_bytes"},
    .required_headings = IN_LOOP,
    .read_row = read_code};

/* Every rank lists much the same instructions in the same order, which is most of a large job's
 * text. Of a row that starts with the next known one, only the count is news. */
static size_t skim_executions(void *context, const char **line)
{
    const struct profile_file *file = context;
    const struct code_map *code = file->code;
    struct profile *profile = &file->reader->recording->profile;
    if (file->places[OBJECT] != 0 || file->places[ADDRESS] != 1 || file->places[EXECUTIONS] != 2)
        return 0;
    const uint32_t first = profile->last_execution.site + 1;
    const uint32_t object = code->sites[first - 1].object;
    const char *name = code->texts.items[object];
    const size_t length = strlen(name);
    uint32_t next = first;
    for (; next < code->site_keys.count; next++) {
        const struct site *site = &code->sites[next];
        if (!site->function || site->object != object || strncmp(*line, name, length) != 0)
            break;
        const char *at = *line + length;
        uint64_t address, count;
        if (at[0] != ',' || at[1] != '0' || at[2] != 'x' ||
            *(at = scan_digits(at + 3, 16, &address)) != ',' || address != site->address ||
            !isdigit((unsigned char)at[1]) || *(at = scan_digits(at + 1, 10, &count)) != ',' ||
            !(at = strchr(at, '\n')))
            break;
        profile_add_execution(profile, next, count);
        *line = at + 1;
    }
    return next - first;
}

static bool read_execution(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    struct profile *profile = &file->reader->recording->profile;
    uint32_t site;
    uint64_t count = 0;
    if (!read_described_site(file, row, &site) || !profile_count(file, row, EXECUTIONS, &count))
        return false;
    profile_add_execution(profile, site, count);
    return true;
}

const struct profile_table stored_executed = {
    .name = "executed",
    .headings = {"object", "address", "function", "file", "line", "executions"},
    .read_row = read_execution,
    .skim_rows = skim_executions,
    .has_only_code = true};

static bool read_source(void *context, const struct csv_record *row)
{
    const struct profile_file *file = context;
    uint32_t line;
    if (!field_read_index(row, file->places[SOURCE_LINE], "line", true, &line, file->error))
        return false;
    code_map_add_line(file->code, profile_text(file, row, SOURCE_FILE), line,
                      profile_text(file, row, SOURCE_TEXT));
    return true;
}

const struct profile_table stored_source = {
    .name = "source", .headings = {"file", "line", "text"}, .read_row = read_source};
