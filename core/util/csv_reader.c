#include "core/util/csv_reader.h"

#include <csv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/input_limits.h"
#include "core/util/memory.h"
#include "core/util/text.h"

struct csv_reader {
    struct csv_parser parser;
    const char *path;
    const char *next;
    size_t line;
    struct text bytes; /* the record's fields, each ended by a NUL */
    const char **fields;
    size_t field_capacity;
    size_t field_count;
    char delimiter;
    bool record_ended;
    size_t longest_field;
};

/* Each line votes for the candidate that ends its first field. Later fields may hold numbers with
 * commas, or source text with semicolons. */
static unsigned char guess_delimiter(const char *text)
{
    static const char candidates[] = ",;\t|";
    enum { SAMPLE_BYTES = 16384 };
    size_t scores[sizeof candidates] = {0};
    bool quoted = false;
    bool voted = false;
    for (size_t i = 0; i < SAMPLE_BYTES && text[i]; i++) {
        const char *candidate = strchr(candidates, text[i]);
        if (text[i] == '\n') {
            quoted = voted = false;
        } else if (text[i] == '"') {
            quoted = !quoted;
        } else if (candidate && !quoted && !voted) {
            scores[candidate - candidates]++;
            voted = true;
        }
    }
    size_t best = 0;
    for (size_t i = 1; candidates[i]; i++)
        if (scores[i] > scores[best])
            best = i;
    return (unsigned char)candidates[best];
}

static int is_blank(unsigned char byte)
{
    return byte == ' ';
}

struct csv_reader *csv_reader_open(const char *path, const char *text)
{
    struct csv_reader *reader = allocate(1, sizeof *reader);
    reader->path = path;
    reader->next = text;
    csv_init(&reader->parser, CSV_STRICT | CSV_STRICT_FINI);
    reader->delimiter = (char)guess_delimiter(text);
    csv_set_delim(&reader->parser, (unsigned char)reader->delimiter);
    csv_set_space_func(&reader->parser, is_blank);
    return reader;
}

static void on_field(void *field, size_t length, void *context)
{
    struct csv_reader *reader = context;
    text_add_bytes(&reader->bytes, field, length);
    text_add_bytes(&reader->bytes, "", 1);
    reader->field_count++;
    reader->longest_field = length > reader->longest_field ? length : reader->longest_field;
}

static void on_record_end(int terminator, void *context)
{
    (void)terminator;
    ((struct csv_reader *)context)->record_ended = true;
}

static void reserve_fields(struct csv_reader *reader, size_t count)
{
    if (count > reader->field_capacity) {
        reader->field_capacity = count;
        reader->fields = reallocate(reader->fields, count, sizeof *reader->fields);
    }
}

static void hand_over_fields(struct csv_reader *reader, struct csv_record *record)
{
    reserve_fields(reader, reader->field_count);
    const char *field = reader->bytes.data;
    for (size_t i = 0; i < reader->field_count; i++, field += strlen(field) + 1) {
        reader->fields[i] = field;
        if (*field)
            record->field_count = i + 1;
    }
    record->fields = reader->fields;
    record->written_count = reader->field_count;
}

/* Ends the field that starts at *at. Returns its text, or NULL if it is not plain. */
static const char *split_plain_field(char **at, char delimiter, bool *is_last)
{
    const bool quoted = **at == '"';
    char *start = *at + quoted;
    char *end = start;
    if (quoted) {
        while (*end != '"' && *end != '\n')
            end++;
        if (*end != '"' || (end[1] != delimiter && end[1] != '\n'))
            return NULL;
    } else {
        while (*end != delimiter && *end != '\n' && *end != '"')
            end++;
        if (*end == '"' || (end > start && (*start == ' ' || end[-1] == ' ')))
            return NULL;
    }
    *is_last = end[quoted] == '\n';
    *end = '\0';
    *at = end + quoted + 1;
    return start;
}

/* Nearly every line is whole and has only plain fields: no doubled quotes, and no blanks to trim.
 * Splitting those here is several times quicker than libcsv's callbacks. False for any other. */
