#include "core/util/csv_reader.h"

#include <csv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/input_limits.h"
#include "core/util/memory.h"
#include "core/util/number.h"
#include "core/util/text.h"

struct csv_reader {
    struct csv_parser parser;
    const char *path;
    const char *text;
    const char *next;
    size_t line;
    struct text bytes; /* the record's fields, each ended by a NUL */
    const char **fields;
    size_t field_capacity;
    size_t field_count;
    char delimiter;
    bool record_ended;
    size_t longest_field;
    const char *decimal_marks; /* NULL until they are asked for */
};

/* Each line votes for the candidate that ends its first field. Later fields may hold numbers with
 * commas, or source text with semicolons. */
static unsigned char guess_delimiter(const char *text)
{
    static const char candidates[] = ",;\t|";
    enum { SAMPLE_BYTES = 16384 };
    size_t scores[sizeof candidates] = {0};
    for (const char *at = text; at && at - text < SAMPLE_BYTES && *at; at = strchr(at, '\n')) {
        at += *at == '\n';
        for (bool quoted = false; *at && *at != '\n'; at++) {
            quoted ^= *at == '"';
            if (!quoted && (*at == ',' || *at == ';' || *at == '\t' || *at == '|')) {
                scores[strchr(candidates, *at) - candidates]++;
                break;
            }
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
    reader->next = reader->text = text;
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
        reader->field_capacity = 2 * count;
        reader->fields = reallocate(reader->fields, 2 * count, sizeof *reader->fields);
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

/* A bit for each of the word's bytes that is `byte`, the lowest for the first in memory. */
static uint64_t bits_of(uint64_t word, char byte)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    const uint64_t others = word ^ ones * (unsigned char)byte;
    const uint64_t marks = ~(((others & 0x7f * ones) + 0x7f * ones) | others) & 0x80 * ones;
    return (marks >> 7) * UINT64_C(0x0102040810204080) >> 56;
}

/* A bit for each delimiter outside quotes, in up to 64 bytes. Adds their quotes to *quotes. */
static uint64_t find_delimiters(const char *bytes, size_t length, char delimiter, size_t *quotes)
{
    uint64_t found = 0;
    uint64_t quoted = 0;
    for (size_t i = 0; i < length; i += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, bytes + i, sizeof word);
        word = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
        found |= bits_of(word, delimiter) << i;
        quoted |= quotes ? bits_of(word, '"') << i : 0;
    }
    if (!quotes)
        return found;
    const uint64_t was_quoted = *quotes % 2 ? UINT64_MAX : 0;
    *quotes += (size_t)__builtin_popcountll(quoted);
    for (unsigned shift = 1; shift < 64; shift *= 2) /* sets the bits from each quote to the next */
        quoted ^= quoted << shift;
    return found & ~(quoted ^ was_quoted);
}

/* Nearly every line is whole and has only plain fields: no doubled quotes, and no blanks to trim.
 * Splitting those here is several times quicker than libcsv's callbacks. False for any other. */
static bool split_plain_line(struct csv_reader *reader, struct csv_record *record)
{
    const char *line = reader->next;
    const char *end = strchr(line, '\n');
    const size_t length = end ? (size_t)(end + 1 - line) : 0;
    if (length < 2 || length > (size_t)MOST_FIELD_MIB * MEBIBYTE || end[-1] == '\r')
        return false;
    /* The search reads whole words, so it needs the line's last bytes with room after them. */
    const size_t in_words = (length - 1) / 64 * 64;
    char rest[64] = "";
    memcpy(rest, line + in_words, length - in_words);
    reader->bytes.length = 0;
    text_add_bytes(&reader->bytes, line, length);
    const bool has_quotes = memchr(line, '"', length) != NULL;
    char *const copy = reader->bytes.data;
    size_t quotes = 0, count = 0, filled = 0, start = 0, enclosed = 0;
    for (size_t block = 0; block < length; block += 64) {
        const bool is_last = block == in_words;
        uint64_t ends =
            find_delimiters(is_last ? rest : line + block, is_last ? length - block : 64,
                            reader->delimiter, has_quotes ? &quotes : NULL);
        ends |= is_last ? UINT64_C(1) << (length - 1 - block) : 0;
        reserve_fields(reader, count + 64);
        const char **const fields = reader->fields;
        for (; ends; ends &= ends - 1) {
            const size_t stop = block + (size_t)__builtin_ctzll(ends);
            const bool is_enclosed =
                has_quotes && stop > start + 1 && line[start] == '"' && line[stop - 1] == '"';
            if (stop > start && (line[start] == ' ' || line[stop - 1] == ' '))
                return false;
            enclosed += is_enclosed;
            copy[stop - is_enclosed] = '\0';
            fields[count++] = copy + start + is_enclosed;
            filled = stop - is_enclosed > start + is_enclosed ? count : filled;
            start = stop + 1;
        }
    }
    if (quotes != 2 * enclosed)
        return false;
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
        *record =
            (struct csv_record){.reader = reader, .path = reader->path, .line = reader->line + 1};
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

size_t csv_reader_skim(struct csv_reader *reader, size_t (*take)(void *context, const char **line),
                       void *context)
{
    const size_t lines = reader->delimiter == ',' ? take(context, &reader->next) : 0;
    reader->line += lines;
    return lines;
}

const char *csv_decimal_marks(const struct csv_record *record)
{
    if (record->reader->decimal_marks)
        return record->reader->decimal_marks;
    struct csv_reader *reader = csv_reader_open("", record->reader->text);
    struct csv_record each;
    struct error ignored;
    bool has_point = false, has_comma = false;
    while (csv_reader_next(reader, &each, &ignored) == CSV_RECORD) {
        for (size_t i = 0; i < each.field_count; i++) {
            struct number number;
            if (number_parse(each.fields[i], strlen(each.fields[i]), &number) &&
                (!number.is_open || number.decimals != 3)) {
                has_point |= number.point == '.';
                has_comma |= number.point == ',';
            }
        }
    }
    csv_reader_close(reader);
    return record->reader->decimal_marks =
               has_point ? (has_comma ? ".," : ".") : (has_comma ? "," : "");
}

char csv_decimal_mark(const struct csv_record *record)
{
    const char *marks = csv_decimal_marks(record);
    return *(strlen(marks) == 1 ? marks : "");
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
