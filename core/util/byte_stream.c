#include "core/util/byte_stream.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "core/util/text.h"

static const char PACKED_ENDING[] = ".gz";
static const struct unpacker *unpacker;
static _Atomic uint64_t total_read;

void byte_stream_use_unpacker(const struct unpacker *chosen)
{
    unpacker = chosen;
}

size_t unpacked_path_length(const char *path)
{
    return strlen(path) - (ends_with_any_case(path, PACKED_ENDING) ? strlen(PACKED_ENDING) : 0);
}

char *path_as_stored(const char *path)
{
    char *stored = format_text("%s%s", path, PACKED_ENDING);
    if (access(path, F_OK) == 0 || access(stored, F_OK) != 0)
        stored[strlen(path)] = '\0';
    return stored;
}

static bool unreadable(const struct byte_stream *stream, struct error *error)
{
    return FAIL(error, "%s: cannot read it: %s", stream->path, strerror(errno));
}

static bool read_on(struct byte_stream *stream, void *into, size_t length, size_t *got,
                    struct error *error)
{
    if (unpacker && stream->unpacking)
        return unpacker->read(stream->unpacking, into, length, got, error);
    *got = fread(into, 1, length, stream->file);
    return *got == length || !ferror(stream->file) || unreadable(stream, error);
}

static bool read_start(struct byte_stream *stream, struct error *error)
{
    return read_on(stream, stream->start, sizeof stream->start, &stream->start_length, error);
}

bool byte_stream_open(struct byte_stream *stream, const char *path, struct error *error)
{
    *stream = (struct byte_stream){.path = path,
                                   .file = same_text(path, "-") ? stdin : fopen(path, "rbe")};
    if (!stream->file)
        return unreadable(stream, error);
    bool sound = read_start(stream, error);
    if (sound && unpacker)
        stream->unpacking = unpacker->open(path, stream->file, stream->start, stream->start_length);
    if (stream->unpacking)
        sound = read_start(stream, error);
    if (!sound)
        byte_stream_close(stream);
    return sound;
}

bool byte_stream_read(struct byte_stream *stream, void *into, size_t length, size_t *got,
                      struct error *error)
{
    const size_t left = stream->start_length - stream->start_used;
    *got = left < length ? left : length;
    memcpy(into, stream->start + stream->start_used, *got);
    stream->start_used += *got;
    size_t more = 0;
    const bool sound = read_on(stream, (uint8_t *)into + *got, length - *got, &more, error);
    *got += more;
    total_read += *got;
    return sound;
}

size_t byte_stream_size(const struct byte_stream *stream)
{
    struct stat status;
    const bool is_known =
        !stream->unpacking && fstat(fileno(stream->file), &status) == 0 && S_ISREG(status.st_mode);
    return is_known ? (size_t)status.st_size : 0;
}

uint64_t byte_stream_total_read(void)
{
    return total_read;
}

void byte_stream_close(struct byte_stream *stream)
{
    if (unpacker && stream->unpacking)
        unpacker->close(stream->unpacking);
    if (stream->file != stdin)
        fclose(stream->file);
    stream->file = NULL;
}
