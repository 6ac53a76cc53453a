#include "pa-collect/launch/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "core/memory.h"

enum { BLOCK_BYTES = 1 << 16, BACKGROUND_RETRY_MS = 200 };

enum input_kind { INPUT_DIRECT, INPUT_REWOUND, INPUT_RECORDED };

struct replayed_input {
    enum input_kind kind;
    off_t first_offset;

    int recording;
    off_t recorded_bytes;
    int recording_error;
    bool source_ended;

    int program_end; /* the two ends of this pass's pipe */
    int feeding_end;
    int stop_request;
    bool feeding;
    pthread_t feeder;
};

static void close_if_open(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

struct replayed_input *replayed_input_open(const struct input_request *request, struct error *error)
{
    const char *folder = request->folder;
    struct replayed_input *input = allocate(1, sizeof *input);
    input->recording = input->program_end = input->feeding_end = input->stop_request = -1;
    if (request->runs <= 1)
        return input;
    input->first_offset = lseek(STDIN_FILENO, 0, SEEK_CUR);
    input->kind = input->first_offset >= 0 ? INPUT_REWOUND : INPUT_RECORDED;
    if (input->kind == INPUT_REWOUND)
        return input;

    char *path = format_text("%s/.input-XXXXXX", folder);
    input->recording = mkostemp(path, O_CLOEXEC);
    if (input->recording >= 0) {
        unlink(path);
    } else {
        error_set(error, "%s: cannot record standard input there: %s", folder, strerror(errno));
        free(input);
        input = NULL;
    }
    free(path);
    return input;
}

/* False once the pass is over, or nobody reads its input any more. */
static bool await(const struct replayed_input *input, int descriptor, short events, int timeout_ms)
{
    struct pollfd watched[] = {{.fd = input->stop_request, .events = POLLIN},
                               {.fd = input->feeding_end},
                               {.fd = descriptor, .events = events}};
    while (poll(watched, COUNT_OF(watched), timeout_ms) < 0)
        if (errno != EINTR)
            return false;
    return !watched[0].revents && !watched[1].revents;
}

static bool feed(const struct replayed_input *input, const char *bytes, size_t length)
{
    while (length > 0) {
        if (!await(input, input->feeding_end, POLLOUT, -1))
            return false;
        const ssize_t written = write(input->feeding_end, bytes, length);
        if (written < 0 && errno != EAGAIN)
            return false;
        if (written > 0) {
            bytes += written;
            length -= (size_t)written;
        }
    }
    return true;
}

static bool replay(struct replayed_input *input, char *block)
{
    for (off_t offset = 0; offset < input->recorded_bytes;) {
        const ssize_t length = pread(input->recording, block, BLOCK_BYTES, offset);
        if (length <= 0)
            input->recording_error = length < 0 ? errno : EIO;
        if (length <= 0 || !feed(input, block, (size_t)length))
            return false;
        offset += length;
    }
    return true;
}

static void record(struct replayed_input *input, const char *bytes, size_t length)
{
    while (length > 0 && !input->recording_error) {
        const ssize_t written = write(input->recording, bytes, length);
        if (written <= 0) {
            input->recording_error = written < 0 ? errno : ENOSPC;
            return;
        }
        input->recorded_bytes += written;
        bytes += written;
        length -= (size_t)written;
    }
}

static bool pass_on_more(struct replayed_input *input, char *block)
{
    if (input->source_ended || !await(input, STDIN_FILENO, POLLIN, -1))
        return false;
    const ssize_t length = read(STDIN_FILENO, block, BLOCK_BYTES);
    /* A terminal answers EIO while the job is in the background. */
    if (length < 0 && (errno == EAGAIN || (errno == EIO && isatty(STDIN_FILENO))))
        return await(input, -1, 0, BACKGROUND_RETRY_MS);
    if (length <= 0) {
        input->source_ended = true;
        return false;
    }
    record(input, block, (size_t)length);
    return feed(input, block, (size_t)length);
}

static void *run_feeder(void *argument)
{
    struct replayed_input *input = argument;
    char block[BLOCK_BYTES];
    if (replay(input, block))
        while (pass_on_more(input, block))
            continue;
    close_if_open(&input->feeding_end);
    return NULL;
}

static bool open_pipe(struct replayed_input *input)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    input->program_end = ends[0];
    input->feeding_end = ends[1];
    input->stop_request = eventfd(0, EFD_CLOEXEC);
    return input->stop_request >= 0 && fcntl(input->feeding_end, F_SETFL, O_NONBLOCK) == 0;
}

bool replayed_input_check(const struct replayed_input *input, struct error *error)
{
    if (input->recording_error)
        return FAIL(error,
                    "cannot keep standard input for the next pass: %s; put the input in a file, "
                    "and go on with --resume",
                    strerror(input->recording_error));
    return true;
}

bool replayed_input_rewind(struct replayed_input *input, int *descriptor, struct error *error)
{
    if (!replayed_input_check(input, error))
        return false;
    if ((input->kind == INPUT_REWOUND && lseek(STDIN_FILENO, input->first_offset, SEEK_SET) < 0) ||
        (input->kind == INPUT_RECORDED && !open_pipe(input)))
        return FAIL(error, "cannot replay standard input: %s", strerror(errno));
    *descriptor = input->kind == INPUT_RECORDED ? input->program_end : STDIN_FILENO;
    return true;
}

bool replayed_input_start(struct replayed_input *input, struct error *error)
{
    if (input->kind != INPUT_RECORDED)
        return true;
    close_if_open(&input->program_end);
    const int cause = pthread_create(&input->feeder, NULL, run_feeder, input);
    input->feeding = cause == 0;
    return input->feeding || FAIL(error, "cannot replay standard input: %s", strerror(cause));
}

void replayed_input_stop(struct replayed_input *input)
{
    if (input->feeding) {
        eventfd_write(input->stop_request, 1);
        pthread_join(input->feeder, NULL);
        input->feeding = false;
    }
    close_if_open(&input->program_end);
    close_if_open(&input->feeding_end);
    close_if_open(&input->stop_request);
}

void replayed_input_close(struct replayed_input *input)
{
    if (!input)
        return;
    replayed_input_stop(input);
    close_if_open(&input->recording);
    free(input);
}
