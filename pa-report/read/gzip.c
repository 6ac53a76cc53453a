#include "pa-report/read/gzip.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/util/input_limits.h"
#include "core/util/memory.h"

/* Not gzread(), which cannot take over a pipe whose first bytes were already read. */
struct gzip {
    const char *path;
    FILE *file;
    z_stream stream;
    uint64_t packed;
    uint64_t unpacked;
    bool is_between_members; /* files that were joined with cat have several */
    uint8_t input[16 * STREAM_START_SIZE];
};

static void *open_gzip(const char *path, FILE *file, const uint8_t *start, size_t length)
{
    enum { GZIP_HEADER = 16 };
    if (length < 3 || memcmp(start, "\x1f\x8b\x08", 3) != 0)
        return NULL;
    struct gzip *gzip = allocate(1, sizeof *gzip);
    gzip->path = path;
    gzip->file = file;
    gzip->stream.next_in = memcpy(gzip->input, start, length);
    gzip->stream.avail_in = (uInt)length;
    return must_exist(inflateInit2(&gzip->stream, MAX_WBITS + GZIP_HEADER) == Z_OK ? gzip : NULL);
}

static bool inflate_some(struct gzip *gzip, struct error *error)
{
    z_stream *stream = &gzip->stream;
    if (gzip->is_between_members && !*stream->next_in) { /* padding to a whole block */
        stream->next_in++;
        stream->avail_in--;
        return true;
    }
    const uInt input = stream->avail_in;
    const uInt room = stream->avail_out;
    const int result = inflate(stream, Z_NO_FLUSH);
    gzip->packed += input - stream->avail_in;
    gzip->unpacked += room - stream->avail_out;
    gzip->is_between_members = result == Z_STREAM_END;
    if (result != Z_OK && (result != Z_STREAM_END || inflateReset(stream) != Z_OK))
        return FAIL(error, "%s: its gzip data is damaged (%s); copy it again, in binary mode",
                    gzip->path, stream->msg ? stream->msg : zError(result));
    if (gzip->unpacked > (uint64_t)MOST_UNPACKED_MIB * MEBIBYTE &&
        gzip->unpacked / MOST_UNPACKED_RATIO > gzip->packed)
        return FAIL(error,
                    "%s: it unpacks to more than the limit of %d times its size; if it does hold "
                    "counts, unpack it with gunzip first",
                    gzip->path, MOST_UNPACKED_RATIO);
    return true;
}

static bool read_gzip(void *state, void *into, size_t length, size_t *got, struct error *error)
{
    struct gzip *gzip = state;
    z_stream *stream = &gzip->stream;
    for (*got = 0; *got < length; *got = (size_t)(stream->next_out - (uint8_t *)into)) {
        if (!stream->avail_in) {
            stream->next_in = gzip->input;
            stream->avail_in = (uInt)fread(gzip->input, 1, sizeof gzip->input, gzip->file);
        }
        if (!stream->avail_in && ferror(gzip->file))
            return FAIL(error, "%s: cannot read it: %s", gzip->path, strerror(errno));
        if (!stream->avail_in)
            return gzip->is_between_members ||
                   FAIL(error, "%s: its gzip data is cut short; copy it again", gzip->path);
        stream->next_out = (uint8_t *)into + *got;
        stream->avail_out = length - *got < UINT_MAX ? (uInt)(length - *got) : UINT_MAX;
        if (!inflate_some(gzip, error))
            return false;
    }
    return true;
}

static void close_gzip(void *state)
{
    struct gzip *gzip = state;
    inflateEnd(&gzip->stream);
    free(gzip);
}

const struct unpacker gzip_unpacker = {open_gzip, read_gzip, close_gzip};
