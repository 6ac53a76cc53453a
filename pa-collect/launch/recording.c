#include "pa-collect/launch/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "core/util/memory.h"
#include "pa-collect/os/amount.h"

/* Free space is asked for seldom, since a network file system is slow to answer. */
enum { LEFT_FREE_BYTES = 1 << 30, LOOK_EVERY_BYTES = 64 << 20 };

struct input_recording {
    char *folder;
    int file; /* -1 once it is lost */
    int cause;
    uint64_t size;
    uint64_t allowed_size;
};

struct input_recording *input_recording_open(const char *folder, struct error *error)
{
    char *path = format_text("%s/.input-XXXXXX", folder);
    const int file = mkostemp(path, O_CLOEXEC);
    struct input_recording *recording = NULL;
    if (file >= 0) {
        unlink(path);
        recording = allocate(1, sizeof *recording);
        *recording = (struct input_recording){.folder = copy_text(folder), .file = file};
    } else {
        error_set(error, "%s: cannot record standard input there: %s", folder, strerror(errno));
    }
    free(path);
    return recording;
}

uint64_t input_recording_size(const struct input_recording *recording)
{
    return recording->size;
}

/* On a disk with little room, the copy may have half of it. */
static uint64_t room_to_grow(const struct input_recording *recording)
{
    struct statvfs disk;
    if (fstatvfs(recording->file, &disk) != 0 || disk.f_blocks == 0)
        return LOOK_EVERY_BYTES;
    const uint64_t free_bytes = (uint64_t)disk.f_bavail * disk.f_frsize;
    const uint64_t spare = amount_min((free_bytes + recording->size) / 2, LEFT_FREE_BYTES);
    return amount_min(amount_less(free_bytes, spare), LOOK_EVERY_BYTES);
}

/* Returns an errno, or 0. */
static int append(struct input_recording *recording, const char *bytes, size_t length)
{
    if (recording->size + length > recording->allowed_size)
        recording->allowed_size = recording->size + room_to_grow(recording);
    if (recording->size + length > recording->allowed_size)
        return ENOSPC;
    for (size_t done = 0; done < length;) {
        const ssize_t written = write(recording->file, bytes + done, length - done);
        if (written <= 0)
            return written < 0 ? errno : ENOSPC;
        done += (size_t)written;
    }
    return 0;
}

void input_recording_add(struct input_recording *recording, const char *bytes, size_t length)
{
    const int cause = recording->file >= 0 ? append(recording, bytes, length) : 0;
    if (cause)
        input_recording_drop(recording, cause);
    recording->size += length;
}

/* For a file system that cannot splice. */
static ssize_t copy_to_pipe(int file, off_t offset, int pipe)
{
    char bytes[PIPE_BUF];
    const ssize_t length = pread(file, bytes, sizeof bytes, offset);
    return length > 0 ? write(pipe, bytes, (size_t)length) : length;
}

size_t input_recording_send(struct input_recording *recording, uint64_t offset, int pipe)
{
    const size_t length = amount_min(recording->size - offset, INT_MAX);
    ssize_t sent =
        splice(recording->file, &(off64_t){(off64_t)offset}, pipe, NULL, length, SPLICE_F_NONBLOCK);
    if (sent < 0 && errno == EINVAL)
        sent = copy_to_pipe(recording->file, (off_t)offset, pipe);
    if (sent == 0 || (sent < 0 && errno != EAGAIN))
        input_recording_drop(recording, sent < 0 ? errno : EIO);
    return sent > 0 ? (size_t)sent : 0;
}

void input_recording_drop(struct input_recording *recording, int cause)
{
    if (recording->file < 0)
        return;
    close(recording->file);
    recording->file = -1;
    recording->cause = cause;
}

bool input_recording_is_kept(const struct input_recording *recording)
{
    return recording->file >= 0;
}

bool input_recording_check(const struct input_recording *recording, struct error *error)
{
    return input_recording_is_kept(recording) ||
           FAIL(error,
                "%s: the copy of standard input could not be kept there (%s), so the program is "
                "not run again; put the input in a file, and go on with --resume -o %s < FILE",
                recording->folder, strerror(recording->cause), recording->folder);
}

void input_recording_close(struct input_recording *recording)
{
    if (!recording)
        return;
    input_recording_drop(recording, 0);
    free(recording->folder);
    free(recording);
}
