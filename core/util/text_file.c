#include "core/util/text_file.h"

#include <ctype.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/input_limits.h"
#include "core/util/memory.h"
#include "core/util/text.h"

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
static const char *named_encoding;

static size_t line_at(const char *text, size_t offset)
{
    size_t line = 1;
    for (const char *at = text; (at = memchr(at, '\n', offset - (size_t)(at - text))); at++)
        line++;
    return line;
}

/* Eight bytes at a time, since nearly all text is ASCII. */
static size_t ascii_length(const char *text, size_t length)
{
    size_t i = 0;
    for (uint64_t word; i + sizeof word <= length; i += sizeof word) {
        memcpy(&word, text + i, sizeof word);
        if (word & UINT64_C(0x8080808080808080))
            break;
    }
    while (i < length && (unsigned char)text[i] < 0x80)
        i++;
    return i;
}

size_t text_line_not_utf8(const char *text)
{
    const size_t length = strlen(text);
    for (size_t i = 0; (i += ascii_length(text + i, length - i)) < length;) {
        uint32_t character;
        const size_t size = utf8_decode(text + i, &character);
        if (!size)
            return line_at(text, i);
        i += size;
    }
    return 0;
}

bool text_file_use_encoding(const char *name, struct error *error)
{
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1)
        return FAIL(error, "--encoding %s: this system lacks it; 'iconv -l' lists the names", name);
    iconv_close(converter);
    named_encoding = name;
    return true;
}

/* The UTF-16 flavour that the first bytes show, with or without a mark; else NULL. */
static const char *utf16_encoding(const struct text *bytes)
{
    const unsigned char *start = (const unsigned char *)bytes->data;
    if (bytes->length < 4)
        return NULL;
    if ((start[0] == 0xff && start[1] == 0xfe) || (start[0] && !start[1] && start[2] && !start[3]))
        return "UTF-16LE";
    if ((start[0] == 0xfe && start[1] == 0xff) || (!start[0] && start[1] && !start[2] && start[3]))
        return "UTF-16BE";
    return NULL;
}

enum { BLOCK_BYTES = 1 << 16, MOST_RESERVED_BYTES = 256 * MEBIBYTE };

/* Once the first block has proved to be text, room is made for the whole file at once. */
static char *room_for_block(const struct byte_stream *stream, struct text *bytes)
{
    if (bytes->length + BLOCK_BYTES >= bytes->capacity) {
        const size_t size = bytes->length ? byte_stream_size(stream) : 0;
        const bool is_known = size >= bytes->length && size <= MOST_RESERVED_BYTES;
        bytes->capacity = (is_known ? size : 2 * bytes->length) + BLOCK_BYTES + 1;
        bytes->data = reallocate(bytes->data, bytes->capacity, 1);
    }
    return bytes->data + bytes->length;
}

static bool read_bytes(struct byte_stream *stream, struct text *bytes, struct error *error)
{
    size_t length;
    size_t unended = 0; /* bytes in the blocks since the last that had a line's end */
    do {
        char *block = room_for_block(stream, bytes);
        if (!byte_stream_read(stream, block, BLOCK_BYTES, &length, error))
            return false;
        bytes->length += length;
        block[length] = '\0';
        /* A large binary file beside the counts is not worth reading to its end. */
        if (!utf16_encoding(bytes) && memchr(block, 0, length))
            break;
        const bool has_end = memchr(block, '\n', length) || memchr(block, '\r', length);
        unended = has_end ? 0 : unended + length;
        if (unended > (size_t)MOST_LINE_MIB * MEBIBYTE)
            return FAIL(error,
                        "%s:%zu: the line is longer than the limit of %d MiB; the file looks "
                        "damaged, or is no counter file",
                        stream->path, line_at(bytes->data, bytes->length), MOST_LINE_MIB);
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
static void normalise(char *text)
{
    if (!strchr(text, '\r') && !strchr(text, '\x1a') && !strchr(text, *BYTE_ORDER_MARK))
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

static const char *binary_advice(const struct text *bytes)
{
    static const struct {
        size_t offset;
        const char *mark;
        const char *advice;
    } kinds[] = {
        {0, "\x1f\x8b", "it is compressed with gzip; unpack it with gunzip first"},
        {0, "PK\x03\x04", "it is a workbook or a zip archive; give the CSV files themselves"},
        {0, "BZh", "it is compressed with bzip2; unpack it first, or use gzip"},
        {0, "\3757zXZ", "it is compressed with xz; unpack it first, or use gzip"},
        {0, "\x28\xb5\x2f\xfd", "it is compressed with zstd; unpack it first, or use gzip"},
        {257, "ustar", "it is a tar archive; unpack it, and give the folder"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].offset < bytes->length &&
            starts_with(bytes->data + kinds[i].offset, kinds[i].mark))
            return kinds[i].advice;
    return "it is not a text file, or it is damaged";
}

static enum text_file_status decode(const char *path, struct text *bytes, struct error *error)
{
    const char *utf16 = utf16_encoding(bytes);
    if ((utf16 && !convert_to_utf8(bytes, utf16)) || strlen(bytes->data) != bytes->length) {
        error_set(error, "%s:%zu: %s", path, line_at(bytes->data, strlen(bytes->data)),
                  binary_advice(bytes));
        return TEXT_FILE_BINARY;
    }
    if (named_encoding && text_line_not_utf8(bytes->data) &&
        !convert_to_utf8(bytes, named_encoding)) {
        error_set(error, "%s:%zu: the line is neither UTF-8 nor %s; give another --encoding", path,
                  line_at(bytes->data, bytes->length), named_encoding);
        return TEXT_FILE_UNREADABLE;
    }
    normalise(bytes->data);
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
