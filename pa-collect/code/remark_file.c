#include "pa-collect/code/remark_file.h"

#include <stdlib.h>
#include <yaml.h>
#include <zlib.h>

#include "core/util/input_limits.h"
#include "core/util/number.h"
#include "core/util/text.h"

enum { MOST_BYTES = 256 * MEBIBYTE, LONGEST_TEXT = 160, LONGEST_NAME = 1024 };

#define NOT_VECTORISED "loop not vectorized: "
#define IN_ORDER "floating-point operations must stay in order, so the sum is not vectorized"

/* One of GCC's JSON objects, or one of clang's documents. */
struct record {
    char kind[LONGEST_TEXT];
    char pass[LONGEST_TEXT];
    char message[LONGEST_TEXT];
    char file[LONGEST_NAME];
    char function[LONGEST_NAME];
    uint64_t line;
    /* From the records inside it: */
    char first_failure[LONGEST_TEXT];
    bool sums_in_order;
};

/* JSON is YAML too, and these files are too large to hold as a tree. */
struct reading {
    gzFile file;
    yaml_parser_t parser;
    yaml_event_t event;
    int depth;
    bool failed;
    struct loop_remarks *remarks;
    struct record pending; /* GCC's analysis, or clang's reason, that waits for its verdict */
};

static int read_bytes(void *context, unsigned char *into, size_t room, size_t *got)
{
    const struct reading *reading = context;
    const int count = gzread(reading->file, into, (unsigned)room);
    *got = count > 0 ? (size_t)count : 0;
    return count >= 0 && gztell(reading->file) <= MOST_BYTES;
}

/* Goes to the next event. False if that ends a map, a list or the file. */
static bool advance(struct reading *reading)
{
    yaml_event_delete(&reading->event);
    reading->failed = reading->failed || reading->depth > MOST_YAML_DEPTH ||
                      !yaml_parser_parse(&reading->parser, &reading->event);
    const yaml_event_type_t type = reading->event.type;
    const bool closes = type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT;
    reading->depth += (type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT);
    reading->depth -= closes;
    return !closes && type != YAML_STREAM_END_EVENT && type != YAML_NO_EVENT;
}

static const char *scalar(const struct reading *reading)
{
    return reading->event.type == YAML_SCALAR_EVENT ? (const char *)reading->event.data.scalar.value
                                                    : "";
}

static bool is_at(const struct reading *reading, yaml_event_type_t type)
{
    return reading->event.type == type;
}

static void skip_value(struct reading *reading)
{
    if (is_at(reading, YAML_MAPPING_START_EVENT) || is_at(reading, YAML_SEQUENCE_START_EVENT))
        while (advance(reading))
            skip_value(reading);
}

/* As much as fits. */
static void append(char *field, size_t size, const char *text)
{
    const size_t used = strlen(field), length = strnlen(text, size - 1 - used);
    memcpy(field + used, text, length);
    field[used + length] = '\0';
}
#define APPEND_TO(field, text) append(field, sizeof(field), text)

/* GCC's message goes on with its own names for values, which mean nothing to a user. */
static void read_message(struct reading *reading, struct record *record)
{
    for (bool is_plain = true; advance(reading); skip_value(reading)) {
        is_plain = is_plain && is_at(reading, YAML_SCALAR_EVENT);
        APPEND_TO(record->message, is_plain ? scalar(reading) : "");
    }
}

static void read_record(struct reading *reading, struct record *record);

static void read_children(struct reading *reading, struct record *record)
{
    while (advance(reading)) {
        struct record child = {.line = 0};
        read_record(reading, &child);
        record->sums_in_order |= child.sums_in_order || strstr(child.message, "(fold-left)");
        if (!*record->first_failure && same_text(child.kind, "failure"))
            APPEND_TO(record->first_failure, child.message);
    }
}

enum key { KIND, NAME, PASS, FILE_NAME, LINE, FUNCTION, STRING, PLACE, DEBUG_PLACE, LISTS };
enum { MESSAGE = LISTS, ARGUMENTS, CHILDREN };

static void read_value(struct reading *reading, struct record *record, int key)
{
    const char *text = scalar(reading);
    if (key >= LISTS && !is_at(reading, YAML_SEQUENCE_START_EVENT))
        key = -1;
    if (key == KIND || key == NAME)
        APPEND_TO(record->kind, text);
    else if (key == PASS)
        APPEND_TO(record->pass, text);
    else if (key == FILE_NAME)
        APPEND_TO(record->file, base_name(text));
    else if (key == LINE)
        parse_unsigned(text, &record->line);
    else if (key == FUNCTION)
        APPEND_TO(record->function, text);
    else if (key == STRING)
        APPEND_TO(record->message, text);
    else if ((key == PLACE || key == DEBUG_PLACE) && !*record->file)
        read_record(reading, record);
    else if (key == MESSAGE)
        read_message(reading, record);
    else if (key == CHILDREN)
        read_children(reading, record);
    else if (key == ARGUMENTS)
        while (advance(reading))
            read_record(reading, record);
    skip_value(reading);
}

