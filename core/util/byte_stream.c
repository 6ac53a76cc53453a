#include "core/util/byte_stream.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "core/util/input_limits.h"
#include "core/util/memory.h"
#include "core/util/pipe_meter.h"
#include "core/util/text.h"

static const char PACKED_ENDING[] = ".gz";
static _Atomic uint64_t total_read;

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

static bool is_within_ratio(const struct byte_stream *stream)
{
    const z_off_t unpacked = gztell(stream->file);
    if (unpacked <= (z_off_t)MOST_UNPACKED_MIB * MEBIBYTE)
        return true;
    const uint64_t packed =
        stream->meter ? pipe_meter_bytes(stream->meter) : (uint64_t)gzoffset(stream->file);
    return (uint64_t)unpacked / MOST_UNPACKED_RATIO <= packed;
}

static bool read_on(struct byte_stream *stream, void *into, size_t length, size_t *got,
                    struct error *error)
{
    int code;
    *got = gzfread(into, 1, length, stream->file);
    const char *cause = strrchr(gzerror(stream->file, &code), ':');
    if (code == Z_ERRNO || (stream->meter && (errno = pipe_meter_failure(stream->meter))))
        return unreadable(stream, error);
    if (code == Z_BUF_ERROR)
        return FAIL(error, "%s: its gzip data is cut short; copy it again", stream->path);
    if (code != Z_OK)
        return FAIL(error, "%s: its gzip data is damaged (%s); copy it again, in binary mode",
                    stream->path, cause ? cause + strlen(": ") : zError(code));
    return is_within_ratio(stream) ||
           FAIL(error,
                "%s: it unpacks to more than the limit of %d times its size; if it does hold "
                "counts, unpack it with gunzip first",
                stream->path, MOST_UNPACKED_RATIO);
}

bool byte_stream_open(struct byte_stream *stream, const char *path, struct error *error)
{
    int descriptor = same_text(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                          : open(path, O_RDONLY | O_CLOEXEC);
    *stream = (struct byte_stream){.path = path};
    if (descriptor < 0)
        return unreadable(stream, error);
    struct stat status;
    const bool is_known = fstat(descriptor, &status) == 0;
    if (is_known && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        stream->meter = pipe_meter_open(&descriptor);
    stream->file = must_exist(gzdopen(descriptor, "rb"));
    if (!read_on(stream, stream->start, sizeof stream->start, &stream->start_length, error)) {
        byte_stream_close(stream);
        return false;
    }
    if (is_known && gzdirect(stream->file) && S_ISREG(status.st_mode))
        stream->size = (size_t)status.st_size;
    return true;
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

uint64_t byte_stream_total_read(void)
{
    return total_read;
}

void byte_stream_close(struct byte_stream *stream)
{
    gzclose(stream->file);
    pipe_meter_close(stream->meter);
    stream->file = NULL;
    stream->meter = NULL;
}