static bool split_plain_line(struct csv_reader *reader, struct csv_record *record)
{
    const char *end = strchr(reader->next, '\n');
    const size_t length = end ? (size_t)(end + 1 - reader->next) : 0;
    if (!end || length > (size_t)MOST_FIELD_MIB * MEBIBYTE || memchr(reader->next, '\r', length))
        return false;
    reader->bytes.length = 0;
    text_add_bytes(&reader->bytes, reader->next, length);
    size_t count = 0;
    size_t filled = 0;
    char *at = reader->bytes.data;
    for (bool is_last = false; !is_last; count++) {
        const char *field = split_plain_field(&at, reader->delimiter, &is_last);
        if (!field)
            return false;
        if (count == reader->field_capacity)
            reserve_fields(reader, 2 * count + 1);
        reader->fields[count] = field;
        filled = *field ? count + 1 : filled;
    }
    record->fields = reader->fields;
    record->field_count = filled;
    record->written_count = count;
    reader->next += length;
    reader->line++;
    return true;
}

static bool check_limits(const struct csv_reader *reader, const struct csv_record *record,
                         struct error *error)
{
    if (reader->longest_field > (size_t)MOST_FIELD_MIB * MEBIBYTE)
        return CSV_FAIL(record, error,
                        "a field is longer than the limit of %d MiB; look for a stray quote",
                        MOST_FIELD_MIB);
    if (reader->field_count > MOST_FIELDS_IN_ROW)
        return CSV_FAIL(record, error,
                        "the row has more than the limit of %d fields; the file looks damaged",
                        MOST_FIELDS_IN_ROW);
    return true;
}

/* Feeds libcsv a line at a time, which is what gives us line numbers. */
static bool parse_record(struct csv_reader *reader, struct csv_record *record, struct error *error)
{
    reader->bytes.length = 0;
    reader->field_count = 0;
    reader->record_ended = false;
    while (*reader->next && !reader->record_ended) {
        size_t length = strcspn(reader->next, "\n");
        length += reader->next[length] == '\n';
        reader->line++;
        /* libcsv grows its buffer by a fixed step, which takes quadratic time in a long field. */
        csv_set_blk_size(&reader->parser, csv_get_buffer_size(&reader->parser) + length + 1);
        if (csv_parse(&reader->parser, reader->next, length, on_field, on_record_end, reader) !=
            length)
            return CSV_FAIL(record, error,
                            "a quote stands in the middle of a field; the file looks damaged");
        reader->next += length;
    }
    if (reader->record_ended)
        return true;
    if (csv_fini(&reader->parser, on_field, on_record_end, reader) != 0)
        return CSV_FAIL(record, error,
                        "a quoted field never ends; the file looks cut short, so copy it again");
    record->may_be_cut = reader->next[-1] != '"';
    return true;
}

enum csv_step csv_reader_next(struct csv_reader *reader, struct csv_record *record,
                              struct error *error)
{
    while (*reader->next) {
        const size_t blanks = *reader->next == ' ' ? strspn(reader->next, " ") : 0;
        if (reader->next[blanks] == '\n') {
            reader->next += blanks + 1;
            reader->line++;
            continue;
        }
        *record = (struct csv_record){.path = reader->path, .line = reader->line + 1};
        if (!split_plain_line(reader, record)) {
            if (!parse_record(reader, record, error) || !check_limits(reader, record, error))
                return CSV_FAILED;
            hand_over_fields(reader, record);
        }
        if (record->field_count)
            return CSV_RECORD;
    }
    return CSV_END;
}

void csv_reader_close(struct csv_reader *reader)
{
    if (!reader)
        return;
    csv_free(&reader->parser);
    free(reader->bytes.data);
    free(reader->fields);
    free(reader);
}

void csv_record_error(const struct csv_record *record, struct error *error, const char *format, ...)
{
    struct error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    error_set(error, "%s:%zu: %s", record->path, record->line, cause.text);
}