static void read_record(struct reading *reading, struct record *record)
{
    static const char *const keys[] = {"kind",     "Name",     "Pass",     "file",     "line",
                                       "function", "String",   "location", "DebugLoc", "message",
                                       "Args",     "children", NULL};
    if (!is_at(reading, YAML_MAPPING_START_EVENT)) {
        skip_value(reading);
        return;
    }
    while (advance(reading)) {
        const int key = word_index(scalar(reading), keys);
        skip_value(reading);
        if (advance(reading))
            read_value(reading, record, key);
    }
}

/* Its first clause, without the words that every reason has. */
static const char *keep_reason(struct arena *arena, const char *compiler, const char *message)
{
    const char *verdict = strstr(message, "not vectorized: ");
    message = verdict ? strchr(verdict, ':') + 2 : message;
    size_t length = 0;
    while (message[length] && !strchr(":\n", message[length]) &&
           (message[length] != '.' || (unsigned char)message[length + 1] > ' '))
        length++;
    return length ? arena_format(arena, "%s: %.*s", compiler, (int)length, message)
                  : arena_format(arena, "%s: no reason is given", compiler);
}

static void add_remark(struct reading *reading, const struct record *loop, const char *compiler,
                       const char *message)
{
    struct loop_remarks *remarks = reading->remarks;
    *APPEND(remarks->items, remarks->count) =
        (struct loop_remark){arena_format(&remarks->texts, "%s", loop->file), (uint32_t)loop->line,
                             arena_format(&remarks->texts, "%s", loop->function),
                             message ? keep_reason(&remarks->texts, compiler, message) : NULL};
    reading->pending = (struct record){.line = 0};
}

/* GCC tries ever narrower vectors, and reports the last failure, which may say only that they were
 * too narrow. Of the first it keeps a summary, which often says only at which step it came. */
static const char *choose_failure(const char *first, const char *last)
{
    const bool is_vague = !*first || (starts_with_any(first, WORDS("bad ", "unexpected ")) &&
                                      !strstr(first, "dependence"));
    return is_vague && (!*first || !strstr(last, "no vectype")) ? last : first;
}

/* GCC's verdict follows the analysis, whose failures mean nothing if a later try succeeded. */
static void take_of_gcc(struct reading *reading, const struct record *record)
{
    const struct record *loop = &reading->pending;
    if (same_text(record->kind, "scope") && strstr(record->message, "analyze_loop_nest"))
        reading->pending = *record;
    else if (*loop->kind && same_text(record->kind, "success"))
        add_remark(reading, loop, "GCC", loop->sums_in_order ? IN_ORDER : NULL);
    else if (*loop->kind && same_text(record->kind, "failure"))
        add_remark(reading, loop, "GCC", choose_failure(loop->first_failure, record->message));
}

/* Clang's reasons are on the statements' lines, and come before the verdict on the loop's. */
static void take_of_clang(struct reading *reading, const struct record *record)
{
    if (same_text(record->kind, "Vectorized"))
        add_remark(reading, record, "clang", NULL);
    else if (same_text(record->kind, "MissedDetails"))
        add_remark(reading, record, "clang", reading->pending.message);
    else if (same_text(record->kind, "VectorizationNotBeneficial"))
        add_remark(reading, record, "clang",
                   *reading->pending.message ? reading->pending.message : record->message);
    else if (!*reading->pending.message && starts_with(record->message, NOT_VECTORISED))
        reading->pending = *record;
}

void remark_file_read(const char *path, struct loop_remarks *remarks)
{
    struct reading reading = {.file = gzopen(path, "rbe"), .remarks = remarks};
    if (!reading.file)
        return;
    if (!yaml_parser_initialize(&reading.parser))
        memory_exhausted();
    yaml_parser_set_input(&reading.parser, read_bytes, &reading);
    while (advance(&reading) || is_at(&reading, YAML_SEQUENCE_END_EVENT)) {
        if (!is_at(&reading, YAML_MAPPING_START_EVENT))
            continue;
        struct record record = {.line = 0};
        read_record(&reading, &record);
        if (same_text(record.pass, "loop-vectorize"))
            take_of_clang(&reading, &record);
        else if (reading.depth > 0)
            take_of_gcc(&reading, &record);
    }
    if (reading.failed)
        remarks->count = 0;
    yaml_event_delete(&reading.event);
    yaml_parser_delete(&reading.parser);
    gzclose(reading.file);
}

void loop_remarks_free(struct loop_remarks *remarks)
{
    free(remarks->items);
    arena_free(&remarks->texts);
    *remarks = (struct loop_remarks){0};
}
