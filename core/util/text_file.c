#include "core/util/text_file.h"

#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "core/util/input_limits.h"
#include "core/util/memory.h"
#include "core/util/text.h"

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

size_t text_line_at(const char *text, size_t offset)
{
    size_t line = 1;
    for (const char *at = text; (at = memchr(at, '\n', offset - (size_t)(at - text))); at++)
        line++;
    return line;
}

/* The collector reads no text of users' but YAML, so libyaml's rule serves it. */
static const char *encoding_by_mark(const char *bytes, size_t length)
{
    yaml_parser_t parser;
    yaml_token_t token;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)bytes, length < 2 ? length : 2);
    const bool is_marked =
        yaml_parser_scan(&parser, &token) && token.data.stream_start.encoding != YAML_UTF8_ENCODING;
    yaml_parser_delete(&parser);
    return is_marked ? "UTF-16" : NULL;
}

static encoding_finder *encoding_of = encoding_by_mark;

void text_file_use_finder(encoding_finder *finder)
{
    encoding_of = finder;
}

enum { BLOCK_BYTES = 1 << 16, MOST_RESERVED_BYTES = 256 * MEBIBYTE };

/* Once the first block has proved to be text, room is made for the whole file at once. */
static char *room_for_block(const struct byte_stream *stream, struct text *bytes)
{
    if (bytes->length + BLOCK_BYTES >= bytes->capacity) {
        const size_t size = bytes->length ? stream->size : 0;
        const bool is_known = size >= bytes->length && size <= MOST_RESERVED_BYTES;
        bytes->capacity = (is_known ? size : 2 * bytes->length) + BLOCK_BYTES + 1;
        bytes->data = reallocate(bytes->data, bytes->capacity, 1);
    }
    return bytes->data + bytes->length;
}

static bool is_blank(const char *block, size_t length)
{
    while (length && (unsigned char)block[length - 1] <= ' ')
        length--;
    return !length;
}

static bool read_bytes(struct byte_stream *stream, struct text *bytes, struct error *error)
{
    size_t length;
    size_t unended = 0; /* bytes in the blocks since the last that had a line's end */
    size_t blank = 0;   /* and since the last that had more than white space */
    do {
        char *block = room_for_block(stream, bytes);
        if (!byte_stream_read(stream, block, BLOCK_BYTES, &length, error))
            return false;
        bytes->length += length;
        block[length] = '\0';
        /* A large binary file beside the counts is not worth reading to its end. */
        if (memchr(block, 0, length) && !encoding_of(bytes->data, stream->start_length))
            break;
        const bool has_end = memchr(block, '\n', length) || memchr(block, '\r', length);
        unended = has_end ? 0 : unended + length;
        blank = is_blank(block, length) ? blank + length : 0;
        const bool is_long = unended > (size_t)MOST_LINE_MIB * MEBIBYTE;
        if (is_long || blank > (size_t)MOST_BLANK_MIB * MEBIBYTE)
            return FAIL(error,
                        "%s:%zu: %s longer than the limit of %d MiB; the file looks "
                        "damaged, or is no counter file",
                        stream->path, text_line_at(bytes->data, bytes->length - blank),
                        is_long ? "the line is" : "the blank lines from here on are",
                        is_long ? MOST_LINE_MIB : MOST_BLANK_MIB);
    } while (length == BLOCK_BYTES);
    return true;
}

static bool convert_to_utf8(struct text *bytes, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    struct text converted = {.capacity = 3 * bytes->length + 1};
    converted.data = allocate(converted.capacity, 1);
    char *in = bytes->data;
    char *out = converted.data;
    size_t in_left = bytes->length;
    size_t out_left = converted.capacity - 1;
    const bool done = iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
    iconv_close(converter);
    converted.length = (size_t)(out - converted.data);
    free(bytes->data);
    *bytes = converted;
    return done;
}

/* Files that were joined with cat have a byte-order mark each. DOS ends a file with Ctrl-Z. */
static void normalise(char *text, size_t length)
{
    if (!memchr(text, '\r', length) && !memchr(text, *BYTE_ORDER_MARK, length) &&
        !(length && text[length - 1] == '\x1a'))
        return;
    char *out = text;
    for (const char *in = text; *in && !(*in == '\x1a' && !in[1]);) {
        if (*in == '\r') {
            const size_t returns = strspn(in, "\r");
            in += returns;
            for (size_t i = 0; *in != '\n' && i < returns; i++)
                *out++ = '\n';
        } else if ((out == text || out[-1] == '\n') && starts_with(in, BYTE_ORDER_MARK)) {
            in += strlen(BYTE_ORDER_MARK);
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
}

bool text_clean_pasted(char *text)
{
    static const char escape[] = "\033[";
    static const char no_break_space[] = "\u00a0";
    if (!strstr(text, escape) && !strstr(text, no_break_space))
        return false;
    char *out = text;
    for (const char *in = text; *in;) {
        if (starts_with(in, escape)) {
            in += strlen(escape);
            in += strspn(in, "0123456789;?");
            in += isalpha((unsigned char)*in) != 0;
        } else if (starts_with(in, no_break_space)) {
            in += strlen(no_break_space);
            *out++ = ' ';
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
    return true;
}

static enum text_file_status decode(const char *path, struct text *bytes, struct error *error)
{
    const char *encoding = encoding_of(bytes->data, bytes->length);
    const bool fits = !encoding || convert_to_utf8(bytes, encoding);
    const size_t length = strlen(bytes->data);
    if (length < bytes->length || (!fits && starts_with(encoding, "UTF-16"))) {
        error_set(error,
                  "%s:%zu: it is not a text file, or it is damaged; save a workbook as CSV, and "
                  "unpack a zip or tar archive or a file of bzip2, xz or zstd",
                  path, text_line_at(bytes->data, length));
        return TEXT_FILE_BINARY;
    }
    if (!fits) {
        error_set(error, "%s:%zu: the line is neither UTF-8 nor %s; give another --encoding", path,
                  text_line_at(bytes->data, length), encoding);
        return TEXT_FILE_UNREADABLE;
    }
    normalise(bytes->data, length);
    return TEXT_FILE_OK;
}

enum text_file_status text_stream_refill(struct byte_stream *stream, struct text *buffer,
                                         struct error *error)
{
    buffer->length = 0;
    return read_bytes(stream, buffer, error) ? decode(stream->path, buffer, error)
                                             : TEXT_FILE_UNREADABLE;
}

enum text_file_status text_stream_read(struct byte_stream *stream, char **text, struct error *error)
{
    struct text bytes = {0};
    const enum text_file_status status = text_stream_refill(stream, &bytes, error);
    if (status == TEXT_FILE_OK)
        *text = bytes.data;
    else
        free(bytes.data);
    return status;
}

enum text_file_status text_file_read(const char *path, char **text, struct error *error)
{
    struct byte_stream stream;
    if (!byte_stream_open(&stream, path, error))
        return TEXT_FILE_UNREADABLE;
    const enum text_file_status status = text_stream_read(&stream, text, error);
    byte_stream_close(&stream);
    return status;
}
